/* Value sites, as they are laid out in a profile. */
#ifndef PT_CORE_SITES_H
#define PT_CORE_SITES_H

#include "core/module.h"

typedef struct {
    pt_any_u64 value;
    pt_any_u64 count;
} pt_value_count;

/* Visits every site of valid value data. */
typedef struct {
    pt_range rest;       /* the blocks after this one */
    uint32_t kind_count; /* in this block */
    uint32_t kinds_seen; /* in this block, with the current one */
    uint32_t kind;
    uint32_t site_count; /* of this kind in this block */
    uint32_t site;       /* among those */
    const uint8_t *sizes;
    pt_value_count *tallies; /* of this site */
    unsigned size;
} pt_site_cursor;

static inline void pt_site_cursor_start(pt_site_cursor *cursor, pt_range data) {
    cursor->rest = data;
    cursor->kind_count = cursor->kinds_seen = cursor->site_count = cursor->site = cursor->size = 0;
    cursor->kind = 0;
    cursor->sizes = NULL;
    cursor->tallies = NULL;
}

static inline bool pt_next_site(pt_site_cursor *cursor) {
    if (cursor->site + 1 < cursor->site_count) {
        cursor->tallies += cursor->size;
        cursor->size = cursor->sizes[++cursor->site];
        return true;
    }
    uint8_t *at;
    if (cursor->kinds_seen < cursor->kind_count) {
        at = (uint8_t *)(cursor->tallies + cursor->size);
    } else if (cursor->rest.size) {
        const pt_any_u32 *block = (const pt_any_u32 *)cursor->rest.begin;
        at = cursor->rest.begin + 8;
        cursor->rest.begin += block[0];
        cursor->rest.size -= block[0];
        cursor->kind_count = block[1];
        cursor->kinds_seen = 0;
    } else {
        return false;
    }
    cursor->kinds_seen++;
    cursor->kind = ((const pt_any_u32 *)at)[0];
    cursor->site_count = ((const pt_any_u32 *)at)[1];
    cursor->site = 0;
    cursor->sizes = at + 8;
    cursor->tallies = (pt_value_count *)(at + 8 + pt_round_up(cursor->site_count, 8));
    cursor->size = cursor->sizes[0];
    return true;
}

static inline bool pt_site_starts_block(const pt_site_cursor *cursor) {
    return cursor->site == 0 && cursor->kinds_seen == 1;
}

/*
 * Sizes of memory operations are counted in classes: 0 to 8, each power of two up to 512, each
 * span between two of those, and everything larger. A class is named by its smallest size.
 */
enum { PT_SIZE_CLASS_COUNT = 22 };

static inline unsigned pt_size_class(uint64_t size) {
    if (size <= 8)
        return (unsigned)size;
    if (size > 512)
        return PT_SIZE_CLASS_COUNT - 1;
    unsigned small = (unsigned)size;
    unsigned doublings = 0;
    for (unsigned power = 16; power <= 512; power *= 2)
        doublings += small >= power;
    return 8 + 2 * doublings + ((small & (small - 1)) != 0);
}

static inline unsigned pt_size_class_name(unsigned size_class) {
    return size_class <= 8 ? size_class : (8U << (size_class - 8) / 2) + size_class % 2;
}

/*
 * Counts a value at a full site. The rarest value pays for it and is replaced once it has nothing
 * left, so a value that is common in the long run always ends up with a place.
 */
static inline void pt_contest(pt_value_count *rarest, uint64_t value, uint64_t count) {
    if (rarest->count > count) {
        rarest->count -= count;
    } else {
        rarest->value = value;
        rarest->count = count;
    }
}

#endif
