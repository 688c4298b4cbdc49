/* Notes a report's judgements on the files of a finished model: line flags and exclusions. */
#ifndef PT_COVERAGE_MARKS_H
#define PT_COVERAGE_MARKS_H

#include "coverage/source.h"
#include "os/parallel.h"

/* One file while it is being marked. It starts with the marks that the file has. */
typedef struct {
    PT_CACHE_LINE_GAP;
    pt_source_file *file;
    uint8_t *flags; /* PT_LINE_*, from 1 to `file->last_line` */
    PT_VECTOR(pt_exclusion) exclusions;
    pt_source_text source; /* a buffer for the callback to read into */
    pt_arena arena;        /* passes to the model */
} pt_marks;

void pt_marks_free(pt_marks *marks);

/*
 * Calls `mark` for each kept file, on many threads. It may also change the functions that the file
 * defines. No view may be in use meanwhile.
 */
pt_error *pt_mark_files(pt_coverage *coverage, pt_error *(*mark)(void *context, pt_marks *marks),
                        void *context);

/* Sets `flags` from line `first` to line `last`, as far as the file has code. */
void pt_flag_lines(pt_marks *marks, uint32_t first, uint32_t last, unsigned flags);

/* Adds an exclusion, and flags its lines. Its reason must last as long as the model. */
pt_error *pt_exclude(pt_marks *marks, pt_exclusion exclusion);

static inline pt_error *pt_exclude_lines(pt_marks *marks, uint32_t first, uint32_t last,
                                         pt_exclusion_effect effect, const char *reason) {
    return pt_exclude(marks, (pt_exclusion){{1, first}, {1, last}, effect, reason, 0});
}

#endif
