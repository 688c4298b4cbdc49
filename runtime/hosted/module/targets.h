/*
 * Addresses change from run to run, so profiles hold a key in place of each: the same in records,
 * vtables and values, which is all that readers need to name a target.
 *
 *     in this binary                       its offset from the lowest address
 *     elsewhere, but named by a record     its place in a table of those (interposed definitions)
 *     any other                            its offset in its page, which loading does not change
 */
#ifndef PT_HOSTED_MODULE_TARGETS_H
#define PT_HOSTED_MODULE_TARGETS_H

#include "os/os.h"

/* A zeroed one gives every address the key 0. */
typedef struct {
    uintptr_t base;
    size_t span;
    pt_range outsiders; /* by address */
    size_t outsider_count;
    uintptr_t next_key;
} pt_targets;

/* Builds the table, and mixes its shape into `identity`. */
PT_INTERNAL pt_status pt_index_targets(pt_targets *targets, const pt_module *module,
                                       const pt_binary *binary, bool has_outsiders,
                                       uint64_t *identity);

/* Never 0 once they are indexed. Safe in any thread or signal handler. */
PT_INTERNAL uintptr_t pt_target_key(const pt_targets *targets, uintptr_t address);

/* Puts some of the module's records, with keys for addresses. */
PT_INTERNAL void pt_put_keyed_records(const pt_targets *targets, const pt_module *module,
                                      pt_range records, pt_sink *sink);

/* Allocates a copy of vtable records that has keys for addresses. */
PT_INTERNAL pt_status pt_key_vtables(const pt_targets *targets, pt_range vtables, pt_range *keyed);

#endif
