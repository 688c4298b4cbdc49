/*
 * Build folders collect old programs, whose lines would count as uncovered in the wrong places.
 *
 * A binary that never ran is stale if one of its sources has since been changed or removed, or if
 * it is merely another build: it is for a format or machine of which none ran, or all its sources
 * are in binaries that ran. Each build may have its own copy of a header such as config.h. One that
 * ran is stale only if a source has changed and newer binaries that ran have all its sources.
 *
 * A fresh checkout makes every source look new. So if a binary that ran and is not stale is older
 * than its sources, times say nothing against those that never ran.
 */
#include "coverage/pairing/source_list.h"

#include "os/parallel.h"

typedef struct {
    pt_pairing *pairing;
    const pt_coverage_options *options;
    pt_source_lists sources; /* by binary */
    size_t listed_count;
    pt_map newest_user; /* from a source's path hash to the newest binary that ran with it */
    pt_map header_names, targets; /* of those that ran */
} survey;

static pt_error *list_sources(void *context, size_t item, unsigned worker) {
    (void)worker;
    const survey *self = context;
    const pt_paired_binary *paired = &self->pairing->binaries.items[self->listed_count + item];
    pt_mapping_input input = {paired->binary.path, paired->binary.architecture, paired->member};
    return pt_list_sources(&input, paired->binary.modified, self->options,
                           &self->sources.items[self->listed_count + item]);
}

static pt_error *list_new_binaries(survey *self) {
    self->listed_count = self->sources.count;
    while (self->sources.count < self->pairing->binaries.count)
        PT_TRY_ALLOC(PT_PUSH(&self->sources, (pt_source_list){0}));
    return pt_parallel_for(self->options->threads, self->sources.count - self->listed_count,
                           list_sources, self);
}

static int compare_newest_first(const void *a, const void *b) {
    const pt_source_list *first = *(const pt_source_list *const *)a;
    const pt_source_list *second = *(const pt_source_list *const *)b;
    return PT_COMPARE(second->built, first->built);
}

typedef PT_VECTOR(const pt_source_list *) source_order;

/* Maps each source to the first binary in `order` that has it. */
static pt_error *index_first_users(const survey *self, const source_order *order, pt_map *users) {
    for (size_t i = 0; i < order->count; i++) {
        const pt_source_list *list = order->items[i];
        for (size_t j = 0; j < list->path_hashes.count; j++) {
            uint64_t key = list->path_hashes.items[j];
            if (!pt_map_get(users, key, &(uint32_t){0}))
                PT_TRY_ALLOC(pt_map_add(users, key, (size_t)(list - self->sources.items)));
        }
    }
    return NULL;
}

static bool has_key(const pt_map *set, uint64_t key) {
    return pt_map_get(set, key, &(uint32_t){0});
}

static bool add_once(pt_map *set, uint64_t key) {
    return has_key(set, key) || pt_map_add(set, key, 0);
}

static pt_error *index_sources_that_ran(survey *self) {
    PT_SCOPED(pt_vector_release) source_order ran = {0};
    for (size_t i = 0; i < self->pairing->binaries.count; i++) {
        const pt_paired_binary *paired = &self->pairing->binaries.items[i];
        const pt_source_list *list = &self->sources.items[i];
        if (!paired->groups.count)
            continue;
        PT_TRY_ALLOC(PT_PUSH(&ran, list) && add_once(&self->targets, paired->binary.target));
        for (size_t j = 0; j < list->header_names.count; j++)
            PT_TRY_ALLOC(!list->header_names.items[j] ||
                         add_once(&self->header_names, list->header_names.items[j]));
    }
    PT_SORT(&ran, compare_newest_first);
    return index_first_users(self, &ran, &self->newest_user);
}

/* Whether binaries that ran have all of the sources; with `only_current`, binaries up to date. */
static bool is_replaced(const survey *self, const pt_source_list *list, bool only_current) {
    bool shares_source = false;
    for (size_t i = 0; i < list->path_hashes.count; i++) {
        uint32_t user;
        bool is_shared = pt_map_get(&self->newest_user, list->path_hashes.items[i], &user);
        if (is_shared ? only_current && self->sources.items[user].newer_source
                      : only_current || !has_key(&self->header_names, list->header_names.items[i]))
            return false;
        shares_source |= is_shared;
    }
    return shares_source;
}

static bool is_for_other_target(const survey *self, const pt_binary *binary) {
    return self->targets.count && !has_key(&self->targets, 0) && binary->target &&
           !binary->is_named && !has_key(&self->targets, binary->target);
}

/*
 * Nothing else measures an unlinked object's code, so a touched source does not drop it. It goes
 * only if the build has moved on without it.
 */
static bool is_left_behind(const survey *self, const pt_source_list *list) {
    for (size_t i = 0; i < list->newer_hashes.count; i++) {
        uint32_t user;
        if (pt_map_get(&self->pairing->oldest_users, list->newer_hashes.items[i], &user) &&
            !self->sources.items[user].newer_source)
            return true;
    }
    return list->has_lost_unit;
}

static pt_error *judge(survey *self) {
    pt_pairing *pairing = self->pairing;
    bool times_hold = true;
    for (size_t i = 0; i < pairing->binaries.count; i++) {
        pt_paired_binary *paired = &pairing->binaries.items[i];
        if (paired->groups.count && self->sources.items[i].newer_source) {
            paired->is_stale = is_replaced(self, &self->sources.items[i], true);
            times_hold &= paired->is_stale;
        }
    }
    for (size_t i = 0; i < pairing->binaries.count; i++) {
        pt_paired_binary *paired = &pairing->binaries.items[i];
        const pt_source_list *list = &self->sources.items[i];
        bool is_outdated = list->newer_source && (times_hold || paired->is_stale) &&
                           (!paired->is_unlinked || is_left_behind(self, list));
        if (!paired->groups.count) {
            paired->is_for_other_target = is_for_other_target(self, &paired->binary);
            paired->is_stale =
                is_outdated || paired->is_for_other_target || is_replaced(self, list, false);
        }
        if (paired->is_stale && is_outdated)
            PT_TRY_ALLOC(paired->newer_source =
                             pt_arena_string(&pairing->arena, pt_string_of(list->newer_source)));
    }
    return NULL;
}

static int compare_oldest_first(const void *a, const void *b) { return compare_newest_first(b, a); }

static pt_error *index_oldest_users(const survey *self) {
    pt_pairing *pairing = self->pairing;
    PT_SCOPED(pt_vector_release) source_order in_use = {0};
    for (size_t i = 0; i < pairing->binaries.count; i++)
        if (!pairing->binaries.items[i].is_stale)
            PT_TRY_ALLOC(PT_PUSH(&in_use, &self->sources.items[i]));
    PT_SORT(&in_use, compare_oldest_first);
    pt_map_clear(&pairing->oldest_users);
    return index_first_users(self, &in_use, &pairing->oldest_users);
}

static void free_survey(survey *self) {
    for (size_t i = 0; i < self->sources.count; i++)
        pt_source_list_free(&self->sources.items[i]);
    PT_VECTOR_FREE(&self->sources);
    pt_map_free(&self->newest_user);
    pt_map_free(&self->header_names);
    pt_map_free(&self->targets);
}

pt_error *pt_survey_binaries(pt_pairing *pairing, const pt_words *objects, bool all_are_current,
                             const pt_coverage_options *options) {
    if (pairing->binaries.count + objects->count < 2)
        return NULL;
    PT_SCOPED(free_survey) survey self = {.pairing = pairing, .options = options};
    PT_TRY(list_new_binaries(&self));
    PT_TRY(index_sources_that_ran(&self));
    PT_TRY(all_are_current ? NULL : judge(&self));
    PT_TRY(index_oldest_users(&self));
    size_t linked_count = pairing->binaries.count;
    PT_TRY(pt_add_unlinked(pairing, objects, &pairing->oldest_users, options));
    if (pairing->binaries.count == linked_count)
        return NULL;
    PT_TRY(list_new_binaries(&self));
    PT_TRY(judge(&self));
    return index_oldest_users(&self);
}

const pt_binary *pt_oldest_user(const pt_pairing *pairing, const pt_source_file *file) {
    uint32_t index = 0; /* a binary on its own is not surveyed */
    pt_map_get(&pairing->oldest_users, file->path_hash, &index);
    return &pairing->binaries.items[index].binary;
}
