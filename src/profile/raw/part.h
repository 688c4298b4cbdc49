/* Finds the sections of each profile in a raw file. A file has one such part per module or run. */
#ifndef PT_PROFILE_RAW_PART_H
#define PT_PROFILE_RAW_PART_H

#include "base/cursor.h"
#include "profile/raw/records.h"

/* Every range lies within the file. */
typedef struct {
    pt_record_reader reader;
    uint64_t version; /* the whole word, with its flags */
    size_t record_count;
    size_t counter_count;
    pt_bytes binary_ids;
    pt_bytes records;
    pt_bytes counters;
    pt_bytes bitmaps;
    pt_bytes uniform_counters;
    pt_bytes names;
    pt_bytes vtables;
    pt_bytes vtable_names;
    size_t bytes_after; /* in the file, which bounds the value data */
} pt_raw_part;

/* Steps over the zeros between parts. False at the end of the file. */
bool pt_find_raw_part(pt_cursor *file);

/* Leaves `file` at the part's value data, whose size only its records tell. */
pt_error *pt_read_raw_part(pt_cursor *file, pt_raw_part *part);

/* Notes the part's flags and version. Fails if they do not mix with those of an earlier part. */
pt_error *pt_set_raw_kind(pt_profile *profile, const pt_raw_part *part);

static inline const uint8_t *pt_record_bytes(const pt_raw_part *part, size_t index) {
    return part->records.data + index * part->reader.layout.size;
}

static inline uint64_t pt_record_name_md5(const pt_raw_part *part, size_t index) {
    return pt_load64(pt_record_bytes(part, index) + PT_RECORD_NAME_MD5, part->reader.big_endian);
}

static inline size_t pt_counter_size(const pt_raw_part *part) {
    return part->version & PT_VARIANT_ONE_BYTE ? 1 : 8;
}

/*
 * Decides whether two raw profiles have the same functions in the same places. Build ids alone
 * are not trusted: they can be absent or fixed, and they do not notice a damaged file.
 */

/* Equal for parts that match, and quick to compute. */
uint64_t pt_raw_part_key(const pt_raw_part *part);

/*
 * Copies what pt_raw_parts_match reads, so that `copy` outlives the file. False if out of memory.
 */
bool pt_raw_part_keep(const pt_raw_part *part, pt_arena *arena, pt_raw_part *copy);

bool pt_raw_parts_match(const pt_raw_part *a, const pt_raw_part *b);

#endif
