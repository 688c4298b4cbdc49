/* Value profiles: their encoding, which raw and indexed files share, and their sums. */
#ifndef PT_PROFILE_VALUES_H
#define PT_PROFILE_VALUES_H

#include "base/cursor.h"
#include "base/output.h"
#include "profile/profile.h"

enum { PT_ENCODED_VALUE_SIZE = 16 };

/* One function's value data, checked but not decoded. */
typedef struct {
    pt_bytes site_lengths[PT_VALUE_KIND_COUNT]; /* one byte per site */
    pt_cursor values[PT_VALUE_KIND_COUNT];
} pt_value_block;

pt_error *pt_read_value_block(pt_cursor *cursor, pt_value_block *block);

/* Decodes the next `length` values of a block. False if out of memory. */
bool pt_decode_site(pt_cursor *values, uint32_t length, pt_arena *arena, pt_value_site *site);

/* Both leave out vtable sites unless `with_vtables` is set. */
uint64_t pt_value_block_size(const pt_function *function, bool with_vtables);
void pt_write_value_block(const pt_function *function, bool with_vtables, pt_output *output);

/* A site's values that a file has room for. Settled sites have the most frequent first. */
static inline uint32_t pt_stored_value_count(const pt_value_site *site) {
    return PT_MIN(site->count, (uint32_t)PT_VALUES_PER_SITE_LIMIT);
}

/* Each of these returns false if out of memory, and sets `*overflow` if a count saturates. */
bool pt_site_copy(pt_value_site *copy, const pt_value_site *site, uint64_t weight, pt_arena *arena,
                  bool *overflow);
/* `sum` must be sorted by value, and stays so. */
bool pt_site_add(pt_value_site *sum, const pt_value_site *addend, uint64_t weight, pt_arena *arena,
                 bool *overflow);

/* Readies a function's sites for pt_site_add. */
void pt_sort_sites_by_value(pt_function *function);

/* Puts the most frequent values first; ties keep their order. False if out of memory. */
bool pt_sort_sites_by_count(pt_function *function);

#endif
