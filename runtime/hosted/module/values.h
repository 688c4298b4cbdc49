/*
 * Value data always has the layout that it has in a profile, in one of two forms.
 *
 * Packed: only the values in use, the most frequent first. This is what a clean exit leaves.
 *
 * Slotted: each site has a fixed number of slots, so the hooks can count straight into a mapped
 * file that is valid at every instant. A site of calls is a hash table in which value 0 marks a
 * free slot; a site of memory sizes has one slot per class. Another program can overwrite such a
 * file, so live slots are found through a pt_slot_layout, and never through their own headers.
 *
 * The ranges in one call all belong to the same records.
 */
#ifndef PT_HOSTED_MODULE_VALUES_H
#define PT_HOSTED_MODULE_VALUES_H

#include "core/sites.h"
#include "os/os.h"

typedef enum { PT_ADD, PT_SUBTRACT } pt_operation;

/* Allocates the packed form of `a` plus or minus `b`, which may be empty. Both are valid data. */
PT_INTERNAL pt_status pt_pack_values(pt_range *packed, pt_range a, pt_operation operation,
                                     pt_range b, unsigned most_per_site);

/* The same into room for both. Returns the size. */
PT_INTERNAL size_t pt_pack_values_at(uint8_t *room, pt_range a, pt_operation operation, pt_range b,
                                     unsigned most_per_site);

typedef struct {
    pt_range sites;      /* any valid value data of these records */
    unsigned slot_count; /* per site of calls */
} pt_slot_layout;

/* Visits every site of a layout. */
typedef struct {
    pt_site_cursor site; /* start with `{.site.rest = layout.sites}` */
    size_t offset;       /* of the site's slots in slotted data */
    unsigned size;
} pt_slot_cursor;

PT_INTERNAL bool pt_next_slots(pt_slot_cursor *cursor, pt_slot_layout layout);
PT_INTERNAL size_t pt_slotted_size(pt_slot_layout layout);

/* Allocates valid slotted data that holds the values of `layout.sites`. */
PT_INTERNAL pt_status pt_make_slots(pt_range *slotted, pt_slot_layout layout);

/* Whether valid value data has the slotted form. */
PT_INTERNAL bool pt_is_slotted(pt_slot_layout layout);

/* ---- Live slots. Other threads may be counting in them. ---- */

static inline unsigned pt_home_slot(uint64_t value, unsigned slot_count) {
    uint32_t hash = (uint32_t)(value * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    return (unsigned)((uint64_t)hash * slot_count >> 32);
}

/* The slot that holds `value`, taking a free one if need be; at a full site, the rarest's. */
PT_INTERNAL pt_value_count *pt_find_slot(pt_value_count *slots, unsigned slot_count,
                                         uint64_t value);

/* Changes a slot, unless another thread has done so since it was seen. */
PT_INTERNAL bool pt_exchange_slot(pt_value_count *slot, pt_value_count seen, pt_value_count wanted);

/* Allocates the packed form. */
PT_INTERNAL pt_status pt_read_slots(pt_range *packed, pt_slot_layout layout,
                                    const uint8_t *slotted);

/* At a full site, the more frequent values stay. */
PT_INTERNAL void pt_add_to_slots(pt_slot_layout layout, uint8_t *slotted, pt_range values);
PT_INTERNAL void pt_take_from_slots(pt_slot_layout layout, uint8_t *slotted, pt_range values);

/* Gives each value the count that it has in `values`, which may be empty. */
PT_INTERNAL void pt_restore_slots(pt_slot_layout layout, uint8_t *slotted, pt_range values);

#endif
