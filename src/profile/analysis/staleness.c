#include "profile/analysis/staleness.h"

#include "base/hash.h"

/* A local function's name starts with its file and ';' or ':', so moving the file renames it. */
static pt_string without_file(pt_string name) {
    size_t start = name.size;
    while (start > 0 && name.data[start - 1] != ';' && name.data[start - 1] != ':')
        start--;
    return (pt_string){name.data + start, name.size - start};
}

/* What may survive a renaming, best evidence first. */
typedef enum { CLUE_SYMBOL_AND_HASH, CLUE_HASH, CLUE_COUNT } clue;

static uint64_t key_of(const pt_function *function, clue kind) {
    pt_string symbol = without_file(function->name);
    return kind == CLUE_HASH ? function->hash
                             : pt_hash_pair(pt_hash(symbol.data, symbol.size), function->hash);
}

/* Functions by clue. Two entries under a key are enough to show that it is ambiguous. */
typedef struct {
    pt_map by_clue[CLUE_COUNT];
} clue_index;

static void clue_index_free(clue_index *index) {
    for (clue kind = 0; kind < CLUE_COUNT; kind++)
        pt_map_free(&index->by_clue[kind]);
}

static size_t count_holders(const clue_index *index, const pt_function *function, clue kind,
                            uint32_t *position) {
    size_t holders = 0;
    pt_map_search search = pt_map_find(&index->by_clue[kind], key_of(function, kind));
    while (pt_map_next(&search, position))
        holders++;
    return holders;
}

static bool add_clues(clue_index *index, const pt_function *function, size_t position) {
    uint32_t other;
    for (clue kind = 0; kind < CLUE_COUNT; kind++)
        if (count_holders(index, function, kind, &other) < 2 &&
            !pt_map_add(&index->by_clue[kind], key_of(function, kind), position))
            return false;
    return true;
}

/* Small functions often share a hash, so a clue counts only if it pairs one with one. */
static const pt_function *find_successor(const pt_function *function, const clue_index *missing,
                                         const clue_index *added, const pt_profile *build) {
    uint32_t position;
    for (clue kind = 0; kind < CLUE_COUNT; kind++)
        if (count_holders(missing, function, kind, &position) == 1 &&
            count_holders(added, function, kind, &position) == 1)
            return &build->functions.items[position];
    return NULL;
}

static double sum_counters(const pt_function *function) {
    double sum = 0;
    for (size_t i = 0; i < function->counter_count && !pt_function_is_pseudo(function); i++)
        sum += (double)function->counters[i];
    return sum;
}

static pt_function_fate fate_of(const pt_function *function, const pt_profile *build) {
    if (pt_profile_match(build, function->name_md5, function->hash))
        return PT_FUNCTION_MATCHES;
    return pt_profile_first_named(build, function->name_md5) ? PT_FUNCTION_CHANGED
                                                             : PT_FUNCTION_MISSING;
}

static int compare_hottest_first(const void *left, const void *right) {
    const pt_stale_function *a = left;
    const pt_stale_function *b = right;
    int order = PT_COMPARE(b->counts, a->counts);
    order = order ? order : pt_string_compare(a->function->name, b->function->name);
    return order ? order : PT_COMPARE(a->function->hash, b->function->hash);
}

pt_error *pt_measure_staleness(const pt_profile *profile, const pt_profile *build,
                               pt_staleness *result) {
    PT_SCOPED(clue_index_free) clue_index added = {0};
    PT_SCOPED(clue_index_free) clue_index missing = {0};
    /* A build is instrumented before inlining or after it, and can judge only those counts. */
    bool has_pass[2] = {false, false};
    for (size_t i = 0; i < build->functions.count; i++) {
        const pt_function *function = &build->functions.items[i];
        has_pass[pt_function_is_context_sensitive(build, function)] = true;
        if (!pt_profile_first_named(profile, function->name_md5)) {
            result->new_function_count++;
            PT_TRY_ALLOC(add_clues(&added, function, i));
        }
    }

    for (size_t i = 0; i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        if (!has_pass[pt_function_is_context_sensitive(profile, function)])
            continue;
        pt_stale_function entry = {function, fate_of(function, build), sum_counters(function),
                                   NULL};
        result->function_counts[entry.fate]++;
        result->counts[entry.fate] += entry.counts;
        if (entry.fate == PT_FUNCTION_MISSING)
            PT_TRY_ALLOC(add_clues(&missing, function, i));
        if (entry.fate != PT_FUNCTION_MATCHES && entry.counts > 0)
            PT_TRY_ALLOC(PT_PUSH(&result->stale, entry));
    }
    for (unsigned fate = 0; fate < PT_FATE_COUNT; fate++)
        result->total += result->counts[fate];

    PT_SORT(&result->stale, compare_hottest_first);
    for (size_t i = 0; i < result->stale.count; i++) {
        pt_stale_function *entry = &result->stale.items[i];
        if (entry->fate == PT_FUNCTION_MISSING)
            entry->successor = find_successor(entry->function, &missing, &added, build);
    }
    return NULL;
}

void pt_staleness_free(pt_staleness *result) { PT_VECTOR_FREE(&result->stale); }
