/* What the writer works out before it writes: the hash table, and the parts around it. */
#ifndef PT_PROFILE_INDEXED_LAYOUT_H
#define PT_PROFILE_INDEXED_LAYOUT_H

#include "profile/indexed/indexed.h"
#include "profile/profile.h"

/* Lays out the hash table of an indexed profile, so that the file equals LLVM's byte for byte. */

/* One name: a run of the table's functions. */
typedef struct {
    uint64_t name_md5;
    uint32_t first;
    uint32_t count;
} pt_table_entry;

typedef struct {
    PT_VECTOR(const pt_function *) functions; /* in file order */
    PT_VECTOR(pt_table_entry) entries;        /* in file order, so each bucket's are adjacent */
    size_t bucket_count;                      /* a power of two */
} pt_indexed_table;

pt_error *pt_indexed_table_build(const pt_profile *profile, pt_indexed_table *table);
void pt_indexed_table_free(pt_indexed_table *table);

static inline size_t pt_bucket_of(const pt_indexed_table *table, size_t entry) {
    return (size_t)table->entries.items[entry].name_md5 & (table->bucket_count - 1);
}

/* The small parts of an indexed profile that surround its function table, encoded in memory. */

/* A part that the file will not have is empty. */
typedef struct {
    pt_output summaries;
    pt_output binary_ids;
    pt_output vtable_names;
    pt_output traces;
} pt_indexed_parts;

pt_error *pt_indexed_parts_build(const pt_profile *profile, const pt_indexed_options *options,
                                 pt_indexed_parts *parts);
void pt_indexed_parts_free(pt_indexed_parts *parts);

#endif
