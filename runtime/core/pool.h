/* Value profiles in a fixed pool of nodes, for targets without a heap. Optional. */
#ifndef PT_CORE_POOL_H
#define PT_CORE_POOL_H

#include "core/sites.h"

/* Has the size of the nodes that the compiler reserves in __llvm_prf_vnds. */
typedef struct pt_value_node {
    pt_value_count tally;
    struct pt_value_node *next;
} pt_value_node;

typedef struct {
    pt_value_node *next_free; /* the unused nodes, which are zeroed */
    pt_value_node *end;
    unsigned values_per_site; /* from 1 to PT_VALUES_PER_SITE_LIMIT */
} pt_value_pool;

/*
 * Counts a value at a site, which is numbered across kinds as in the compiler's hook calls. The
 * record is only read. Not atomic: the caller keeps interrupts out if they count values too.
 */
void pt_pool_count(pt_value_pool *pool, const pt_module *module, const uint8_t *record,
                   unsigned site, uint64_t value, uint64_t count);

/* Puts one record's value block, if it has sites. */
void pt_pool_write_record(const pt_module *module, const uint8_t *record, pt_sink *sink);

void pt_pool_reset_record(const pt_module *module, const uint8_t *record);

#endif
