/*
 * Finds binaries by build id: under folders, in .build-id trees and through debuginfod, in that
 * order. Zero a finder, set its first fields, and free it after use. Not thread-safe.
 */
#ifndef PT_OBJECT_FINDER_H
#define PT_OBJECT_FINDER_H

#include "base/map.h"
#include "object/object.h"

/* An instrumented program or shared library. */
typedef struct {
    const char *path;
    const char *architecture; /* of one slice of a universal binary; otherwise NULL */
    pt_bytes *build_ids;      /* the host's, then those of device images; missing ones are empty */
    size_t image_count;
    uint32_t section_kinds; /* bit 1 << kind for each pt_section_kind that can be read */
    uint64_t shape;   /* equal if LLVM's runtime might pool their counts; 0 with our runtime */
    uint64_t target;  /* see pt_image_target */
    bool is_named;    /* by the caller, and not found in a folder */
    int64_t modified; /* see pt_modification_time */
} pt_binary;

static inline bool pt_binary_has(const pt_binary *binary, pt_section_kind kind) {
    return binary->section_kinds >> kind & 1;
}

typedef struct {
    /* Folders that hold a .build-id tree. With none, /usr/lib/debug is tried. */
    const char *const *debug_folders;
    size_t debug_folder_count;
    /* Binaries, and folders to search throughout. A .build-id tree at a folder's top counts too. */
    const char *const *places;
    size_t place_count;
    bool use_debuginfod; /* has no effect unless DEBUGINFOD_URLS is set */
    unsigned threads;

    PT_VECTOR(pt_binary) binaries; /* all that are under `places`, after pt_finder_search */
    pt_words objects; /* the object files and archives in those folders, which are not opened */
    /* Why debuginfod last failed, if that was not just an unknown id. Worth telling the user. */
    pt_error *debuginfod_problem;

    bool searched;
    pt_map by_build_id;
    struct pt_debuginfod *debuginfod;
    pt_arena arena;
} pt_finder;

/*
 * Looks for a binary with this id that has sections of the kind `needed`, so a stripped copy is
 * passed over. `*path` is NULL if there is none, and otherwise lives as long as the finder.
 */
pt_error *pt_finder_find(pt_finder *finder, pt_bytes build_id, pt_section_kind needed,
                         const char **path);

/* Fills `binaries`, once. Unreadable files are passed over, unless `places` names them. */
pt_error *pt_finder_search(pt_finder *finder);

void pt_finder_free(pt_finder *finder);

/* The first of `binaries` that pt_finder_find would accept, or NULL. */
const pt_binary *pt_finder_listed(const pt_finder *finder, pt_bytes build_id,
                                  pt_section_kind needed);

/* For pt_binary.section_kinds. */
uint32_t pt_image_readable_kinds(const pt_image *image);

#endif
