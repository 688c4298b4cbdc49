/* A module together with one set of its counts, and arithmetic on such sets. */
#ifndef PT_HOSTED_MODULE_COUNTS_H
#define PT_HOSTED_MODULE_COUNTS_H

#include "hosted/module/targets.h"

/* A zeroed one stands for "nothing has run". A snapshot owns its counts, but not its records. */
typedef struct {
    pt_module module;          /* whose counters, bitmaps and uniform counters are these counts */
    pt_range values;           /* valid value data */
    uint64_t identity;         /* equal for counts of one binary, which alone may be added */
    const pt_targets *targets; /* NULL if the records hold no addresses */
} pt_counts;

static inline bool pt_counts_exist(const pt_counts *counts) { return counts->module.format; }

static inline bool pt_is_temporal(const pt_module *module) {
    return module->version & PT_VARIANT_TEMPORAL;
}

/* What eight bytes of counters hold until their code runs. */
static inline uint64_t pt_blank_word(const pt_module *module) {
    return pt_blank_counter_byte(module) ? UINT64_MAX : 0;
}

/* Whether any code has run. Code that counts a value has counted itself too. */
PT_INTERNAL bool pt_counts_are_blank(const pt_counts *counts);

/* Makes a snapshot, with packed values. Threads may be counting in `from`. */
PT_INTERNAL pt_status pt_counts_copy(pt_counts *snapshot, const pt_counts *from);
PT_INTERNAL void pt_counts_free(pt_counts *snapshot);

/* `sum` is a snapshot, or zeroed. */
PT_INTERNAL pt_status pt_counts_add(pt_counts *sum, const pt_counts *more);

/* Puts some of the records as a profile has them. */
PT_INTERNAL void pt_put_records(const pt_counts *counts, pt_range records, pt_sink *sink);

/* Puts a whole profile. Returns `sink->status`. */
PT_INTERNAL int pt_put_profile(const pt_counts *counts, pt_sink *sink);

/* Steps through the profiles in `rest` to the next one of this module. */
PT_INTERNAL bool pt_next_matching_profile(pt_range *rest, const pt_module *module,
                                          pt_counts *profile);

/*
 * ---- Flags: bitmaps, one-byte counters, and the timestamps that lead each function's counters in
 * a temporal profile. Setting one again changes nothing, so it does not tell who has set it. ----
 */

static inline bool pt_counters_have_flags(const pt_module *module) {
    return module->version & (PT_VARIANT_ONE_BYTE | PT_VARIANT_TEMPORAL);
}

static inline bool pt_has_flags(const pt_module *module) {
    return module->bitmaps.size || pt_counters_have_flags(module);
}

/* These two touch the counters only if those have flags. */
PT_INTERNAL bool pt_flags_are_blank(const pt_module *module);
PT_INTERNAL void pt_move_flags(const pt_module *to, const pt_module *from);

/*
 * Of each function's two timestamps, leaves the earlier in `to` and none in `from`, so that the
 * counters can then be added as numbers.
 */
PT_INTERNAL void pt_settle_timestamps(const pt_module *to, const pt_module *from);

/* ---- Identity: a hash of the module's build id, version, functions and names ---- */

PT_INTERNAL uint64_t pt_identity_of(const pt_module *module);
PT_INTERNAL uint64_t pt_identity_without_records(const pt_module *module);

#endif
