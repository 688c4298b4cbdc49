#include "profile/merge/job.h"

#include "os/parallel.h"
#include "profile/combine.h"

void pt_merge_outcome_free(pt_merge_outcome *outcome) {
    for (size_t i = 0; i < outcome->skipped.count; i++)
        pt_error_free(outcome->skipped.items[i].error);
    PT_VECTOR_FREE(&outcome->skipped);
    pt_conflicts_free(&outcome->conflicts);
    *outcome = (pt_merge_outcome){0};
}

static int compare_first_inputs(const void *a, const void *b) {
    return PT_COMPARE(((const pt_first_of_kind *)a)->input, ((const pt_first_of_kind *)b)->input);
}

/* Skipping one kind would let the order of inputs decide the result, so this always fails. */
static pt_error *mixed_kinds_error(pt_merge_job *job) {
    PT_SORT(&job->kinds, compare_first_inputs);
    const pt_first_of_kind *kinds = job->kinds.items;

    return pt_error_in_file(
        pt_check_kinds_mix(kinds[1].variant, kinds[0].variant, job->inputs[kinds[0].input].path),
        job->inputs[kinds[1].input].path);
}

/* Takes `reason` over. */
static pt_error *note_skipped(pt_merge_outcome *outcome, size_t input, pt_error *reason) {
    if (PT_PUSH(&outcome->skipped, (pt_skipped_input){input, reason}))
        return NULL;
    pt_error_free(reason);
    return pt_error_no_memory();
}

static void tell_progress(const pt_merge_job *job) {
    const pt_messenger *messenger = job->options->messenger;
    if (messenger && messenger->progress)
        messenger->progress(messenger->context, job->done, job->input_count);
}

/*
 * Neighbours in the list tend to come from one binary. Threads that took them in order would wait
 * for each other at every new binary, so the list is cut into one stretch for each thread, and the
 * loop's items go round the stretches. The result may be past the last input.
 */
static size_t input_of(const pt_merge_job *job, size_t item) {
    return item % job->worker_count * job->stretch_length + item / job->worker_count;
}

/* The first input that is known to fail the merge. Those after it need not be read. */
static size_t first_culprit(const pt_merge_job *job) {
    size_t lowest = SIZE_MAX, second = SIZE_MAX;
    for (size_t i = 0; i < job->kinds.count; i++) {
        size_t input = job->kinds.items[i].input;
        second = PT_MIN(second, PT_MAX(lowest, input));
        lowest = PT_MIN(lowest, input);
    }
    return PT_MIN(second, job->first_failure);
}

/* Keeps its failure in the job, so that the inputs before it are still read, and may fail first. */
static pt_error *merge_task(void *context, size_t item, unsigned worker) {
    pt_merge_job *job = context;
    size_t input = input_of(job, item);
    if (input >= job->end)
        return NULL;
    pt_error *error = pt_error_in_file(pt_merge_one_input(job, &job->workers[worker], input),
                                       job->inputs[input].path);

    pt_mutex_lock(&job->lock);
    if (error && error->code != PT_ERROR_NO_MEMORY && job->options->skip_bad_inputs)
        error = note_skipped(job->outcome, input, error);
    bool is_out_of_memory = error && error->code == PT_ERROR_NO_MEMORY;
    if (error && !is_out_of_memory && input < job->first_failure) {
        pt_error *later = job->failure;
        job->failure = error;
        job->first_failure = input;
        error = later;
    }
    job->end = PT_MIN(job->input_count, first_culprit(job));
    job->done++;
    tell_progress(job);
    pt_mutex_unlock(&job->lock);
    if (is_out_of_memory)
        return error;
    pt_error_free(error);
    return NULL;
}

static pt_error *run_workers(pt_merge_job *job) {
    tell_progress(job);
    size_t item_count = job->stretch_length * job->worker_count;
    PT_TRY(pt_parallel_for(job->worker_count, item_count, merge_task, job));
    if (first_culprit(job) < job->first_failure)
        return mixed_kinds_error(job);
    pt_error *failure = job->failure;
    job->failure = NULL;
    return failure;
}

static void free_buffers(pt_merge_worker *worker) {
    pt_arena_free(&worker->contents);
    pt_arena_free(&worker->scratch);
    pt_profile_free(&worker->decoded);
}

static int compare_skipped(const void *a, const void *b) {
    return PT_COMPARE(((const pt_skipped_input *)a)->input, ((const pt_skipped_input *)b)->input);
}

/* Groups that start in one file, such as a program and its libraries, are ordered by id. */
static int compare_groups(const void *left, const void *right) {
    const pt_profile_group *a = left;
    const pt_profile_group *b = right;
    if (a->first_input != b->first_input)
        return PT_COMPARE(a->first_input, b->first_input);
    return PT_COMPARE(pt_binary_key(&a->profile, 0), pt_binary_key(&b->profile, 0));
}

/* Brings every accumulator and every worker's sums together in the first worker's. */
static pt_error *gather(pt_merge_job *job, unsigned threads) {
    pt_merge_worker *first = &job->workers[0];
    for (unsigned i = 0; i < threads; i++)
        free_buffers(&job->workers[i]);
    for (unsigned i = 1; i < threads; i++)
        PT_TRY(pt_group_set_absorb(&first->sums, &job->workers[i].sums));
    while (job->accumulators.entries.count)
        PT_TRY(pt_drain_accumulator(
            job, first, job->accumulators.entries.items[--job->accumulators.entries.count], true));

    pt_profile_groups *groups = &first->sums.groups;
    for (size_t i = 0; i < groups->count && !job->options->leave_unsettled; i++)
        PT_TRY(pt_profile_settle(&groups->items[i].profile, &job->outcome->conflicts));
    PT_SORT(groups, compare_groups);
    return groups->count ? pt_trace_sample_store(&job->traces, &groups->items[0].profile) : NULL;
}

/* Correlators need not be thread-safe. */
static pt_error *correlate_in_turn(void *context, const pt_correlation_request *request,
                                   pt_correlation *found) {
    pt_merge_job *job = context;
    pt_mutex_lock(&job->correlator_lock);
    const pt_correlator *correlator = job->options->correlator;
    pt_error *error = correlator->find(correlator->context, request, found);
    pt_mutex_unlock(&job->correlator_lock);
    return error;
}

static pt_error *run_merge(const pt_merge_input *inputs, size_t input_count,
                           const pt_merge_options *options, bool by_binary,
                           pt_profile_groups *groups, pt_merge_outcome *outcome) {
    static const pt_trace_limits default_limits = {PT_DEFAULT_TRACE_LENGTH, PT_DEFAULT_TRACE_COUNT};
    unsigned threads = pt_thread_count(options->threads, input_count);
    pt_merge_job job = {
        .inputs = inputs,
        .input_count = input_count,
        .options = options,
        .by_binary = by_binary,
        .worker_count = threads,
        .stretch_length = (input_count + threads - 1) / threads,
        .end = input_count,
        .workers = calloc(threads, sizeof(pt_merge_worker)),
        .accumulators = {PT_MUTEX_INITIALIZER, PT_WAKEUP_INITIALIZER, .threads = options->threads},
        .correlator_lock = PT_MUTEX_INITIALIZER,
        .lock = PT_MUTEX_INITIALIZER,
        .outcome = outcome,
        .traces.limits = options->trace_limits ? *options->trace_limits : default_limits,
        .traces.seed = options->trace_seed,
        .first_failure = SIZE_MAX,
    };
    PT_TRY_ALLOC(job.workers);
    pt_correlator correlator = {correlate_in_turn, &job};
    job.accumulators.correlator = options->correlator ? &correlator : NULL;

    pt_error *error = run_workers(&job);
    PT_SORT(&outcome->skipped, compare_skipped);
    if (!error && !(error = gather(&job, threads))) {
        *groups = job.workers[0].sums.groups;
        job.workers[0].sums.groups = (pt_profile_groups){0};
    }

    for (unsigned i = 0; i < threads; i++) {
        free_buffers(&job.workers[i]);
        pt_group_set_free(&job.workers[i].sums);
    }
    free(job.workers);
    pt_error_free(job.failure);
    pt_accumulator_cache_free(&job.accumulators);
    pt_trace_sample_free(&job.traces);
    PT_VECTOR_FREE(&job.kinds);
    return error;
}

pt_error *pt_merge(const pt_merge_input *inputs, size_t input_count,
                   const pt_merge_options *options, pt_profile *merged, pt_merge_outcome *outcome) {
    PT_SCOPED(pt_vector_release) pt_profile_groups groups = {0};
    PT_TRY(run_merge(inputs, input_count, options, false, &groups, outcome));
    if (groups.count)
        *merged = groups.items[0].profile;
    return NULL;
}

pt_error *pt_merge_by_binary(const pt_merge_input *inputs, size_t input_count,
                             const pt_merge_options *options, pt_profile_groups *groups,
                             pt_merge_outcome *outcome) {
    return run_merge(inputs, input_count, options, true, groups, outcome);
}
