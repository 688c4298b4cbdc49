#include "coverage/impact/survey.h"

#include "base/hash.h"
#include "base/sort.h"
#include "os/parallel.h"

typedef struct {
    PT_CACHE_LINE_GAP;
    pt_survey part;     /* only its results */
    pt_map by_contents; /* leads to those */
    pt_map by_address;  /* likewise, within one file */
    pt_site_list list;
} surveyor;

typedef struct {
    const pt_survey *survey;
    surveyor *workers;
    pt_keyed *order; /* of the files, largest first */
} survey_job;

void pt_survey_free(pt_survey *survey) {
    PT_VECTOR_FREE(&survey->sets);
    pt_arena_free(&survey->arena);
}

static pt_error *find_or_add(surveyor *self, pt_test_set tests, uint32_t *place) {
    size_t size = tests.count * sizeof *tests.ids;
    uint64_t key = size ? pt_hash(tests.ids, size) : 0;
    if (pt_map_get(&self->by_contents, key, place))
        return NULL;
    *place = (uint32_t)self->part.sets.count;
    PT_TRY_ALLOC((!size || (tests.ids = pt_arena_copy(&self->part.arena, tests.ids, size))) &&
                 PT_PUSH(&self->part.sets, (pt_gathered_set){.tests = tests}) &&
                 pt_map_add(&self->by_contents, key, *place));
    return NULL;
}

static pt_error *survey_file(void *context, size_t item, unsigned worker) {
    const survey_job *job = context;
    const pt_survey *survey = job->survey;
    surveyor *self = &job->workers[worker];
    const pt_tested_file *file = &survey->index->files.items[job->order[item].value];
    if (survey->wants_file && !survey->wants_file(survey->context, file->path))
        return NULL;
    PT_TRY(pt_unpack_sites_with(survey->index, file, survey->name_part, &self->list));
    PT_TRY(survey->sift ? survey->sift(survey->context, &self->list.sites) : NULL);
    pt_map_clear(&self->by_address);
    const pt_test_site *last = NULL;
    uint32_t place = 0;
    for (size_t i = 0; i < self->list.sites.count; i++) {
        const pt_test_site *site = &self->list.sites.items[i];
        if (!survey->sift && !site->counts)
            continue;
        if ((!last || last->tests.ids != site->tests.ids) &&
            !pt_map_get(&self->by_address, (uintptr_t)site->tests.ids, &place)) {
            PT_TRY(find_or_add(self, site->tests, &place));
            PT_TRY_ALLOC(pt_map_add(&self->by_address, (uintptr_t)site->tests.ids, place));
        }
        self->part.sets.items[place].site_count++;
        last = site;
    }
    return NULL;
}

static pt_error *gather(const survey_job *job, unsigned threads) {
    const pt_test_index *index = job->survey->index;
    for (size_t i = 0; i < index->files.count; i++)
        job->order[i] = (pt_keyed){UINT32_MAX - index->files.items[i].packed_sites.size, i};
    PT_TRY_ALLOC(pt_sort_keyed(job->order, index->files.count));
    PT_TRY(pt_parallel_for(threads, index->files.count, survey_file, (void *)job));
    for (const surveyor *other = job->workers + 1; other < job->workers + threads; other++) {
        for (size_t i = 0; i < other->part.sets.count; i++) {
            uint32_t place = 0;
            PT_TRY(find_or_add(job->workers, other->part.sets.items[i].tests, &place));
            job->workers->part.sets.items[place].site_count += other->part.sets.items[i].site_count;
        }
    }
    return NULL;
}

pt_error *pt_run_survey(pt_survey *survey) {
    unsigned threads = pt_thread_count(0, survey->index->files.count);
    PT_SCOPED(pt_free_pointer) pt_keyed *order =
        calloc(survey->index->files.count + 1, sizeof *order);
    PT_SCOPED(pt_free_pointer) surveyor *workers = pt_new_workers(threads, sizeof *workers);
    PT_TRY_ALLOC(order && workers);
    pt_error *error = gather(&(survey_job){survey, workers, order}, threads);
    survey->sets = workers->part.sets;
    survey->arena = workers->part.arena;
    workers->part = (pt_survey){0};
    for (surveyor *each = workers; each < workers + threads; each++) {
        pt_survey_free(&each->part);
        pt_map_free(&each->by_contents);
        pt_map_free(&each->by_address);
        pt_site_list_free(&each->list);
    }
    return error;
}
