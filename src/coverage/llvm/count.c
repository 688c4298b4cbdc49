/* Turns each candidate that is shown into a function of the model. */
#include "coverage/llvm/counters.h"
#include "coverage/llvm/decode.h"
#include "coverage/llvm/evaluation.h"
#include "coverage/llvm/repairs.h"
#include "coverage/totals.h"
#include "os/parallel.h"

#include <inttypes.h>
#include <stdio.h>

enum { FUNCTIONS_PER_TASK = 64 };

typedef struct {
    PT_CACHE_LINE_GAP;
    pt_decoder decoder;
    pt_evaluator evaluator;
    PT_VECTOR(uint64_t) counters; /* the sum of several profiles */
    PT_VECTOR(uint8_t) bitmap;
    pt_view view;
    pt_arena arena, part_arena;
} count_worker;

typedef struct {
    const pt_evaluation *evaluation;
    count_worker *workers;
    pt_coverage_function *functions; /* one per ordered candidate */
} count_job;

/* Adds `more` to `counts`, which moves into the worker's buffers. */
static pt_error *add_counts(count_worker *worker, pt_function_counts *counts,
                            const pt_function *more) {
    bool is_borrowed = counts->counters != worker->counters.items;
    PT_TRY_ALLOC(PT_RESERVE(&worker->counters, counts->counter_count + 1) &&
                 PT_RESERVE(&worker->bitmap, counts->bitmap.size + 1));
    for (size_t i = 0; i < counts->counter_count; i++)
        worker->counters.items[i] =
            pt_saturating_add(is_borrowed ? counts->counters[i] : worker->counters.items[i],
                              i < more->counter_count ? more->counters[i] : 0);
    for (size_t i = 0; i < counts->bitmap.size; i++)
        worker->bitmap.items[i] = (is_borrowed ? counts->bitmap.data[i] : worker->bitmap.items[i]) |
                                  (i < more->bitmap_size ? more->bitmap[i] : 0);
    counts->counters = worker->counters.items;
    counts->bitmap.data = worker->bitmap.items;
    return NULL;
}

static pt_error *gather_counts(const pt_candidate *candidate, count_worker *worker,
                               pt_function_counts *counts) {
    *counts = (pt_function_counts){0};
    for (const pt_match *match = candidate->matches; match; match = match->next) {
        const pt_function *found = match->counts;
        if (!found || match->withdrawn || pt_function_is_pseudo(found))
            continue;
        if (counts->counters)
            PT_TRY(add_counts(worker, counts, found));
        else
            *counts = (pt_function_counts){.counters = found->counters,
                                           .counter_count = found->counter_count,
                                           .bitmap = {found->bitmap, found->bitmap_size}};
    }
    return NULL;
}

static pt_error *set_name(const pt_candidate *candidate, bool may_borrow, pt_arena *arena) {
    char unknown[32];
    pt_string name = pt_candidate_name(candidate);
    if (name.size == 0) {
        snprintf(unknown, sizeof unknown, "unnamed_%016" PRIx64, candidate->record->name_md5);
        name = pt_string_of(unknown);
    }
    if (name.data == unknown || (!may_borrow && !candidate->name.size))
        PT_TRY_ALLOC(name.data = pt_arena_copy(arena, name.data, name.size));
    /* A local function's name starts with its file, which is not repeated when it is the path. */
    size_t prefix = candidate->file->path_size;
    if (prefix && name.size > prefix && name.data[0] == candidate->file->path[0] &&
        memcmp(name.data, candidate->file->path, prefix) == 0)
        name = (pt_string){name.data + prefix + 1, name.size - prefix - 1};
    candidate->function->name = name;
    return NULL;
}

static pt_error *total_function(count_worker *worker, const pt_coverage_function *function,
                                bool like_llvm, pt_totals *totals) {
    worker->view.like_llvm = like_llvm;
    return pt_function_totals(&worker->view, function, totals);
}

/* llvm-cov takes each counter as it is, even a negative one, and leaves out the branches of stray
 * parts. */
static pt_error *find_llvm_totals(count_worker *worker, pt_candidate *candidate,
                                  pt_function_mapping mapping, pt_function_counts counts) {
    PT_TRY_ALLOC(candidate->llvm_totals = PT_ARENA_NEW(&worker->arena, pt_totals, 1));
    pt_coverage_function as_llvm = *candidate->function;
    if (mapping.has_stray_parts) {
        pt_part_mapping *parts = pt_arena_copy(&worker->arena, mapping.parts,
                                               (mapping.part_count + (size_t)1) * sizeof *parts);
        PT_TRY_ALLOC(parts);
        pt_unplace_stray_parts(&mapping, parts);
        mapping.parts = parts;
    }
    counts.like_llvm = true;
    if (mapping.has_stray_parts || worker->evaluator.is_corrected)
        PT_TRY(pt_evaluate_function(&worker->evaluator, &mapping, &counts, &as_llvm));
    return total_function(worker, &as_llvm, true, candidate->llvm_totals);
}

static pt_error *find_mapping(const pt_coverage_mapping *all, const pt_function_record *record,
                              bool with_expressions, pt_decoder *decoder,
                              pt_function_mapping *mapping) {
    if (!all->decoded)
        return pt_decode_function(decoder, record->encoded, record->table, with_expressions,
                                  mapping);
    *mapping = all->decoded[record - all->records.items];
    return NULL;
}

static pt_error *count_candidate(const pt_evaluation *evaluation, count_worker *worker,
                                 pt_candidate *candidate) {
    const pt_evaluation_options *options = evaluation->options;
    pt_coverage_function *function = candidate->function;
    *function = (pt_coverage_function){.shape_key = candidate->record->shape_key,
                                       .is_placeholder = candidate->record->is_placeholder,
                                       .counter_owner = function};
    if (!evaluation->mapping->options.skip_names)
        PT_TRY(set_name(candidate, options->borrow_names, &worker->arena));

    pt_function_counts counts;
    pt_function_mapping mapping;
    PT_TRY(gather_counts(candidate, worker, &counts));
    PT_TRY(find_mapping(evaluation->mapping, candidate->record,
                        options->finds_dead_code || pt_has_run(&counts), &worker->decoder,
                        &mapping));
    PT_TRY(pt_evaluate_function(&worker->evaluator, &mapping, &counts, function));
    if (worker->evaluator.lacks_counter) {
        candidate->is_short_of_counters = true;
        candidate->is_listed = candidate->is_in_llvm_totals = false;
        return NULL;
    }

    if (options->finds_dead_code)
        pt_find_dead_code(&mapping, function);
    if (candidate->is_in_llvm_totals)
        PT_TRY(find_llvm_totals(worker, candidate, mapping, counts));
    if (options->keep_function) {
        pt_totals totals;
        PT_TRY(total_function(worker, function, false, &totals));
        candidate->is_refused = !options->keep_function(options->model.context, function, &totals);
    }
    return NULL;
}

/* A profile is in another order, so each step towards its counters would wait for memory. */
static void prefetch_counts(pt_candidate *const *candidates, size_t count, bool with_names) {
    for (size_t i = 0; i < count; i++) {
        pt_prefetch(candidates[i]->record->encoded.data);
        const pt_function *counts = candidates[i]->matches ? candidates[i]->matches->counts : NULL;
        if (counts) {
            pt_prefetch(&counts->name);
            pt_prefetch(&counts->counter_count);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const pt_function *counts = candidates[i]->matches ? candidates[i]->matches->counts : NULL;
        if (counts)
            pt_prefetch(counts->counters);
        if (with_names)
            pt_prefetch(counts ? counts->name.data : candidates[i]->name.data);
    }
}

static pt_error *count_task(void *context, size_t item, unsigned worker) {
    const count_job *job = context;
    const pt_evaluation *evaluation = job->evaluation;
    size_t first = item * FUNCTIONS_PER_TASK;
    size_t end = PT_MIN(first + FUNCTIONS_PER_TASK, evaluation->ordered.count);
    prefetch_counts(evaluation->ordered.items + first, end - first,
                    !evaluation->mapping->options.skip_names);
    for (size_t i = first; i < end; i++) {
        pt_candidate *candidate = evaluation->ordered.items[i];
        candidate->function = &job->functions[i];
        pt_error *error = count_candidate(evaluation, &job->workers[worker], candidate);
        if (error)
            return pt_error_in_file(error, candidate->image_name);
    }
    return NULL;
}

pt_error *pt_count_candidates(pt_evaluation *evaluation) {
    pt_arena *arena = &evaluation->builder.coverage->arena;
    size_t task_count = (evaluation->ordered.count + FUNCTIONS_PER_TASK - 1) / FUNCTIONS_PER_TASK;
    unsigned threads = pt_thread_count(evaluation->options->model.threads, task_count);
    count_job job = {.evaluation = evaluation};
    PT_TRY_ALLOC(job.functions =
                     pt_arena_alloc(arena, evaluation->ordered.count * sizeof *job.functions));
    PT_TRY_ALLOC(job.workers = pt_new_workers(threads, sizeof(count_worker)));
    for (count_worker *worker = job.workers; worker < job.workers + threads; worker++)
        worker->evaluator =
            (pt_evaluator){.files = evaluation->files,
                           .part_arena = &worker->part_arena,
                           .arena = &worker->arena,
                           .lists_unrun_vectors = evaluation->options->unrun_vectors};

    pt_error *error = pt_parallel_for(threads, task_count, count_task, &job);
    for (count_worker *worker = job.workers; worker < job.workers + threads; worker++) {
        pt_arena_adopt(arena, &worker->arena);
        pt_arena_adopt(arena, &worker->part_arena);
        pt_decoder_free(&worker->decoder);
        pt_evaluator_free(&worker->evaluator);
        pt_view_free(&worker->view);
        PT_VECTOR_FREE(&worker->counters);
        PT_VECTOR_FREE(&worker->bitmap);
    }
    free(job.workers);
    return error;
}
