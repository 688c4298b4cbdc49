/*
 * Any order within a bucket is valid, but tools list functions in file order, so LLVM's is kept.
 * Its table starts with 64 buckets and doubles when three quarters full. Names enter in sorted
 * order at the front of their chain, and each resize reverses the chains. So a chain ends up with
 * the names that saw an even number of resizes, last first, and then the others, first first.
 */
#include "profile/indexed/layout.h"

#include "profile/profile.h"

enum { FIRST_BUCKET_COUNT = 64 };

static size_t bucket_count_for(size_t name_count) {
    size_t count = 1;
    while (name_count > 2 && count <= name_count * 4 / 3)
        count *= 2;
    return count;
}

/* Orders the names of one bucket. `rank` is a name's place among all names. */
static uint64_t chain_key(uint64_t name_md5, size_t rank, size_t bucket_count) {
    /* A small table shrinks at the end, which stacks the old buckets in reverse. */
    if (bucket_count < FIRST_BUCKET_COUNT)
        return (~name_md5 % FIRST_BUCKET_COUNT) * FIRST_BUCKET_COUNT + rank;
    size_t count_on_entry = PT_MAX(bucket_count_for(rank + 1), (size_t)FIRST_BUCKET_COUNT);
    bool reversed = (__builtin_ctzll(bucket_count) - __builtin_ctzll(count_on_entry)) % 2;
    return reversed ? (UINT64_C(1) << 31) + rank : INT32_MAX - rank;
}

pt_error *pt_indexed_table_build(const pt_profile *profile, pt_indexed_table *table) {
    PT_SCOPED(pt_vector_release) pt_name_order order = {0};
    PT_TRY(pt_order_by_name(profile, &order));
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_table_entry) names = {0};
    PT_TRY_ALLOC(PT_RESERVE(&names, order.count));
    for (size_t i = 0; i < order.count; i++) {
        uint64_t name_md5 = profile->functions.items[order.items[i].value].name_md5;
        if (names.count && names.items[names.count - 1].name_md5 == name_md5)
            names.items[names.count - 1].count++;
        else
            names.items[names.count++] = (pt_table_entry){name_md5, (uint32_t)i, 1};
    }
    table->bucket_count = bucket_count_for(names.count);

    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_keyed) places = {0};
    PT_TRY_ALLOC(PT_RESERVE(&places, names.count) && PT_RESERVE(&table->entries, names.count));
    for (size_t rank = 0; rank < names.count; rank++) {
        uint64_t name_md5 = names.items[rank].name_md5;
        uint64_t bucket = name_md5 & (table->bucket_count - 1);
        places.items[rank] =
            (pt_keyed){bucket << 32 | chain_key(name_md5, rank, table->bucket_count), rank};
    }
    PT_TRY_ALLOC(pt_sort_keyed(places.items, names.count));
    PT_TRY_ALLOC(PT_RESERVE(&table->functions, order.count));
    for (size_t i = 0; i < names.count; i++) {
        pt_table_entry entry = names.items[places.items[i].value];
        table->entries.items[table->entries.count++] =
            (pt_table_entry){entry.name_md5, (uint32_t)table->functions.count, entry.count};
        for (size_t j = entry.first; j < entry.first + entry.count; j++)
            table->functions.items[table->functions.count++] =
                &profile->functions.items[order.items[j].value];
    }
    return NULL;
}

void pt_indexed_table_free(pt_indexed_table *table) {
    PT_VECTOR_FREE(&table->functions);
    PT_VECTOR_FREE(&table->entries);
}
