/*
 * Build folders collect old programs, whose lines would count as uncovered in the wrong places.
 *
 * A binary that never ran is stale if one of its sources has since been changed or removed, or if
 * it is merely another build: all its sources are in binaries that ran. One that ran is stale only
 * if a source has changed and newer binaries that ran have all its sources.
 *
 * A fresh checkout makes every source look new. So if a binary that ran and is not stale is older
 * than its sources, times say nothing against those that never ran.
 */
#include "coverage/pairing/pairing.h"

#include "os/parallel.h"

typedef struct {
    const pt_coverage_options *options;
    int64_t built;
    PT_VECTOR(uint64_t) path_hashes;
    char *newer_source; /* the first that is newer than the binary, or is gone */
    bool out_of_memory;
} source_list;

typedef struct {
    pt_pairing *pairing;
    const pt_coverage_options *options;
    source_list *sources; /* by binary */
    pt_map newest_user;   /* from a source's path hash to the newest binary that ran with it */
} survey;

static bool note_source(void *context, const pt_source_file *file) {
    source_list *list = context;
    const pt_coverage_options *options = list->options;
    if (options->keep_file && !options->keep_file(options->context, file))
        return false;
    int64_t modified = pt_modification_time(file->local_path);
    list->out_of_memory |= !PT_PUSH(&list->path_hashes, file->path_hash);
    if (!list->newer_source && (!modified || modified > list->built))
        list->out_of_memory |= !(list->newer_source = strdup(file->local_path));
    return false;
}

static pt_error *list_sources(void *context, size_t item, unsigned worker) {
    (void)worker;
    const survey *self = context;
    const pt_binary *binary = &self->pairing->binaries.items[item].binary;
    source_list *list = &self->sources[item];
    *list = (source_list){.options = self->options, .built = binary->modified};
    pt_coverage_options options = *self->options;
    options.context = list;
    options.keep_file = note_source;
    PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping =
        pt_mapping_new(&(pt_mapping_options){.threads = 1, .skip_names = true, .only_files = true});
    PT_TRY_ALLOC(mapping);
    PT_TRY(pt_mapping_add(
        mapping, &(pt_mapping_input){.path = binary->path, .architecture = binary->architecture},
        1));
    PT_TRY(pt_mapping_list_files(mapping, &options));
    return list->out_of_memory ? pt_error_no_memory() : NULL;
}

static int compare_newest_first(const void *a, const void *b) {
    const source_list *first = *(const source_list *const *)a;
    const source_list *second = *(const source_list *const *)b;
    return PT_COMPARE(second->built, first->built);
}

static pt_error *index_sources_that_ran(survey *self) {
    PT_SCOPED(pt_vector_release) PT_VECTOR(const source_list *) ran = {0};
    for (size_t i = 0; i < self->pairing->binaries.count; i++)
        if (self->pairing->binaries.items[i].groups.count)
            PT_TRY_ALLOC(PT_PUSH(&ran, &self->sources[i]));
    PT_SORT(&ran, compare_newest_first);
    for (size_t i = 0; i < ran.count; i++) {
        const source_list *list = ran.items[i];
        for (size_t j = 0; j < list->path_hashes.count; j++) {
            uint64_t key = list->path_hashes.items[j];
            uint32_t newer;
            if (!pt_map_get(&self->newest_user, key, &newer))
                PT_TRY_ALLOC(pt_map_add(&self->newest_user, key, (size_t)(list - self->sources)));
        }
    }
    return NULL;
}

/* Whether binaries that ran have all of the sources; with `only_current`, binaries up to date. */
static bool is_replaced(const survey *self, const source_list *list, bool only_current) {
    for (size_t i = 0; i < list->path_hashes.count; i++) {
        uint32_t user;
        if (!pt_map_get(&self->newest_user, list->path_hashes.items[i], &user) ||
            (only_current && self->sources[user].newer_source))
            return false;
    }
    return list->path_hashes.count > 0;
}

static pt_error *judge(survey *self) {
    pt_pairing *pairing = self->pairing;
    bool times_hold = true;
    for (size_t i = 0; i < pairing->binaries.count; i++) {
        pt_paired_binary *paired = &pairing->binaries.items[i];
        if (paired->groups.count && self->sources[i].newer_source) {
            paired->is_stale = is_replaced(self, &self->sources[i], true);
            times_hold &= paired->is_stale;
        }
    }
    for (size_t i = 0; i < pairing->binaries.count; i++) {
        pt_paired_binary *paired = &pairing->binaries.items[i];
        const source_list *list = &self->sources[i];
        bool is_outdated = list->newer_source && (times_hold || paired->is_stale);
        if (!paired->groups.count)
            paired->is_stale = is_outdated || is_replaced(self, list, false);
        if (paired->is_stale && is_outdated)
            PT_TRY_ALLOC(paired->newer_source =
                             pt_arena_string(&pairing->arena, pt_string_of(list->newer_source)));
    }
    return NULL;
}

static void free_survey(survey *self) {
    for (size_t i = 0; self->sources && i < self->pairing->binaries.count; i++) {
        PT_VECTOR_FREE(&self->sources[i].path_hashes);
        free(self->sources[i].newer_source);
    }
    free(self->sources);
    pt_map_free(&self->newest_user);
}

pt_error *pt_find_stale_binaries(pt_pairing *pairing, const pt_coverage_options *options) {
    size_t count = pairing->binaries.count;
    if (count < 2)
        return NULL;
    PT_SCOPED(free_survey) survey self = {.pairing = pairing, .options = options};
    PT_TRY_ALLOC(self.sources = calloc(count, sizeof *self.sources));
    PT_TRY(pt_parallel_for(options->threads, count, list_sources, &self));
    PT_TRY(index_sources_that_ran(&self));
    return judge(&self);
}
