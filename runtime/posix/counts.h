/* A module together with one set of its counts, and arithmetic on such sets. */
#ifndef PT_POSIX_COUNTS_H
#define PT_POSIX_COUNTS_H

#include "core/module.h"

/* A zeroed one stands for "nothing has run". */
typedef struct {
    pt_module module; /* whose counters, bitmaps and uniform counters are these counts */
    pt_range values;
    uint64_t identity; /* equal for counts of one binary, which alone may be added */
} pt_counts;

static inline bool pt_counts_exist(const pt_counts *counts) { return counts->module.format; }

/* Whether any code has run. Code that counts a value has counted itself too. */
bool pt_counts_are_blank(const pt_counts *counts);

/* Makes a snapshot, which owns its counts and has packed values, but shares records and names. */
bool pt_counts_copy(pt_counts *snapshot, const pt_counts *from);

/* A snapshot of the module of `like` in which nothing has run, with a copy of these values. */
bool pt_counts_make_blank(pt_counts *snapshot, const pt_counts *like, pt_range empty_values);
void pt_counts_free(pt_counts *snapshot);

/* `sum` is a snapshot, or zeroed. */
bool pt_counts_add(pt_counts *sum, const pt_counts *more);

/* One-byte counters and bitmaps cannot be subtracted; adding them twice does no harm either. */
bool pt_counts_subtract(pt_counts *snapshot, const pt_counts *earlier);

/* These two change counts that have slotted values, and touch only the pages that differ. */
void pt_counts_add_live(const pt_counts *live, const pt_counts *more);
void pt_counts_set_live(const pt_counts *live, const pt_counts *wanted);

/* The highest timestamp of a temporal profile, or 0. */
uint64_t pt_counts_latest_time(const pt_counts *counts);

/* A hash of the module's build id, version, functions and names. */
uint64_t pt_identity_of(const pt_module *module);
uint64_t pt_identity_without_records(const pt_module *module);

#endif
