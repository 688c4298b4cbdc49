/* Lays out the hash table of an indexed profile, so that the file equals LLVM's byte for byte. */
#ifndef PT_PROFILE_INDEXED_TABLE_H
#define PT_PROFILE_INDEXED_TABLE_H

#include "profile/profile.h"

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

#endif
