/*
 * A baseline is the part of a counter set that is not this process's to move or to clear: what
 * earlier runs left there, and what the program has made permanent. One is taken at every start and
 * fork, so it lists only the words that are not blank.
 */
#ifndef PT_HOSTED_MODULE_BASELINE_H
#define PT_HOSTED_MODULE_BASELINE_H

#include "hosted/module/description.h"

/* A zeroed one is blank. */
typedef struct {
    pt_range words[PT_VALUES]; /* for counters and for bitmaps */
    pt_range values;           /* packed */
} pt_baseline;

/* Of the counters and bitmaps, and with a copy of the values. */
PT_INTERNAL pt_status pt_baseline_take(pt_baseline *baseline, const pt_counts *counts);

/* Or piece by piece, for one part. Each piece but the last is a multiple of 8 bytes. */
typedef struct {
    pt_range *list;
    size_t whole_size;
    size_t done;
    size_t count;
} pt_baseline_builder;

PT_INTERNAL pt_status pt_baseline_add(pt_baseline_builder *builder, const pt_module *module,
                                      pt_part part, pt_range piece);

PT_INTERNAL void pt_baseline_free(pt_baseline *baseline);

/* One-byte counters and bitmaps cannot be subtracted; adding them twice does no harm either. */
PT_INTERNAL pt_status pt_baseline_subtract(const pt_baseline *baseline, pt_counts *snapshot);

/*
 * Takes what `from` holds above the baseline, and adds it to `to`, or drops it if that is NULL.
 * This goes counter by counter and without a system call, so that a kill finds each count in one
 * place. Others may be counting in both.
 */
PT_INTERNAL pt_status pt_move_counts(const pt_description *module, const pt_baseline *baseline,
                                     const pt_parts *from, const pt_parts *to);

/* Moves in what code that cannot be redirected has counted. Threads may be counting in both. */
PT_INTERNAL void pt_collect_bypassed(const pt_description *module, const pt_parts *to);

/* Adds counts to those that threads may be counting in. */
PT_INTERNAL pt_status pt_add_to_live(const pt_description *module, const pt_parts *live,
                                     const pt_counts *more);

#endif
