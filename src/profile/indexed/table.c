/*
 * Any order within a bucket is valid, but tools list functions in file order, so LLVM's is kept.
 *
 * Its table starts with 64 buckets and doubles when three quarters full. Names enter in sorted
 * order at the front of their chain, and each resize reverses the chains. So a chain ends up with
 * the names that saw an even number of resizes, the last first, and then the others, the first
 * first.
 *
 * That takes no full sort, which would be slow on long mangled names. A name's rank matters only
 * for how many resizes it saw, so the names are partitioned at the ranks where the table grows.
 * Beyond that only the few names of one bucket are compared.
 */
#include "profile/indexed/layout.h"

#include <assert.h>

enum { FIRST_BUCKET_COUNT = 64, MOST_RESIZES = 32, SHORT_CHAIN = 8 };

static size_t bucket_count_for(size_t name_count) {
    size_t count = 1;
    while (name_count > 2 && count <= name_count * 4 / 3)
        count *= 2;
    return count;
}

static pt_string symbol_name(const void *symbols, uint64_t position) {
    return ((const pt_symbol *)symbols)[position].name;
}

/* A key is the bucket, and below that the group within the chain. Odd groups run backwards. */
static uint64_t chain_key(uint64_t name_md5, bool saw_odd_resizes, size_t bucket_count) {
    uint64_t bucket = name_md5 & (bucket_count - 1);
    /* A small table shrinks at the end, which stacks the old buckets in reverse. */
    if (bucket_count < FIRST_BUCKET_COUNT)
        return bucket << 8 | (~name_md5 % FIRST_BUCKET_COUNT) << 1;
    return bucket << 8 | (saw_odd_resizes ? 2 : 1);
}

static int compare_in_group(const void *left, const void *right, void *symbols) {
    const pt_keyed *a = left, *b = right;
    int order = pt_string_compare(symbol_name(symbols, a->value), symbol_name(symbols, b->value));
    order = order ? order
                  : PT_COMPARE(((const pt_symbol *)symbols)[a->value].md5,
                               ((const pt_symbol *)symbols)[b->value].md5);
    return a->key & 1 ? -order : order;
}

static void sort_group(pt_keyed *names, size_t count, pt_symbol *symbols) {
    if (count > SHORT_CHAIN) {
        pt_qsort_r(names, count, sizeof *names, compare_in_group, symbols);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j > 0 && compare_in_group(&names[j - 1], &names[j], symbols) > 0; j--) {
            pt_keyed held = names[j];
            names[j] = names[j - 1];
            names[j - 1] = held;
        }
    }
}

/* Puts `names`, whose values are places in `symbols`, in file order. */
static pt_error *order_names(pt_keyed *names, size_t count, pt_symbol *symbols,
                             size_t bucket_count) {
    size_t resizes[MOST_RESIZES], resize_count = 0; /* the rank of the name that causes each */
    for (size_t size = FIRST_BUCKET_COUNT; size < bucket_count; size *= 2)
        resizes[resize_count++] = size / 4 * 3 - 1;
    PT_TRY_ALLOC(pt_partition_by_text(names, count, resizes, resize_count, symbol_name, symbols));
    for (size_t rank = 0, before = 0; rank < count; rank++) {
        before += before < resize_count && rank == resizes[before];
        names[rank].key =
            chain_key(symbols[names[rank].value].md5, (resize_count - before) % 2, bucket_count);
    }
    PT_TRY_ALLOC(pt_sort_keyed(names, count));
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && names[end].key == names[first].key)
            end++;
        sort_group(names + first, end - first, symbols);
    }
    return NULL;
}

static int compare_hashes(const void *a, const void *b) {
    return PT_COMPARE((*(const pt_function *const *)a)->hash,
                      (*(const pt_function *const *)b)->hash);
}

static void add_entry(pt_indexed_table *table, const pt_profile *profile, const pt_symbol *symbol) {
    pt_table_entry entry = {symbol->md5, (uint32_t)table->functions.count, 0};
    const pt_function **functions = table->functions.items + entry.first;
    for (const pt_function *function = pt_symbol_function(profile, symbol); function;
         function = pt_profile_next_named(profile, function))
        functions[entry.count++] = function;
    if (entry.count > 1)
        pt_qsort((void *)functions, entry.count, sizeof *functions, compare_hashes);
    table->functions.count += entry.count;
    table->entries.items[table->entries.count++] = entry;
}

pt_error *pt_indexed_table_build(const pt_profile *profile, pt_indexed_table *table) {
    pt_symbol *symbols = profile->symbols.items;
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_keyed) names = {0};
    PT_TRY_ALLOC(PT_RESERVE(&names, profile->symbols.count));
    for (size_t i = 0; i < profile->symbols.count; i++)
        if (symbols[i].first_function)
            names.items[names.count++].value = i;
    table->bucket_count = bucket_count_for(names.count);
    PT_TRY(order_names(names.items, names.count, symbols, table->bucket_count));

    PT_TRY_ALLOC(PT_RESERVE(&table->entries, names.count) &&
                 PT_RESERVE(&table->functions, profile->functions.count));
    for (size_t i = 0; i < names.count; i++) {
        if (i + 2 * PT_LOOK_AHEAD < names.count) {
            pt_prefetch(&symbols[names.items[i + 2 * PT_LOOK_AHEAD].value]);
            pt_prefetch(&pt_symbol_function(profile, &symbols[names.items[i + PT_LOOK_AHEAD].value])
                             ->next_of_name);
        }
        add_entry(table, profile, &symbols[names.items[i].value]);
    }
    assert(table->functions.count == profile->functions.count);
    return NULL;
}

void pt_indexed_table_free(pt_indexed_table *table) {
    PT_VECTOR_FREE(&table->functions);
    PT_VECTOR_FREE(&table->entries);
}
