/*
 * Value data always has the layout that it has in a profile, in one of two forms.
 *
 * Slotted: each site has a fixed number of tallies, so the hooks can count straight into a mapped
 * file that is valid at every instant. A site of calls is a hash table in which value 0 marks a
 * free slot; a site of memory sizes has one slot per class.
 *
 * Packed: only the tallies in use, the most frequent first. This is what a clean exit leaves.
 *
 * The ranges in one call all belong to the same records.
 */
#ifndef PT_POSIX_VALUES_H
#define PT_POSIX_VALUES_H

#include "core/sites.h"

static inline unsigned pt_home_slot(uint64_t value, unsigned slot_count) {
    uint32_t hash = (uint32_t)(value * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    return (unsigned)((uint64_t)hash * slot_count >> 32);
}

/* The slot that holds `value`, taking a free one if need be; at a full site, the rarest's. */
pt_tally *pt_find_slot(pt_tally *slots, unsigned slot_count, uint64_t value);

size_t pt_slotted_size(pt_range values, unsigned slot_count);

/* Lays out empty slots for the sites of `values` in zeroed memory of pt_slotted_size. */
void pt_make_slots(uint8_t *slotted, pt_range values, unsigned slot_count);

/* Whether valid value data has the slotted form. */
bool pt_is_slotted(pt_range values, unsigned slot_count);

void pt_clear_slots(pt_range slotted);

/* Adds values in either form. At a full site, the more frequent stay. */
void pt_add_to_slots(pt_range slotted, pt_range values);

typedef enum { PT_ADD, PT_SUBTRACT } pt_operation;

/* Allocates the packed form of `a` plus or minus `b`, which may be empty. */
bool pt_pack_values(pt_range *packed, pt_range a, pt_operation operation, pt_range b,
                    unsigned most_per_site);

#endif
