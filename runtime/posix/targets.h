/*
 * Addresses change from run to run, so profiles hold a key in place of each: the same in records,
 * vtables and values, which is all that readers need to name a target.
 *
 *     in this binary                       its offset from the lowest address
 *     elsewhere, but named by a record     its place in a table of those (interposed definitions)
 *     any other                            its offset in its page, which loading does not change
 */
#ifndef PT_POSIX_TARGETS_H
#define PT_POSIX_TARGETS_H

#include "posix/image.h"

/* Builds the table, and mixes its shape into `identity`. */
bool pt_index_targets(const pt_module *module, const pt_image *image, bool has_outsiders,
                      uint64_t *identity);

/* Never 0. Safe in any thread or signal handler. */
uintptr_t pt_target_key(uintptr_t address);

/* For pt_module.write_records: the records with keys for addresses; zeros if none are indexed. */
void pt_write_keyed_records(const pt_module *module, pt_sink *sink);

/* Replaces the module's vtable records with a copy that has keys for addresses. */
bool pt_key_vtables(pt_module *module);

#endif
