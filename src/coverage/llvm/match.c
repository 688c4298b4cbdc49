/* Makes a candidate of each function of the binaries, and looks it up in their profiles. */
#include "base/hash.h"
#include "coverage/llvm/evaluation.h"
#include "os/parallel.h"

enum { LOOKUPS_PER_TASK = 128, TASKS_PER_THREAD = 16 };

/* A record's last look-up. Binaries tend to share both their libraries and their profile. */
typedef struct {
    const pt_profile *profile;
    const pt_function *counts;
    uint32_t candidate_plus_one;
    bool has_name; /* the profile has the name, with whatever hash */
} lookup;

typedef struct {
    pt_evaluation *evaluation;
    const pt_function_record *records;
    lookup *lookups;                        /* by record */
    const pt_profile *profile;              /* of the current binary */
    PT_VECTOR(uint32_t) functions, pending; /* the current image's records, and those to look up */
    PT_VECTOR(pt_match *) later_matches;    /* all but the first of each candidate */
    pt_map match_index;
} matcher;

static void free_matcher(matcher *self) {
    free(self->lookups);
    PT_VECTOR_FREE(&self->functions);
    PT_VECTOR_FREE(&self->pending);
    PT_VECTOR_FREE(&self->later_matches);
    pt_map_free(&self->match_index);
}

static pt_error *add_candidate(matcher *self, uint32_t index, const char *image_name) {
    pt_evaluation *evaluation = self->evaluation;
    const pt_function_record *record = &self->records[index];
    uint32_t place = (uint32_t)evaluation->candidate_count++;
    pt_candidate *candidate = &evaluation->candidates[place];
    *candidate = (pt_candidate){.record = record,
                                .file = evaluation->files[record->file],
                                .image_name = image_name,
                                .order = place};
    self->lookups[index].candidate_plus_one = place + 1;
    PT_TRY_ALLOC(!record->has_namesake || PT_PUSH(&evaluation->namesakes, candidate));
    return NULL;
}

static pt_error *list_functions(matcher *self, const pt_mapped_image *image) {
    self->functions.count = self->pending.count = 0;
    for (const pt_record_run *run = image->runs; run < image->runs + image->run_count; run++) {
        size_t most = self->functions.count + run->count;
        PT_TRY_ALLOC(PT_RESERVE(&self->functions, most) && PT_RESERVE(&self->pending, most));
        for (uint32_t i = run->first; i < run->first + run->count; i++) {
            if (!self->lookups[i].candidate_plus_one)
                PT_TRY(add_candidate(self, i, image->name));
            self->functions.items[self->functions.count++] = i;
            if (self->profile && self->lookups[i].profile != self->profile)
                self->pending.items[self->pending.count++] = i;
        }
    }
    return NULL;
}

/* A look-up takes three steps through memory. Taking each for many names lets the waits overlap. */
static pt_error *look_up_task(void *context, size_t item, unsigned worker) {
    (void)worker;
    const matcher *self = context;
    const pt_profile *profile = self->profile;
    const uint32_t *indexes = self->pending.items + item * LOOKUPS_PER_TASK;
    size_t count = PT_MIN(self->pending.count - item * LOOKUPS_PER_TASK, (size_t)LOOKUPS_PER_TASK);
    for (size_t i = 0; i < count; i++)
        pt_profile_prefetch(profile, self->records[indexes[i]].name_md5);
    for (size_t i = 0; i < count; i++)
        pt_prefetch(pt_profile_symbol(profile, self->records[indexes[i]].name_md5));
    const pt_function *named[LOOKUPS_PER_TASK];
    for (size_t i = 0; i < count; i++) {
        named[i] = pt_profile_first_named(profile, self->records[indexes[i]].name_md5);
        if (named[i]) {
            pt_prefetch(&named[i]->hash);
            pt_prefetch(&named[i]->next_of_name);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const pt_function_record *record = &self->records[indexes[i]];
        lookup *result = &self->lookups[indexes[i]];
        result->profile = profile;
        result->has_name = named[i];
        bool is_only_one = named[i] && named[i]->hash == record->hash && !named[i]->next_of_name;
        result->counts = !named[i] || is_only_one
                             ? named[i]
                             : pt_profile_match(profile, record->name_md5, record->hash);
    }
    return NULL;
}

/* Only ELF programs always put their build id in the profile, so only theirs can be missed. */
static pt_run_evidence evidence_of(const pt_mapped_image *image, const pt_profile *profile) {
    if (!image->build_id.size || !profile->binary_ids.count)
        return PT_MAY_HAVE_RUN;
    for (size_t i = 0; i < profile->binary_ids.count; i++)
        if (pt_bytes_equal(profile->binary_ids.items[i], image->build_id))
            return PT_RAN;
    return image->always_states_id ? PT_NEVER_RAN : PT_MAY_HAVE_RUN;
}

/*
 * Counts the image's matches and mismatches. A binary whose id is not in the profile may be a
 * rebuild, or share libraries with one that ran, so its counts stand. But having a `main` is
 * nothing in common: if that is its only match, the result is false and the profile is not about
 * this image.
 */
static bool weigh_matches(const matcher *self, pt_run_evidence evidence,
                          pt_profiled_binary *binary) {
    size_t matched = 0, mismatched = 0;
    uint32_t last_match = 0;
    for (size_t i = 0; i < self->functions.count; i++) {
        uint32_t index = self->functions.items[i];
        const lookup *found = &self->lookups[index];
        matched += found->counts != NULL;
        mismatched += found->has_name && !found->counts && !self->records[index].is_placeholder;
        last_match = found->counts ? index : last_match;
    }
    if (evidence == PT_NEVER_RAN && matched == 1 && !mismatched &&
        self->records[last_match].name_md5 == pt_md5(pt_string_of("main")))
        return false;
    binary->matched_count += matched;
    binary->mismatched_count += mismatched;
    return true;
}

/*
 * A candidate has one match for each profile, with the best evidence of the binaries that share it.
 */
static pt_error *add_match(matcher *self, pt_match wanted) {
    pt_candidate *candidate = wanted.candidate;
    pt_match *match = candidate->matches;
    uint64_t key = pt_hash_pair((uintptr_t)wanted.profile, (uintptr_t)candidate);
    uint32_t index;
    if (match && match->profile != wanted.profile)
        match =
            pt_map_get(&self->match_index, key, &index) ? self->later_matches.items[index] : NULL;
    if (match) {
        match->evidence = PT_MAX(match->evidence, wanted.evidence);
        return NULL;
    }
    PT_TRY_ALLOC(match = pt_arena_alloc(&self->evaluation->arena, sizeof *match));
    *match = wanted;
    if (!candidate->matches) {
        candidate->matches = match;
        return NULL;
    }
    match->next = candidate->matches->next;
    candidate->matches->next = match;
    PT_TRY_ALLOC(PT_PUSH(&self->later_matches, match) &&
                 pt_map_add(&self->match_index, key, self->later_matches.count - 1));
    return NULL;
}

static pt_error *match_image(matcher *self, const pt_mapped_image *image,
                             pt_profiled_binary *binary) {
    pt_evaluation *evaluation = self->evaluation;
    const pt_profile *profile = self->profile = binary->profile;
    PT_TRY(list_functions(self, image));
    size_t task_count = (self->pending.count + LOOKUPS_PER_TASK - 1) / LOOKUPS_PER_TASK;
    unsigned threads =
        pt_thread_count(evaluation->options->model.threads, task_count / TASKS_PER_THREAD);
    PT_TRY(pt_parallel_for(threads, task_count, look_up_task, self));

    pt_run_evidence evidence = profile ? evidence_of(image, profile) : PT_NEVER_RAN;
    bool takes_counts = profile && weigh_matches(self, evidence, binary);
    for (size_t i = 0; i < self->functions.count; i++) {
        const lookup *found = &self->lookups[self->functions.items[i]];
        pt_candidate *candidate = &evaluation->candidates[found->candidate_plus_one - 1];
        bool is_mismatched = profile && found->has_name && !found->counts;
        candidate->fits |= !is_mismatched;
        if (is_mismatched || (takes_counts && found->counts))
            PT_TRY(add_match(self, (pt_match){.profile = profile,
                                              .counts = found->counts,
                                              .image_name = image->name,
                                              .candidate = candidate,
                                              .evidence = evidence}));
    }
    return NULL;
}

pt_error *pt_match_functions(pt_evaluation *evaluation, pt_profiled_binary *binaries,
                             size_t binary_count) {
    const pt_coverage_mapping *mapping = evaluation->mapping;
    size_t count = mapping->records.count;
    PT_SCOPED(free_matcher) matcher self = {.evaluation = evaluation,
                                            .records = mapping->records.items};
    PT_TRY_ALLOC(self.lookups = calloc(count + 1, sizeof *self.lookups));
    PT_TRY_ALLOC(evaluation->candidates =
                     pt_arena_alloc(&evaluation->arena, count * sizeof(pt_candidate)));
    for (pt_profiled_binary *binary = binaries; binary != binaries + binary_count; binary++) {
        binary->matched_count = binary->mismatched_count = 0;
        for (const pt_mapped_image *image = mapping->binaries.items[binary->binary].images; image;
             image = image->next)
            PT_TRY(match_image(&self, image, binary));
    }
    return NULL;
}
