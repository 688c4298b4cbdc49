/*
 * Every rule here is commutative and associative, which is why the order of inputs never shows in
 * the result. So where two functions of one name and hash differ in shape, the larger shape wins
 * rather than the first.
 */
#include "profile/combine.h"

#include "profile/profile.h"
#include "profile/uniformity.h"
#include "profile/values.h"

enum { MISMATCHES = ((1 << PT_CONFLICT_KIND_COUNT) - 1) & ~(1 << PT_CONFLICT_OVERFLOW) };

/* The input of a mismatch matters more than that of an overflow, and that more than any other. */
static int importance(unsigned conflicts) { return conflicts & MISMATCHES ? 2 : conflicts != 0; }

static void note_input(pt_function *function, unsigned conflicts, uint32_t input) {
    int order = PT_COMPARE(importance(conflicts), importance(function->conflicts));
    if (order > 0 || (order == 0 && input - 1 < function->input - 1))
        function->input = input;
    function->conflicts |= (uint8_t)conflicts;
}

static void note_conflict(pt_function *function, pt_conflict_kind kind, bool happened,
                          uint32_t input) {
    if (happened)
        note_input(function, 1U << kind, input);
}

static void add_words(pt_function *function, const uint8_t *words, bool big_endian, uint64_t weight,
                      uint32_t input) {
    uint64_t *sums = function->counters;
    bool overflow = false;
    for (size_t i = 0, count = function->counter_count; i < count; i++) {
        uint64_t addend = pt_load64(words + 8 * i, big_endian);
        /* Adding to or of zero changes nothing, even above PT_COUNT_MAX, in either order. */
        if (weight == 1 && ((sums[i] | addend) >> 62 == 0 || sums[i] == 0))
            sums[i] += addend;
        else if (addend)
            overflow |= pt_add_weighted(&sums[i], addend, weight, PT_COUNT_MAX);
    }
    note_conflict(function, PT_CONFLICT_OVERFLOW, overflow, input);
}

static void add_counters(pt_function *function, const pt_function *addend, uint64_t weight) {
    add_words(function, (const uint8_t *)addend->counters, PT_HOST_IS_BIG_ENDIAN, weight,
              addend->input);
}

void pt_function_add_stored(pt_function *function, const uint8_t *counters, uint64_t weight,
                            uint32_t input) {
    add_words(function, counters, false, weight, input);
}

static bool add_bitmap(pt_function *function, const pt_function *addend, pt_arena *arena) {
    if (addend->bitmap_size > function->bitmap_size) {
        function->bitmap = pt_arena_copy(arena, addend->bitmap, addend->bitmap_size);
        function->bitmap_size = function->bitmap ? addend->bitmap_size : 0;
        return function->bitmap != NULL;
    }
    if (addend->bitmap_size == function->bitmap_size)
        for (uint32_t i = 0; i < addend->bitmap_size; i++)
            function->bitmap[i] |= addend->bitmap[i];
    return true;
}

/* Gives `function` empty sites for each kind of which `addend` has more. */
static bool widen_sites(pt_function *function, const pt_function *addend, pt_arena *arena) {
    pt_function wide = *function;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        wide.site_counts[kind] = PT_MAX(function->site_counts[kind], addend->site_counts[kind]);
    if (pt_function_site_total(&wide) == pt_function_site_total(function))
        return true;
    wide.sites = PT_ARENA_NEW(arena, pt_value_site, pt_function_site_total(&wide));
    if (!wide.sites)
        return false;
    for (unsigned kind = 0; function->sites && kind < PT_VALUE_KIND_COUNT; kind++)
        if (wide.site_counts[kind] == function->site_counts[kind])
            memcpy(pt_function_sites(&wide, kind), pt_function_sites(function, kind),
                   wide.site_counts[kind] * sizeof(pt_value_site));
    *function = wide;
    return true;
}

/* A function that is seen once keeps the order of its values, as it does in LLVM. */
static bool add_sites(pt_function *function, const pt_function *addend, uint64_t weight, bool first,
                      pt_arena *arena) {
    if (!widen_sites(function, addend, arena))
        return false;
    if (!first)
        pt_sort_sites_by_value(function);
    bool overflow = false;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++) {
        if (function->site_counts[kind] != addend->site_counts[kind])
            continue;
        pt_value_site *sums = pt_function_sites(function, kind);
        const pt_value_site *sites = pt_function_sites(addend, kind);
        for (uint32_t i = 0; i < addend->site_counts[kind]; i++)
            if (!(first ? pt_site_copy : pt_site_add)(&sums[i], &sites[i], weight, arena,
                                                      &overflow))
                return false;
    }
    note_conflict(function, PT_CONFLICT_OVERFLOW, overflow, addend->input);
    return true;
}

static bool add_extras(pt_function *function, const pt_function *addend, uint64_t weight,
                       bool first, pt_arena *arena) {
    return add_bitmap(function, addend, arena) &&
           (!(addend->sites || function->sites) ||
            add_sites(function, addend, weight, first, arena)) &&
           (!addend->uniformity || pt_uniformity_add(function, addend->uniformity, weight, arena));
}

static bool replace_contents(pt_function *function, const pt_function *addend, uint64_t weight,
                             pt_arena *arena) {
    bool verbatim = weight == 1 || pt_function_is_pseudo(addend);
    uint64_t *counters =
        verbatim ? pt_arena_copy(arena, addend->counters, addend->counter_count * sizeof(uint64_t))
                 : PT_ARENA_NEW(arena, uint64_t, addend->counter_count);
    if (!counters)
        return false;
    *function = (pt_function){.name_md5 = function->name_md5,
                              .hash = function->hash,
                              .name = function->name,
                              .next_of_name = function->next_of_name,
                              .input = function->input,
                              .conflicts = function->conflicts,
                              .counters = counters,
                              .counter_count = addend->counter_count};
    if (!verbatim)
        add_counters(function, addend, weight);
    return add_extras(function, addend, weight, true, arena);
}

/* Positive if `a` has the shape to keep, negative if `b` has, and 0 if they can be added. */
static int compare_shapes(const pt_function *a, const pt_function *b) {
    if (a->counter_count != b->counter_count)
        return PT_COMPARE(a->counter_count, b->counter_count);
    return PT_COMPARE(pt_function_is_pseudo(b), pt_function_is_pseudo(a));
}

bool pt_function_add(pt_profile *profile, pt_function *function, const pt_function *addend,
                     uint64_t weight) {
    /* A mismatch is laid to the smaller side, whose data is dropped. */
    uint32_t own_input = function->input;
    note_input(function, addend->conflicts, addend->input);
    if (!function->counters)
        return replace_contents(function, addend, weight, &profile->arena);
    int shape_order = compare_shapes(function, addend);
    if (shape_order != 0) {
        note_conflict(function, PT_CONFLICT_COUNTER_COUNT, true,
                      shape_order > 0 ? addend->input : own_input);
        return shape_order > 0 || replace_contents(function, addend, weight, &profile->arena);
    }

    if (pt_function_is_pseudo(addend)) {
        for (uint32_t i = 0; i < addend->counter_count; i++) /* hot wins over warm */
            function->counters[i] = PT_MAX(function->counters[i], addend->counters[i]);
    } else {
        add_counters(function, addend, weight);
    }
    note_conflict(function, PT_CONFLICT_BITMAP_SIZE, function->bitmap_size != addend->bitmap_size,
                  function->bitmap_size > addend->bitmap_size ? addend->input : own_input);
    note_conflict(function, PT_CONFLICT_SITE_COUNT,
                  memcmp(function->site_counts, addend->site_counts, sizeof addend->site_counts) !=
                      0,
                  pt_function_site_total(function) > pt_function_site_total(addend) ? addend->input
                                                                                    : own_input);
    return add_extras(function, addend, weight, false, &profile->arena);
}

static pt_symbol *copy_symbol(pt_profile *sum, uint64_t md5, pt_string name) {
    if (!pt_profile_symbol(sum, md5) && !(name.data = pt_arena_string(&sum->arena, name)))
        return NULL;
    return pt_profile_add_symbol(sum, md5, name);
}

pt_error *pt_profile_add_as(pt_profile *sum, pt_string name, uint64_t name_md5,
                            const pt_function *addend, uint64_t weight) {
    pt_function *function = pt_profile_find(sum, name_md5, addend->hash);
    if (!function) {
        pt_symbol *symbol = copy_symbol(sum, name_md5, name);
        PT_TRY_ALLOC(symbol && (function = pt_profile_add_function(sum, symbol, addend->hash)));
    }
    PT_TRY_ALLOC(pt_function_add(sum, function, addend, weight));
    return NULL;
}

static int compare_ids(const void *a, const void *b) {
    return pt_string_compare(pt_string_of_bytes(*(const pt_bytes *)a),
                             pt_string_of_bytes(*(const pt_bytes *)b));
}

static void drop_repeated_ids(pt_profile *profile) {
    PT_SORT(&profile->binary_ids, compare_ids);
    pt_bytes *ids = profile->binary_ids.items;
    size_t kept = 0;
    for (size_t i = 0; i < profile->binary_ids.count; i++)
        if (kept == 0 || !pt_bytes_equal(ids[kept - 1], ids[i]))
            ids[kept++] = ids[i];
    profile->binary_ids.count = kept;
}

static pt_error *add_binary_ids(pt_profile *sum, const pt_profile *addend) {
    /* Looking at the last few is enough to keep repeats from piling up in the usual case. */
    enum { RECENT = 64 };
    for (size_t i = 0; i < addend->binary_ids.count; i++) {
        pt_bytes id = addend->binary_ids.items[i];
        size_t count = sum->binary_ids.count;
        bool known = false;
        for (size_t back = 1; !known && back <= PT_MIN(count, (size_t)RECENT); back++)
            known = pt_bytes_equal(sum->binary_ids.items[count - back], id);
        PT_TRY_ALLOC(known || pt_profile_add_binary_id(sum, id));
    }
    return NULL;
}

static bool is_blank(const pt_profile *profile) {
    return profile->symbols.count == 0 && profile->binary_ids.count == 0 &&
           profile->traces_seen == 0 && profile->traces.count == 0 && !profile->kind_is_known;
}

pt_error *pt_profile_add_metadata(pt_profile *sum, const pt_profile *addend) {
    if (sum->kind_is_known && addend->kind_is_known)
        PT_TRY(pt_check_kinds_mix(addend->variant, sum->variant, "an earlier profile"));
    sum->form = is_blank(sum) || sum->form == addend->form ? addend->form : PT_FORM_MERGED;
    sum->variant |= addend->variant;
    sum->kind_is_known |= addend->kind_is_known;
    sum->producers |= addend->producers;
    PT_TRY(add_binary_ids(sum, addend));

    for (size_t i = 0; i < addend->symbols.count; i++) {
        const pt_symbol *symbol = &addend->symbols.items[i];
        if (!symbol->is_vtable)
            continue;
        pt_symbol *copy = copy_symbol(sum, symbol->md5, symbol->name);
        PT_TRY_ALLOC(copy);
        copy->is_vtable = true;
    }
    for (size_t i = 0; i < addend->traces.count; i++) {
        pt_trace trace = addend->traces.items[i];
        trace.name_md5s =
            pt_arena_copy(&sum->arena, trace.name_md5s, trace.length * sizeof(uint64_t));
        PT_TRY_ALLOC(trace.name_md5s && PT_PUSH(&sum->traces, trace));
    }
    sum->traces_seen = pt_saturating_add(sum->traces_seen, addend->traces_seen);
    return NULL;
}

pt_error *pt_profile_add(pt_profile *sum, const pt_profile *addend, uint64_t weight) {
    PT_TRY(pt_profile_add_metadata(sum, addend));
    PT_TRY_ALLOC(pt_profile_reserve(sum, addend->functions.count, addend->functions.count));
    for (size_t i = 0; i < addend->functions.count; i++) {
        const pt_function *function = &addend->functions.items[i];
        if (i + PT_LOOK_AHEAD < addend->functions.count)
            pt_profile_prefetch(sum, function[PT_LOOK_AHEAD].name_md5);
        PT_TRY(pt_profile_add_as(sum, function->name, function->name_md5, function, weight));
    }
    return NULL;
}

static bool has_repeated_function(const pt_profile *profile) {
    for (size_t i = 0; profile->function_index.count && i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        if (function->next_of_name &&
            pt_profile_find(profile, function->name_md5, function->hash) != function)
            return true;
    }
    return false;
}

/* Takes over the memory of `addend`, and with it the functions that `sum` lacks. */
static pt_error *move_functions(pt_profile *sum, pt_profile *addend) {
    PT_TRY(pt_profile_add_metadata(sum, addend));
    pt_arena_adopt(&sum->arena, &addend->arena);
    for (size_t i = 0; i < addend->functions.count; i++) {
        const pt_function *function = &addend->functions.items[i];
        if (i + PT_LOOK_AHEAD < addend->functions.count)
            pt_profile_prefetch(sum, function[PT_LOOK_AHEAD].name_md5);
        pt_function *known = pt_profile_find(sum, function->name_md5, function->hash);
        PT_TRY_ALLOC(known ? pt_function_add(sum, known, function, 1)
                           : pt_profile_append(sum, function));
    }
    return NULL;
}

static pt_error *absorb(pt_profile *sum, pt_profile *addend, bool may_waste_memory) {
    pt_error *error = NULL;
    if (is_blank(sum) && !has_repeated_function(addend)) {
        pt_profile blank = *sum;
        *sum = *addend;
        *addend = blank;
    } else {
        error = may_waste_memory ? move_functions(sum, addend) : pt_profile_add(sum, addend, 1);
    }
    pt_profile_free(addend);
    return error;
}

pt_error *pt_profile_absorb(pt_profile *sum, pt_profile *addend) {
    return absorb(sum, addend, false);
}

pt_error *pt_profile_adopt(pt_profile *sum, pt_profile *addend) {
    return absorb(sum, addend, true);
}

void pt_conflicts_free(pt_conflicts *conflicts) {
    for (size_t kind = 0; kind < PT_CONFLICT_KIND_COUNT; kind++)
        free(conflicts->of[kind].function);
    *conflicts = (pt_conflicts){0};
}

static pt_error *record_conflict(pt_conflict *conflict, const pt_function *function) {
    pt_string name = function->name;
    conflict->count++;
    if (conflict->function && pt_string_compare(pt_string_of(conflict->function), name) <= 0)
        return NULL;
    conflict->input = function->input;
    free(conflict->function);
    PT_TRY_ALLOC(conflict->function = pt_strndup(name.data, name.size));
    return NULL;
}

pt_error *pt_profile_settle(pt_profile *sum, pt_conflicts *conflicts) {
    drop_repeated_ids(sum);
    for (size_t i = 0; i < sum->functions.count; i++) {
        pt_function *function = &sum->functions.items[i];
        PT_TRY_ALLOC(!function->sites || pt_sort_sites_by_count(function));
        for (unsigned kind = 0; function->conflicts >> kind; kind++)
            if (function->conflicts >> kind & 1)
                PT_TRY(record_conflict(&conflicts->of[kind], function));
        function->conflicts = 0;
    }
    return NULL;
}

static const struct {
    uint64_t flag;
    const char *with;
    const char *without;
} kinds[] = {
    {PT_VARIANT_IR, "IR instrumentation (-fprofile-generate)",
     "front-end instrumentation (-fprofile-instr-generate)"},
    {PT_VARIANT_ENTRY_ONLY, "function-entry coverage", "counters for blocks"},
    {PT_VARIANT_ONE_BYTE, "one-byte coverage", "full counters"},
    {PT_VARIANT_ENTRY_FIRST, "entry-first counters", "counters in the usual order"},
    {PT_VARIANT_LOOP_ENTRIES, "loop-entry counters", "no loop-entry counters"},
};

pt_error *pt_check_kinds_mix(uint64_t variant, uint64_t other, const char *other_name) {
    for (size_t i = 0; i < PT_COUNT_OF(kinds); i++) {
        bool set = variant & kinds[i].flag;
        if ((variant ^ other) & kinds[i].flag)
            return pt_error_new(PT_ERROR_INCOMPATIBLE,
                                "has %s, but %s has %s; merge each kind on its own",
                                set ? kinds[i].with : kinds[i].without, other_name,
                                set ? kinds[i].without : kinds[i].with);
    }
    return NULL;
}

pt_error *pt_without_repeats(const pt_profile **profile, pt_profile *storage) {
    if (!has_repeated_function(*profile))
        return NULL;
    PT_SCOPED(pt_conflicts_free) pt_conflicts conflicts = {0};
    PT_TRY(pt_profile_add(storage, *profile, 1));
    PT_TRY(pt_profile_settle(storage, &conflicts));
    *profile = storage;
    return NULL;
}
