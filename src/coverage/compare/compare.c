#include "coverage/compare/compare.h"

#include "coverage/compare/follow.h"
#include "coverage/tabulate.h"
#include "os/parallel.h"

typedef struct {
    pt_tabulator before, after;
    PT_VECTOR(uint32_t) today;
    PT_VECTOR(uint8_t) ran_before; /* by today's line, one of the values below */
    uint64_t lost_count, gained_count;
} compare_worker;

enum { WAS_UNKNOWN, WAS_MISSED, WAS_COVERED };

typedef struct {
    const pt_coverage *baseline, *current;
    const pt_changes *changes;
    PT_VECTOR(const pt_source_file *) partners; /* by entry of the comparison */
    pt_comparison *comparison;
    compare_worker *workers;
} compare_job;

/* A range goes on for as long as the lines of code all changed the same way. */
static pt_error *extend(pt_line_ranges *ranges, uint32_t line, bool continues) {
    if (continues)
        ranges->items[ranges->count - 1].last = line;
    else
        PT_TRY_ALLOC(PT_PUSH(ranges, (pt_line_range){line, line}));
    return NULL;
}

static pt_error *list_changed_lines(compare_worker *worker, pt_file_change *change) {
    const pt_line_table *table = &worker->after.table;
    const pt_line_ranges *last = NULL;
    for (size_t i = 0; i < table->lines.count; i++) {
        pt_line_row row = table->lines.items[i];
        uint8_t past =
            row.line <= change->file->last_line ? worker->ran_before.items[row.line] : WAS_UNKNOWN;
        bool is_lost = past == WAS_COVERED && !row.count,
             is_gained = past == WAS_MISSED && row.count;
        pt_line_ranges *ranges = is_lost ? &change->lost : is_gained ? &change->gained : NULL;
        worker->lost_count += is_lost;
        worker->gained_count += is_gained;
        if (ranges)
            PT_TRY(extend(ranges, row.line, ranges == last));
        last = ranges;
    }
    return NULL;
}

static pt_error *compare_lines(const compare_job *job, compare_worker *worker,
                               const pt_source_file *old, pt_file_change *change) {
    const pt_source_file *new = change->file;
    PT_TRY_ALLOC(PT_RESERVE(&worker->today, (size_t)old->last_line + 1) &&
                 PT_RESERVE(&worker->ran_before, (size_t)new->last_line + 1));
    uint32_t *today = memset(worker->today.items, 0, ((size_t)old->last_line + 1) * sizeof *today);
    memset(worker->ran_before.items, WAS_UNKNOWN, (size_t)new->last_line + 1);
    const pt_line_table *table = &worker->before.table;
    PT_TRY(pt_follow_lines((pt_file_version){old, table},
                           (pt_file_version){new, &worker->after.table}, job->changes,
                           job->changes ? pt_find_change(job->changes, new->path) : NULL, today));
    for (size_t i = 0; i < table->lines.count; i++) {
        pt_line_row row = table->lines.items[i];
        if (row.line <= old->last_line && today[row.line] <= new->last_line)
            worker->ran_before.items[today[row.line]] = row.count ? WAS_COVERED : WAS_MISSED;
    }
    return list_changed_lines(worker, change);
}

static pt_error *compare_file(void *context, size_t item, unsigned worker_index) {
    const compare_job *job = context;
    compare_worker *worker = &job->workers[worker_index];
    pt_file_change *change = &job->comparison->files.items[item];
    const pt_source_file *old = job->partners.items[item], *new = change->file;
    bool only_lines = !old || !new || (old->line_hashes && new->line_hashes);
    if (old) {
        PT_TRY(pt_tabulate(&worker->before, job->baseline, old, only_lines));
        change->before = worker->before.totals;
    }
    if (new) {
        PT_TRY(pt_tabulate(&worker->after, job->current, new, only_lines));
        change->after = worker->after.totals;
    }
    return old && new ? compare_lines(job, worker, old, change) : NULL;
}

static pt_error *add_entry(compare_job *job, const pt_source_file *old, const pt_source_file *new) {
    pt_file_change change = {.file = new};
    if (old)
        PT_TRY_ALLOC(change.old_path =
                         pt_arena_string(&job->comparison->arena, pt_string_of(old->path)));
    change.path = new ? new->path : change.old_path;
    PT_TRY_ALLOC(PT_PUSH(&job->comparison->files, change) && PT_PUSH(&job->partners, old));
    return NULL;
}

static pt_error *add_entries(compare_job *job) {
    const pt_coverage *baseline = job->baseline, *current = job->current;
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    const pt_source_file **partners =
        PT_ARENA_NEW(&scratch, const pt_source_file *, current->files.count);
    bool *is_followed = PT_ARENA_NEW(&scratch, bool, baseline->all_files.count);
    PT_TRY_ALLOC(partners && is_followed);
    PT_TRY(pt_follow_files(baseline, current, job->changes, partners));
    for (size_t i = 0; i < current->files.count; i++) {
        PT_TRY(add_entry(job, partners[i], current->files.items[i]));
        if (partners[i])
            is_followed[partners[i]->index] = true;
    }
    for (size_t i = 0; i < baseline->files.count; i++)
        if (!is_followed[baseline->files.items[i]->index])
            PT_TRY(add_entry(job, baseline->files.items[i], NULL));
    return NULL;
}

static bool ratios_differ(pt_ratio a, pt_ratio b) {
    return a.count != b.count || a.covered != b.covered;
}

/* An lcov file has no regions, and may have no functions or branches. */
static bool has_change(const pt_file_change *change) {
    const pt_totals *a = &change->before, *b = &change->after;
    return change->lost.count || change->gained.count || ratios_differ(a->lines, b->lines) ||
           (a->functions.count && b->functions.count &&
            ratios_differ(a->functions, b->functions)) ||
           (a->branches.count && b->branches.count && ratios_differ(a->branches, b->branches)) ||
           (a->conditions.count && b->conditions.count &&
            ratios_differ(a->conditions, b->conditions)) ||
           (change->old_path && strcmp(change->old_path, change->path) != 0);
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const pt_file_change *)a)->path, ((const pt_file_change *)b)->path);
}

static void keep_changes(pt_comparison *comparison) {
    size_t count = 0;
    for (size_t i = 0; i < comparison->files.count; i++) {
        pt_file_change change = comparison->files.items[i];
        pt_totals_add(&comparison->before, &change.before);
        pt_totals_add(&comparison->after, &change.after);
        if (has_change(&change))
            comparison->files.items[count++] = change;
    }
    comparison->files.count = count;
    PT_SORT(&comparison->files, compare_paths);
}

static void free_job(compare_job *job) { PT_VECTOR_FREE(&job->partners); }

pt_error *pt_compare(const pt_coverage *baseline, const pt_coverage *current,
                     const pt_changes *changes, pt_comparison *comparison) {
    PT_SCOPED(free_job) compare_job job = {baseline, current, changes, .comparison = comparison};
    PT_TRY(add_entries(&job));
    unsigned threads = pt_thread_count(current->threads, comparison->files.count);
    PT_TRY_ALLOC(job.workers = pt_new_workers(threads, sizeof(compare_worker)));
    pt_error *error = pt_parallel_for(threads, comparison->files.count, compare_file, &job);
    for (compare_worker *worker = job.workers; worker < job.workers + threads; worker++) {
        comparison->lost_count += worker->lost_count;
        comparison->gained_count += worker->gained_count;
        pt_tabulator_free(&worker->before);
        pt_tabulator_free(&worker->after);
        PT_VECTOR_FREE(&worker->today);
        PT_VECTOR_FREE(&worker->ran_before);
    }
    free(job.workers);
    keep_changes(comparison);
    return error;
}

void pt_comparison_free(pt_comparison *comparison) {
    for (size_t i = 0; i < comparison->files.count; i++) {
        PT_VECTOR_FREE(&comparison->files.items[i].lost);
        PT_VECTOR_FREE(&comparison->files.items[i].gained);
    }
    PT_VECTOR_FREE(&comparison->files);
    pt_arena_free(&comparison->arena);
}
