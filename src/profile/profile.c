#include "profile/profile.h"

#include "base/hash.h"
#include "format/indexed.h"

void pt_profile_free(pt_profile *profile) {
    PT_VECTOR_FREE(&profile->functions);
    PT_VECTOR_FREE(&profile->symbols);
    PT_VECTOR_FREE(&profile->binary_ids);
    PT_VECTOR_FREE(&profile->traces);
    pt_map_free(&profile->symbol_index);
    pt_map_free(&profile->function_index);
    pt_arena_free(&profile->arena);
    *profile = (pt_profile){0};
}

void pt_profile_reset(pt_profile *profile) {
    pt_profile kept = {.functions = profile->functions,
                       .symbols = profile->symbols,
                       .binary_ids = profile->binary_ids,
                       .traces = profile->traces,
                       .symbol_index = profile->symbol_index,
                       .arena = profile->arena};
    kept.functions.count = kept.symbols.count = kept.binary_ids.count = kept.traces.count = 0;
    pt_map_clear(&kept.symbol_index);
    pt_map_free(&profile->function_index);
    pt_arena_reset(&kept.arena);
    *profile = kept;
}

size_t pt_profile_memory(const pt_profile *profile) {
    return profile->arena.total + profile->functions.count * sizeof(pt_function) +
           profile->symbols.count * sizeof(pt_symbol) +
           profile->symbol_index.capacity * sizeof(pt_map_slot);
}

/* Links between functions are positions plus one, so that zero can mean "none". */
static pt_function *linked_function(const pt_profile *profile, uint32_t link) {
    return link ? &profile->functions.items[link - 1] : NULL;
}

pt_function *pt_profile_first_named(const pt_profile *profile, uint64_t name_md5) {
    const pt_symbol *symbol = pt_profile_symbol(profile, name_md5);
    return symbol ? pt_symbol_function(profile, symbol) : NULL;
}

pt_function *pt_profile_next_named(const pt_profile *profile, const pt_function *function) {
    return linked_function(profile, function->next_of_name);
}

/* Nearly every name has one function, so `function_index` holds only names that have more. */
static pt_function *find_among_namesakes(const pt_profile *profile, uint64_t name_md5,
                                         uint64_t hash) {
    pt_map_search search = pt_map_find(&profile->function_index, pt_hash_pair(name_md5, hash));
    for (uint32_t i; pt_map_next(&search, &i);) {
        pt_function *function = &profile->functions.items[i];
        if (function->name_md5 == name_md5 && function->hash == hash)
            return function;
    }
    return NULL;
}

pt_function *pt_profile_find(const pt_profile *profile, uint64_t name_md5, uint64_t hash) {
    pt_function *function = pt_profile_first_named(profile, name_md5);
    if (function && function->next_of_name)
        return find_among_namesakes(profile, name_md5, hash);
    return function && function->hash == hash ? function : NULL;
}

const pt_function *pt_profile_match(const pt_profile *profile, uint64_t name_md5, uint64_t hash) {
    const pt_function *exact = pt_profile_find(profile, name_md5, hash);
    if (exact || (profile->variant & PT_VARIANT_IR))
        return exact;
    if (hash > PT_SHORT_HASH_MASK)
        return pt_profile_find(profile, name_md5, hash & PT_SHORT_HASH_MASK);
    if (!pt_profile_first_named(profile, name_md5))
        return NULL;
    for (uint64_t top = 1; top < PT_LONG_HASH_FORMS && !exact; top++)
        exact = pt_profile_find(profile, name_md5, hash | top << PT_SHORT_HASH_BITS);
    return exact;
}

const pt_symbol *pt_profile_symbol(const pt_profile *profile, uint64_t md5) {
    uint32_t index;
    return pt_map_get(&profile->symbol_index, md5, &index) ? &profile->symbols.items[index] : NULL;
}

pt_string pt_profile_name(const pt_profile *profile, uint64_t md5) {
    const pt_symbol *symbol = pt_profile_symbol(profile, md5);
    return symbol ? symbol->name : (pt_string){"", 0};
}

bool pt_profile_reserve(pt_profile *profile, size_t function_count, size_t symbol_count) {
    /* An indexed file lists names by the MD5's low bits, so it then walks the index in order. */
    if (profile->symbol_index.count == 0)
        profile->symbol_index.keys_are_random = true;
    return PT_RESERVE(&profile->functions, function_count) &&
           PT_RESERVE(&profile->symbols, symbol_count) &&
           pt_map_reserve(&profile->symbol_index, symbol_count);
}

pt_symbol *pt_profile_add_symbol(pt_profile *profile, uint64_t md5, pt_string name) {
    uint32_t index;
    if (pt_map_get(&profile->symbol_index, md5, &index))
        return &profile->symbols.items[index];
    if (!PT_RESERVE(&profile->symbols, profile->symbols.count + 1) ||
        !pt_map_add(&profile->symbol_index, md5, profile->symbols.count))
        return NULL;
    pt_symbol *symbol = &profile->symbols.items[profile->symbols.count++];
    *symbol = (pt_symbol){.md5 = md5, .name = name};
    return symbol;
}

static bool index_namesake(pt_profile *profile, uint64_t name_md5, uint64_t hash, size_t position) {
    return find_among_namesakes(profile, name_md5, hash) ||
           pt_map_add(&profile->function_index, pt_hash_pair(name_md5, hash), position);
}

pt_function *pt_profile_add_function(pt_profile *profile, pt_symbol *symbol, uint64_t hash) {
    size_t position = profile->functions.count;
    if (position >= UINT32_MAX || !PT_RESERVE(&profile->functions, position + 1))
        return NULL;
    if (symbol->first_function) {
        size_t namesake = symbol->first_function - 1;
        if (!index_namesake(profile, symbol->md5, profile->functions.items[namesake].hash,
                            namesake) ||
            !index_namesake(profile, symbol->md5, hash, position))
            return NULL;
    }

    pt_function *function = &profile->functions.items[profile->functions.count++];
    *function = (pt_function){.name_md5 = symbol->md5,
                              .hash = hash,
                              .name = symbol->name,
                              .next_of_name = symbol->first_function};
    symbol->first_function = (uint32_t)position + 1;
    return function;
}

bool pt_profile_append(pt_profile *profile, const pt_function *function) {
    pt_function copy = *function; /* it may be in the very place that is about to be written */
    pt_symbol *symbol = pt_profile_add_symbol(profile, copy.name_md5, copy.name);
    pt_function *added = symbol ? pt_profile_add_function(profile, symbol, copy.hash) : NULL;
    if (!added)
        return false;
    copy.next_of_name = added->next_of_name;
    *added = copy;
    return true;
}

bool pt_profile_keep(pt_profile *profile, pt_function_test *keep, const void *context) {
    size_t count = profile->functions.count;
    PT_SCOPED(pt_free_pointer) bool *kept = malloc(count + 1);
    if (!kept)
        return false;
    for (size_t i = 0; i < count; i++)
        kept[i] = keep(context, &profile->functions.items[i]);

    for (size_t i = 0; i < profile->symbols.count; i++)
        profile->symbols.items[i].first_function = 0;
    pt_map_free(&profile->function_index);
    profile->functions.count = 0;
    for (size_t i = 0; i < count; i++)
        if (kept[i] && !pt_profile_append(profile, &profile->functions.items[i]))
            return false;
    return true;
}

bool pt_profile_add_binary_id(pt_profile *profile, pt_bytes id) {
    id.data = pt_arena_copy(&profile->arena, id.data, id.size);
    return id.data && PT_PUSH(&profile->binary_ids, id);
}

static pt_string function_name(const void *functions, uint64_t position) {
    return ((const pt_function *)functions)[position].name;
}

pt_error *pt_order_by_name(const pt_profile *profile, pt_name_order *order) {
    const pt_function *functions = profile->functions.items;
    size_t count = profile->functions.count;
    PT_TRY_ALLOC(PT_RESERVE(order, count));
    order->count = count;
    pt_keyed *items = order->items;
    for (size_t i = 0; i < count; i++)
        items[i].value = i;
    PT_TRY_ALLOC(pt_sort_by_text(items, count, function_name, functions));

    for (size_t start = 0, end; profile->function_index.count && start < count; start = end) {
        uint64_t name_md5 = functions[items[start].value].name_md5;
        for (end = start; end < count && functions[items[end].value].name_md5 == name_md5; end++)
            items[end].key = functions[items[end].value].hash;
        PT_TRY_ALLOC(pt_sort_keyed(items + start, end - start));
    }
    return NULL;
}

#define FOREIGN_ADVICE " profiles are not supported; use LLVM's llvm-profdata for them"

pt_error *pt_foreign_profile_error(const char *kind) {
    return pt_error_new(PT_ERROR_UNSUPPORTED, "%s" FOREIGN_ADVICE, kind);
}

bool pt_is_foreign_profile_error(const pt_error *error) {
    return error->code == PT_ERROR_UNSUPPORTED && strstr(error->cause, FOREIGN_ADVICE);
}
