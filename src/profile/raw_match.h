/*
 * Decides whether two raw profiles have the same functions in the same places. Build ids alone
 * are not trusted: they can be absent or fixed, and they do not notice a damaged file.
 */
#ifndef PT_PROFILE_RAW_MATCH_H
#define PT_PROFILE_RAW_MATCH_H

#include "profile/raw_part.h"

/* Equal for parts that match, and quick to compute. */
uint64_t pt_raw_part_key(const pt_raw_part *part);

/* Copies what pt_raw_parts_match reads, so that `copy` outlives the file. False if out of memory.
 */
bool pt_raw_part_keep(const pt_raw_part *part, pt_arena *arena, pt_raw_part *copy);

bool pt_raw_parts_match(const pt_raw_part *a, const pt_raw_part *b);

#endif
