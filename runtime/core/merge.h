/* Reads a raw profile that this target wrote, and adds its counts to a module. Optional. */
#ifndef PT_CORE_MERGE_H
#define PT_CORE_MERGE_H

#include "core/module.h"

/*
 * Points the ranges of `profile` into the first profile in `bytes`, reading only its header and
 * build id. `rest` is what follows the names. False if it is damaged or from another kind of
 * target.
 */
PT_INTERNAL bool pt_read_sections(pt_range bytes, pt_module *profile, pt_range *rest);

/* Checks that `values` starts with value data for the module's records, and cuts it to that. */
PT_INTERNAL bool pt_find_values(const pt_module *module, pt_range *values);

/* Both of the above. The profile ends where its value data does. */
PT_INTERNAL bool pt_read_profile(pt_range bytes, pt_module *profile, pt_range *values);

/* Whether both have the same functions, with their counters in the same places. */
PT_INTERNAL bool pt_same_functions(const pt_module *a, const pt_module *b);

/* Adds counters of the module's width; sums stop at the largest count. `from` is only read. */
PT_INTERNAL void pt_add_counters(const pt_module *module, uint8_t *to, const uint8_t *from,
                                 size_t size);
PT_INTERNAL void pt_add_bitmaps(uint8_t *to, const uint8_t *from, size_t size);

/* Adds counters, bitmaps and uniform counters. Not for temporal profiles, which hold times. */
PT_INTERNAL void pt_module_add(const pt_module *to, const pt_module *from);

#endif
