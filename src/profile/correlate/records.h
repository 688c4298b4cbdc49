/* Reads the function records of an instrumented binary. Errors name the binary. */
#ifndef PT_PROFILE_CORRELATE_RECORDS_H
#define PT_PROFILE_CORRELATE_RECORDS_H

#include "base/messenger.h"
#include "format/raw.h"
#include "object/object.h"
#include "profile/raw/raw.h"

/* Tells of the first few records that are damaged and passed over, and counts the rest. */
typedef struct {
    const pt_messenger *messenger; /* may be NULL */
    uint64_t limit;                /* 0 for none */
    uint64_t count;
} pt_record_warnings;

/* Frees `problem`. */
static inline void pt_warn_of_record(pt_record_warnings *warnings, const pt_image *image,
                                     pt_error *problem) {
    if (warnings && (++warnings->count <= warnings->limit || warnings->limit == 0))
        problem = pt_demote_to_warning(warnings->messenger, pt_error_in_file(problem, image->name));
    pt_error_free(problem);
}

/* Says how many were not shown, if any. Suits PT_SCOPED. */
void pt_record_warnings_finish(pt_record_warnings *warnings);

/* The addresses that a raw profile's counters or bitmaps had in the binary. */
typedef struct {
    uint64_t start;
    uint64_t size;
} pt_address_range;

/* Empty if the image lacks that section. */
static inline pt_address_range pt_profiled_range(const pt_image *image, pt_section_kind kind) {
    const pt_section *section = pt_image_find(image, kind);
    if (!section || section->size == 0)
        return (pt_address_range){0};
    /*
     * On Windows a runtime starts the section with a mark that it does not write out. LLVM's has
     * one byte. Ours has eight, and is known by the odd byte that ends its records.
     */
    const pt_section *records = pt_image_find(image, PT_SECTION_RECORDS);
    uint64_t marker = image->format != PT_IMAGE_COFF      ? 0
                      : records && records->size % 8 == 1 ? 8
                                                          : 1;
    marker = PT_MIN(marker, section->size);
    return (pt_address_range){section->address + marker, section->size - marker};
}

/* A linker gives these addresses to what it has discarded. */
static inline bool pt_is_discarded(const pt_image *image, uint64_t address) {
    return address == 0 || address == (image->pointer_size == 8 ? UINT64_MAX : UINT32_MAX);
}

/* One function, as debug info describes it. The strings last only as long as the visit. */
typedef struct {
    pt_raw_record record;
    const char *name;
    const char *linkage_name; /* this and the next two may be missing */
    const char *file;
    uint64_t line;
} pt_probe;

typedef struct {
    pt_error *(*visit)(void *context, const pt_probe *probe);
    void *context;
    bool wants_source; /* the linkage name, file and line, which take time to find */
    pt_record_warnings *warnings;
} pt_probe_visitor;

/* In the order of the debug info, where several units may describe one function. */
pt_error *pt_visit_probes(const pt_image *image, const pt_probe_visitor *visitor);

/* For -profile-correlate=debug-info. The result lives in `arena`. */
pt_error *pt_records_from_debug_info(const pt_image *image, pt_record_warnings *warnings,
                                     pt_arena *arena, pt_correlation *found);

/* For -profile-correlate=binary. `format` is that of the binary's raw profiles. */
pt_error *pt_records_from_sections(const pt_image *image, const pt_raw_format *format,
                                   pt_record_warnings *warnings, pt_arena *arena,
                                   pt_correlation *found);

/*
 * Adds the name and hash of each function of an instrumented image to `build`, without counters,
 * wherever it keeps its records. PT_ERROR_NOT_FOUND if it has none.
 */
pt_error *pt_list_instrumented_functions(const pt_image *image, pt_profile *build);

#endif
