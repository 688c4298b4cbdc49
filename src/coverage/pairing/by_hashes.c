/*
 * Pairs profiles and binaries that have no build ids, by the names and hashes of their functions.
 *
 * A raw profile comes from one binary, which has all of its names and disagrees with none of its
 * hashes. Of several such binaries the one with the fewest other functions wins; a tie cannot be
 * broken. A merged profile may come from many, so it goes to every binary that agrees with it, and
 * to any other that explains a function which those do not have.
 */
#include "coverage/pairing/by_hashes.h"

#include "os/parallel.h"
#include "profile/names.h"

enum { LOOKALIKE_LIMIT = 8 }; /* orphans: more than anyone is told about */

typedef struct {
    pt_function_key *items;
    size_t count;
} function_keys;

typedef struct {
    size_t found, mismatched, missing;
} comparison;

typedef struct {
    size_t group, binary;
    comparison functions;
} match;

typedef PT_VECTOR(match) match_list;

typedef struct {
    pt_pairing *pairing;
    const pt_profile_groups *groups;
    match_list *by_binary;
} matcher;

static pt_error *list_functions(const pt_paired_binary *paired, function_keys *keys) {
    return pt_list_mapped_functions(paired->binary.path, &keys->items, &keys->count);
}

static comparison compare(const function_keys *keys, const pt_profile *profile) {
    comparison result = {0};
    for (const pt_function_key *key = keys->items; key != keys->items + keys->count; key++) {
        if (pt_profile_match(profile, key->name_md5, key->hash))
            result.found++;
        else if (pt_profile_first_named(profile, key->name_md5))
            result.mismatched++;
        else
            result.missing++;
    }
    return result;
}

static bool is_raw(const pt_profile *profile) { return profile->form == PT_FORM_RAW; }

/* Whether build ids leave it open that `profile` has counts of `binary`. */
static bool needs_hashes(const pt_profile *profile, const pt_binary *binary) {
    if (profile->variant & PT_VARIANT_IR)
        return false;
    return !profile->binary_ids.count || (!is_raw(profile) && !binary->build_ids[0].size);
}

/* The names section also has the functions that the coverage mapping leaves out. */
static pt_error *read_names(const char *path, pt_profile *names) {
    PT_SCOPED(pt_object_close) pt_object object = {0};
    PT_TRY(pt_object_open(&object, path));
    for (size_t i = 0; i < object.images.count; i++) {
        PT_SCOPED(pt_arena_free) pt_arena arena = {0};
        pt_bytes section;
        PT_TRY(pt_image_load(&object.images.items[i], PT_SECTION_NAMES, &arena, &section));
        PT_TRY(pt_error_in_file(pt_decode_names(section, PT_NAMES_OF_FUNCTIONS, 1, names), path));
    }
    return NULL;
}

static bool has_all_names(const pt_profile *names, const pt_profile *profile) {
    for (size_t i = 0; names->symbols.count && i < profile->functions.count; i++)
        if (!pt_profile_symbol(names, profile->functions.items[i].name_md5))
            return false;
    return true;
}

static pt_error *match_binary(void *context, size_t item, unsigned worker) {
    (void)worker;
    const matcher *self = context;
    const pt_paired_binary *paired = &self->pairing->binaries.items[item];
    PT_SCOPED(pt_vector_release) function_keys keys = {0};
    PT_SCOPED(pt_profile_free) pt_profile names = {0};
    bool is_loaded = false;
    for (size_t i = 0; i < self->groups->count; i++) {
        const pt_profile *profile = &self->groups->items[i].profile;
        if (!needs_hashes(profile, &paired->binary))
            continue;
        if (!is_loaded) {
            PT_TRY(list_functions(paired, &keys));
            PT_TRY(read_names(paired->binary.path, &names));
            is_loaded = true;
        }
        if (is_raw(profile) && !has_all_names(&names, profile))
            continue;
        comparison functions = compare(&keys, profile);
        if (functions.found && !(is_raw(profile) && functions.mismatched))
            PT_TRY_ALLOC(PT_PUSH(&self->by_binary[item], (match){i, item, functions}));
    }
    return NULL;
}

/* By group, the best first. */
static int compare_matches(const void *a, const void *b) {
    const match *first = a;
    const match *second = b;
    int order = PT_COMPARE(first->group, second->group);
    if (!order)
        order = PT_COMPARE(first->functions.mismatched, second->functions.mismatched);
    if (!order)
        order = PT_COMPARE(first->functions.missing, second->functions.missing);
    return order ? order : PT_COMPARE(first->binary, second->binary);
}

/* Notes the functions of `profile` that a binary has, and says whether any is new. */
static pt_error *explain(const pt_paired_binary *paired, const pt_profile *profile, bool *explained,
                         bool *has_new) {
    PT_SCOPED(pt_vector_release) function_keys keys = {0};
    PT_TRY(list_functions(paired, &keys));
    for (size_t i = 0; i < keys.count; i++) {
        const pt_function *function =
            pt_profile_match(profile, keys.items[i].name_md5, keys.items[i].hash);
        if (function && !explained[function - profile->functions.items])
            *has_new = explained[function - profile->functions.items] = true;
    }
    return NULL;
}

/* `matches` are those of one profile, sorted. */
static pt_error *choose(pt_pairing *pairing, const pt_profile_group *group, const match *matches,
                        size_t count) {
    const pt_profile *profile = &group->profile;
    bool has_doubtful = matches[count - 1].functions.mismatched && !profile->binary_ids.count;
    PT_SCOPED(pt_free_pointer) bool *explained = NULL;
    if (has_doubtful)
        PT_TRY_ALLOC(explained = calloc(profile->functions.count, sizeof *explained));
    for (size_t i = 0; i < count; i++) {
        pt_paired_binary *paired = &pairing->binaries.items[matches[i].binary];
        bool fits = is_raw(profile) ? matches[i].functions.missing == matches->functions.missing
                                    : !matches[i].functions.mismatched;
        if (has_doubtful)
            PT_TRY(explain(paired, profile, explained, &fits));
        if (fits)
            PT_TRY_ALLOC(PT_PUSH(&paired->groups, group));
    }
    return NULL;
}

static pt_error *find_matches(pt_pairing *pairing, const pt_profile_groups *groups,
                              unsigned threads, match_list *all) {
    size_t count = pairing->binaries.count;
    matcher self = {pairing, groups, PT_ARENA_NEW(&pairing->arena, match_list, count)};
    PT_TRY_ALLOC(self.by_binary);
    pt_error *error = pt_parallel_for(threads, count, match_binary, &self);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; !error && j < self.by_binary[i].count; j++)
            if (!PT_PUSH(all, self.by_binary[i].items[j]))
                error = pt_error_no_memory();
        PT_VECTOR_FREE(&self.by_binary[i]);
    }
    PT_SORT(all, compare_matches);
    return error;
}

pt_error *pt_pair_by_hashes(pt_pairing *pairing, const pt_profile_groups *groups,
                            unsigned threads) {
    PT_SCOPED(pt_vector_release) match_list matches = {0};
    PT_TRY(find_matches(pairing, groups, threads, &matches));
    size_t next = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const pt_profile_group *group = &groups->items[i];
        size_t first = next;
        while (next < matches.count && matches.items[next].group == i)
            next++;
        if (next > first)
            PT_TRY(choose(pairing, group, matches.items + first, next - first));
        else if (!group->profile.binary_ids.count)
            PT_TRY_ALLOC(PT_PUSH(&pairing->orphans, (pt_orphan){.group = group}));
    }
    return NULL;
}

pt_error *pt_find_lookalikes(pt_pairing *pairing) {
    size_t orphan_count = PT_MIN(pairing->orphans.count, LOOKALIKE_LIMIT);
    size_t best[LOOKALIKE_LIMIT] = {0};
    for (size_t i = 0; orphan_count && i < pairing->binaries.count; i++) {
        const pt_paired_binary *paired = &pairing->binaries.items[i];
        PT_SCOPED(pt_vector_release) function_keys keys = {0};
        if (!paired->groups.count)
            PT_TRY(list_functions(paired, &keys));
        for (size_t j = 0; keys.count && j < orphan_count; j++) {
            pt_orphan *orphan = &pairing->orphans.items[j];
            comparison functions = compare(&keys, &orphan->group->profile);
            size_t shared = functions.found + functions.mismatched;
            if (shared + functions.found > best[j] && shared >= functions.missing) {
                best[j] = shared + functions.found;
                orphan->lookalike = paired->binary.path;
            }
        }
    }
    return NULL;
}
