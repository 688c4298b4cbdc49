#include "profile/merge/job.h"

#include "profile/combine.h"
#include "profile/input/read.h"
#include "profile/raw/accumulator.h"

#include <errno.h>

/* One part of a raw file, decoded and waiting for the rest of the file to prove sound. */
typedef struct {
    pt_cached_accumulator *entry;
    pt_raw_counts counts;
} pending_part;

typedef PT_VECTOR(pending_part) pending_parts;

static pt_profile *sum_for(const pt_merge_job *job, pt_merge_worker *worker,
                           const pt_profile *addend, size_t first_input, size_t input_count) {
    uint64_t key = job->by_binary ? pt_binary_key(addend, first_input) : 0;
    return pt_group_sum(&worker->sums, key, first_input, input_count);
}

/* Lets a conflict name its input. Functions that have overflowed already get `overflowing`. */
static void label_functions(pt_profile *profile, size_t input, size_t overflowing) {
    for (size_t i = 0; i < profile->functions.count; i++) {
        pt_function *function = &profile->functions.items[i];
        function->input = (uint32_t)(function->conflicts ? overflowing : input) + 1;
    }
}

pt_error *pt_drain_accumulator(const pt_merge_job *job, pt_merge_worker *worker,
                               pt_cached_accumulator *entry, bool is_last_round) {
    pt_error *error = NULL;
    if (entry->accumulator.additions && !(error = pt_accumulator_finish(&entry->accumulator))) {
        label_functions(&entry->profile, entry->first_input,
                        entry->accumulator.overflowed ? entry->overflowing_input
                                                      : entry->first_input);
        pt_profile *sum =
            sum_for(job, worker, &entry->profile, entry->first_input, entry->input_count);
        error = sum ? (is_last_round ? pt_profile_adopt : pt_profile_absorb)(sum, &entry->profile)
                    : pt_error_no_memory();
    }
    pt_cached_accumulator_free(entry);
    return error;
}

static pt_error *drain_old_accumulators(pt_merge_job *job, pt_merge_worker *worker) {
    const pt_profile_groups *groups = &worker->sums.groups;
    /* Accumulators may take as much memory again as the sum that they are drained into. */
    size_t spare_bytes = groups->count ? pt_profile_memory(&groups->items[0].profile) : 0;
    for (pt_cached_accumulator *entry;
         (entry = pt_accumulator_cache_evict(&job->accumulators, spare_bytes));)
        PT_TRY(pt_drain_accumulator(job, worker, entry, false));
    return NULL;
}

/* Returns false in `mixes` if the merge has now seen kinds that cannot be added. */
static pt_error *note_kind(pt_merge_job *job, uint64_t variant, size_t input, bool *mixes) {
    size_t i = 0;
    while (i < job->kinds.count && job->kinds.items[i].variant != (variant & PT_KIND_FLAGS))
        i++;
    PT_TRY_ALLOC(i < job->kinds.count ||
                 PT_PUSH(&job->kinds, (pt_first_of_kind){variant & PT_KIND_FLAGS, input}));
    job->kinds.items[i].input = PT_MIN(job->kinds.items[i].input, input);
    *mixes = job->kinds.count == 1;
    return NULL;
}

/* Takes the traces of a sound input, and decides whether its counts may be added. */
static pt_error *admit(pt_merge_job *job, pt_profile *profile, size_t input, bool *admitted) {
    *admitted = true;
    pt_mutex_lock(&job->lock);
    pt_error *error = pt_trace_sample_add(&job->traces, profile);
    if (!error && profile->kind_is_known && !job->by_binary)
        error = note_kind(job, profile->variant, input, admitted);
    pt_mutex_unlock(&job->lock);
    return error;
}

/* Leaves the file's kind and its trace in `worker->decoded`. */
static pt_error *decode_parts(pt_merge_job *job, pt_merge_worker *worker, pt_bytes bytes,
                              uint64_t weight, pending_parts *pending) {
    pt_profile *file_wide = &worker->decoded;
    PT_SCOPED(pt_vector_release) pt_timestamps timestamps = {0};
    for (pt_cursor file = pt_cursor_on(bytes, false); pt_find_raw_part(&file);) {
        pt_raw_part part;
        PT_TRY(pt_read_raw_part(&file, &part));
        if (part.record_count == 0 && part.counter_count == 0 && job->by_binary)
            continue;
        if (!job->by_binary)
            PT_TRY(pt_set_raw_kind(file_wide, &part));

        PT_TRY_ALLOC(PT_RESERVE(pending, pending->count + 1));
        pending_part *next = &pending->items[pending->count];
        PT_TRY(pt_accumulator_cache_acquire(&job->accumulators, &part, &next->entry));
        pending->count++;
        PT_TRY(pt_decode_counts(&next->entry->accumulator, &part, &file, &worker->scratch,
                                &next->counts, &timestamps));
        if (!job->options->accept_huge_counters &&
            pt_has_implausible_count(&next->counts, part.counter_count))
            return pt_error_new(PT_ERROR_MALFORMED,
                                "a counter is above 2^56, which suggests that the file is damaged");
    }
    return pt_add_timestamp_trace(&timestamps, weight, file_wide);
}

static pt_error *add_parts(pt_merge_job *job, pt_merge_worker *worker, const pending_parts *pending,
                           size_t input) {
    bool admitted;
    PT_TRY(admit(job, &worker->decoded, input, &admitted));
    for (size_t i = 0; admitted && i < pending->count; i++) {
        pt_cached_accumulator *entry = pending->items[i].entry;
        size_t earlier = i;
        while (earlier > 0 && pending->items[earlier - 1].entry != entry)
            earlier--;

        pt_mutex_lock(&entry->lock);
        entry->first_input = PT_MIN(entry->first_input, input);
        entry->input_count += earlier == 0;
        if (!entry->accumulator.overflowed)
            entry->overflowing_input = input;
        pt_error *error = pt_accumulator_add(&entry->accumulator, &pending->items[i].counts,
                                             job->inputs[input].weight);
        pt_mutex_unlock(&entry->lock);
        PT_TRY(error);
    }
    return NULL;
}

static pt_error *add_raw(pt_merge_job *job, pt_merge_worker *worker, pt_bytes bytes, size_t input) {
    PT_SCOPED(pt_vector_release) pending_parts pending = {0};
    pt_arena_reset(&worker->scratch);
    pt_error *error = decode_parts(job, worker, bytes, job->inputs[input].weight, &pending);
    if (!error)
        error = add_parts(job, worker, &pending, input);
    for (size_t i = 0; i < pending.count; i++)
        pt_accumulator_cache_release(&job->accumulators, pending.items[i].entry);

    pt_error *draining_error = drain_old_accumulators(job, worker);
    if (draining_error)
        pt_error_free(error);
    return draining_error ? draining_error : error;
}

static void free_shortcut(pt_shortcut *shortcut) { PT_VECTOR_FREE(&shortcut->additions); }

static pt_error *add_other(pt_merge_job *job, pt_merge_worker *worker, pt_bytes bytes,
                           size_t input) {
    pt_profile *profile = &worker->decoded;
    const pt_profile_groups *sums = &worker->sums.groups;
    PT_SCOPED(free_shortcut) pt_shortcut shortcut = {
        .sum = sums->count && !job->by_binary ? &sums->items[0].profile : NULL};
    PT_TRY(pt_decode_profile(bytes, NULL, shortcut.sum ? &shortcut : NULL, profile));
    bool admitted;
    PT_TRY(admit(job, profile, input, &admitted));
    if (!admitted)
        return NULL;
    pt_profile *sum = sum_for(job, worker, profile, input, 1);
    PT_TRY_ALLOC(sum);
    label_functions(profile, input, input);
    uint64_t weight = job->inputs[input].weight;
    for (size_t i = 0; i < shortcut.additions.count; i++)
        pt_function_add_stored(shortcut.additions.items[i].function,
                               shortcut.additions.items[i].counters, weight, (uint32_t)input + 1);
    if (weight > 1 || sum->functions.count || job->by_binary)
        return pt_profile_add(sum, profile, weight);
    /* The first input need not be copied, but its names point into the file's contents. */
    pt_arena_adopt(&profile->arena, &worker->contents);
    return pt_profile_absorb(sum, profile);
}

static void note_empty(pt_merge_job *job, size_t input) {
    pt_mutex_lock(&job->lock);
    pt_merge_outcome *outcome = job->outcome;
    outcome->first_empty = outcome->empty_count++ ? PT_MIN(outcome->first_empty, input) : input;
    pt_mutex_unlock(&job->lock);
}

static void note_vanished(pt_merge_job *job) {
    pt_mutex_lock(&job->lock);
    job->outcome->vanished_count++;
    pt_mutex_unlock(&job->lock);
}

pt_error *pt_merge_one_input(pt_merge_job *job, pt_merge_worker *worker, size_t input) {
    pt_profile_reset(&worker->decoded);
    pt_arena_reset(&worker->contents);
    pt_bytes bytes = {0};
    unsigned threads = job->input_count == 1 ? job->options->threads : 1;
    const pt_merge_input *file = &job->inputs[input];
    pt_error *error =
        pt_load_profile_bytes(file->path, file->memory, threads, &worker->contents, &bytes);
    if (error && error->error_number == ENOENT && file->may_vanish) {
        pt_error_free(error);
        note_vanished(job);
        return NULL;
    }
    PT_TRY(error);
    switch (pt_profile_file_kind(bytes)) {
    case PT_FILE_EMPTY:
        note_empty(job, input);
        return NULL;
    case PT_FILE_RAW:
        return add_raw(job, worker, bytes, input);
    default:
        return add_other(job, worker, bytes, input);
    }
}
