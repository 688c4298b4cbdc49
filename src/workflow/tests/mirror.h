/* A copy of a folder that stands in for a link to it: what changes in the copy is passed back. */
#ifndef PT_WORKFLOW_TESTS_MIRROR_H
#define PT_WORKFLOW_TESTS_MIRROR_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    const char *name; /* its path within the folder */
    int64_t modified; /* the copy's time, when it was made */
} pt_mirrored_file;

typedef struct {
    const char *original, *copy; /* both NULL unless it has started */
    PT_VECTOR(pt_mirrored_file) files;
    pt_arena arena;
} pt_mirror;

/* Copies the folder. Both paths must outlive `mirror`, which starts zeroed. */
pt_error *pt_mirror_start(pt_mirror *mirror, const char *original, const char *copy);

/* Writes and removes in the original what has been written and removed in the copy. */
pt_error *pt_mirror_pass_back(pt_mirror *mirror);

void pt_mirror_free(pt_mirror *mirror);

#endif
