#include "coverage/pairing/pairing.h"

#include "base/hash.h"
#include "base/pattern.h"
#include "coverage/pairing/by_hashes.h"

typedef struct {
    pt_pairing *pairing;
    pt_finder *finder;
    pt_map index; /* into pairing->binaries: by key_of, or by the id of one found elsewhere */
} pairer;

static void free_pairer(pairer *self) { pt_map_free(&self->index); }

static pt_error *add_binary(pairer *self, const pt_binary *binary) {
    PT_TRY_ALLOC(PT_PUSH(&self->pairing->binaries, (pt_paired_binary){.binary = *binary}));
    return NULL;
}

/* The slices of a universal binary share a path, but never a list of ids. */
static uint64_t key_of(const pt_binary *binary) { return (uintptr_t)binary->build_ids; }

static pt_error *add_listed_binaries(pairer *self) {
    const pt_finder *finder = self->finder;
    for (size_t i = 0; i < finder->binaries.count; i++) {
        const pt_binary *binary = &finder->binaries.items[i];
        pt_bytes id = binary->build_ids[0];
        if (!pt_binary_has(binary, PT_SECTION_COVERAGE_FUNCTIONS) ||
            (id.size && pt_finder_listed(finder, id, PT_SECTION_COVERAGE_FUNCTIONS) != binary))
            continue;
        PT_TRY_ALLOC(pt_map_add(&self->index, key_of(binary), self->pairing->binaries.count));
        PT_TRY(add_binary(self, binary));
    }
    return NULL;
}

/* `*paired` is NULL if no binary has the id. */
static pt_error *find_by_id(pairer *self, pt_bytes id, pt_paired_binary **paired) {
    pt_pairing *pairing = self->pairing;
    *paired = NULL;
    const pt_binary *listed = pt_finder_listed(self->finder, id, PT_SECTION_COVERAGE_FUNCTIONS);
    uint64_t key = listed ? key_of(listed) : pt_hash(id.data, id.size);
    uint32_t index;
    if (!pt_map_get(&self->index, key, &index)) {
        const char *path;
        PT_TRY(pt_finder_find(self->finder, id, PT_SECTION_COVERAGE_FUNCTIONS, &path));
        if (!path)
            return NULL;
        pt_binary elsewhere = {.path = path, .image_count = 1};
        PT_TRY_ALLOC(elsewhere.build_ids = pt_arena_copy(&pairing->arena, &id, sizeof id));
        elsewhere.modified = pt_modification_time(path);
        index = (uint32_t)pairing->binaries.count;
        PT_TRY_ALLOC(pt_map_add(&self->index, key, index));
        PT_TRY(add_binary(self, listed ? listed : &elsewhere));
    }
    *paired = &pairing->binaries.items[index];
    return NULL;
}

static pt_error *pair_by_ids(pairer *self, const pt_profile_group *group) {
    const pt_profile *profile = &group->profile;
    for (size_t i = 0; i < profile->binary_ids.count; i++) {
        pt_bytes id = profile->binary_ids.items[i];
        pt_paired_binary *paired = NULL;
        if (!(profile->variant & PT_VARIANT_IR))
            PT_TRY(find_by_id(self, id, &paired));
        if (!paired) {
            const pt_binary *unmapped = pt_finder_listed(self->finder, id, PT_SECTION_COUNTERS);
            pt_orphan orphan = {group, id, unmapped ? unmapped->path : NULL, NULL};
            PT_TRY_ALLOC(PT_PUSH(&self->pairing->orphans, orphan));
        } else if (!paired->groups.count ||
                   paired->groups.items[paired->groups.count - 1] != group) {
            PT_TRY_ALLOC(PT_PUSH(&paired->groups, group));
        }
    }
    return NULL;
}

pt_error *pt_pair_profiles(pt_pairing *pairing, const pt_profile_groups *groups,
                           pt_finder *finder) {
    PT_SCOPED(free_pairer) pairer self = {.pairing = pairing, .finder = finder};
    PT_TRY(pt_finder_search(finder));
    PT_TRY(add_listed_binaries(&self));
    for (size_t i = 0; i < groups->count; i++)
        PT_TRY(pair_by_ids(&self, &groups->items[i]));
    PT_TRY(pt_pair_by_hashes(pairing, groups, finder->threads));
    for (size_t i = 0; i < pairing->binaries.count; i++)
        pairing->paired_count += pairing->binaries.items[i].groups.count > 0;
    return pt_find_lookalikes(pairing);
}

/* Cargo instruments build scripts along with everything else, but no test could run them. */
static bool is_idle_build_script(const pt_paired_binary *paired) {
    return !paired->groups.count &&
           pt_wildcard_matches("*build/*/build[-_]script[-_]*", paired->binary.path);
}

pt_error *pt_load_paired_binaries(const pt_pairing *pairing, pt_coverage_mapping *mapping,
                                  pt_profiled_binaries *profiled) {
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_mapping_input) inputs = {0};
    for (size_t i = 0; i < pairing->binaries.count; i++) {
        const pt_paired_binary *paired = &pairing->binaries.items[i];
        if (paired->is_stale || is_idle_build_script(paired))
            continue;
        for (size_t j = 0; j < PT_MAX(paired->groups.count, 1); j++) {
            const pt_profile *profile =
                paired->groups.count ? &paired->groups.items[j]->profile : NULL;
            PT_TRY_ALLOC(PT_PUSH(profiled,
                                 (pt_profiled_binary){.binary = inputs.count, .profile = profile}));
        }
        PT_TRY_ALLOC(
            PT_PUSH(&inputs, (pt_mapping_input){.path = paired->binary.path,
                                                .architecture = paired->binary.architecture,
                                                .memory = paired->member}));
    }
    return pt_mapping_add(mapping, inputs.items, inputs.count);
}

void pt_pairing_free(pt_pairing *pairing) {
    for (size_t i = 0; i < pairing->binaries.count; i++)
        PT_VECTOR_FREE(&pairing->binaries.items[i].groups);
    PT_VECTOR_FREE(&pairing->binaries);
    PT_VECTOR_FREE(&pairing->orphans);
    PT_VECTOR_FREE(&pairing->unreadable);
    pt_map_free(&pairing->oldest_users);
    pt_arena_free(&pairing->arena);
    *pairing = (pt_pairing){0};
}
