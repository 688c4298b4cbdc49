#include "coverage/compare/compare.h"

#include "coverage/compare/follow.h"
#include "coverage/source.h"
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
    pt_moves moves;
    size_t *first_moves; /* by the index of a current file; 0 if none leads to it */
    pt_comparison *comparison;
    compare_worker *workers;
    pt_arena scratch;
} compare_job;

/* A range goes on for as long as the lines of code all changed the same way. */
static pt_error *extend(pt_line_ranges *ranges, uint32_t line, bool continues) {
    if (continues)
        ranges->items[ranges->count - 1].last = line;
    else
        PT_TRY_ALLOC(PT_PUSH(ranges, (pt_line_range){line, line}));
    return NULL;
}

static pt_error *list_changed_lines(compare_worker *worker, const pt_line_table *table,
                                    pt_file_change *change) {
    const pt_line_ranges *last = NULL;
    for (size_t i = 0; i < table->lines.count; i++) {
        pt_line_row row = table->lines.items[i];
        uint8_t past =
            row.line < worker->ran_before.count ? worker->ran_before.items[row.line] : WAS_UNKNOWN;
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

static void recall_row(compare_worker *worker, pt_line_row old, uint32_t today) {
    if (today < worker->ran_before.count)
        worker->ran_before.items[today] = old.count ? WAS_COVERED : WAS_MISSED;
}

/* Fills `ran_before` from the file's old version, if there is one. */
static pt_error *recall_lines(const compare_job *job, compare_worker *worker,
                              const pt_source_file *old, pt_file_version new) {
    PT_TRY_ALLOC(PT_RESERVE(&worker->ran_before, (size_t)new.file->last_line + 1));
    worker->ran_before.count = (size_t)new.file->last_line + 1;
    memset(worker->ran_before.items, WAS_UNKNOWN, worker->ran_before.count);
    if (!old)
        return NULL;
    PT_TRY_ALLOC(PT_RESERVE(&worker->today, (size_t)old->last_line + 1));
    uint32_t *today = memset(worker->today.items, 0, ((size_t)old->last_line + 1) * sizeof *today);
    const pt_line_table *table = &worker->before.table;
    PT_TRY(pt_follow_lines((pt_file_version){old, table}, new, job->changes,
                           job->changes ? pt_find_change(job->changes, new.file->path) : NULL,
                           today));
    for (size_t i = 0; i < table->lines.count; i++)
        if (table->lines.items[i].line <= old->last_line)
            recall_row(worker, table->lines.items[i], today[table->lines.items[i].line]);
    return NULL;
}

/* Adds the functions that have come from other files. Those files replace `worker->before`. */
static pt_error *recall_moves(const compare_job *job, compare_worker *worker,
                              const pt_source_file *new) {
    const pt_source_file *origin = NULL;
    const pt_line_table *table = &worker->before.table;
    for (size_t i = job->first_moves[new->index];
         i < job->moves.count && pt_function_file(job->moves.items[i].new) == new; i++) {
        pt_move move = job->moves.items[i];
        if (origin != pt_function_file(move.old)) {
            origin = pt_function_file(move.old);
            PT_TRY(pt_tabulate(&worker->before, job->baseline, origin, true));
        }
        for (size_t j = pt_first_row_from(table, move.old->start.line);
             j < table->lines.count && table->lines.items[j].line <= move.old->end_line; j++)
            recall_row(worker, table->lines.items[j],
                       table->lines.items[j].line - move.old->start.line + move.new->start.line);
    }
    return NULL;
}

/* With no counts to say which lines are code today, the old ones are followed into today's text. */
static pt_error *lose_all_lines(const compare_job *job, compare_worker *worker,
                                const pt_source_file *old, pt_file_change *change) {
    PT_SCOPED(pt_source_free) pt_source_text source = {0};
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    PT_TRY(pt_source_read(&source, old));
    pt_source_file new = {.path = old->path, .last_line = source.line_count};
    PT_TRY(pt_source_hash(&source, &new.source_hash));
    PT_TRY_ALLOC(new.line_hashes = PT_ARENA_NEW(&scratch, uint32_t, (size_t)new.last_line + 1));
    for (uint32_t line = 1; line <= new.last_line; line++)
        new.line_hashes[line] = pt_line_hash(pt_source_line(&source, line));
    PT_TRY(recall_lines(job, worker, old, (pt_file_version){&new, &worker->before.table}));

    pt_line_table *missed = &worker->after.table;
    missed->lines.count = 0;
    for (uint32_t line = 1; line <= new.last_line; line++)
        if (worker->ran_before.items[line] != WAS_UNKNOWN)
            PT_TRY_ALLOC(PT_PUSH(&missed->lines, (pt_line_row){line, 0}));
    pt_totals *after = &change->after;
    *after = change->before;
    after->lines.covered = after->regions.covered = after->branches.covered = 0;
    after->conditions.covered = after->functions.covered = after->instantiations.covered = 0;
    return list_changed_lines(worker, missed, change);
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
    if (!new)
        return old && change->is_unmeasured ? lose_all_lines(job, worker, old, change) : NULL;
    PT_TRY(pt_tabulate(&worker->after, job->current, new, only_lines));
    change->after = worker->after.totals;
    PT_TRY(recall_lines(job, worker, old, (pt_file_version){new, &worker->after.table}));
    PT_TRY(recall_moves(job, worker, new));
    return list_changed_lines(worker, &worker->after.table, change);
}

static pt_error *add_entry(compare_job *job, const pt_source_file *old, pt_file_change change) {
    if (old)
        PT_TRY_ALLOC(change.old_path =
                         pt_arena_string(&job->comparison->arena, pt_string_of(old->path)));
    change.path = change.file ? change.file->path : change.old_path;
    PT_TRY_ALLOC(PT_PUSH(&job->comparison->files, change) && PT_PUSH(&job->partners, old));
    return NULL;
}

static pt_error *add_entries(compare_job *job, const pt_rules *rules) {
    const pt_coverage *baseline = job->baseline, *current = job->current;
    const pt_source_file **partners =
        PT_ARENA_NEW(&job->scratch, const pt_source_file *, current->files.count);
    bool *is_followed = PT_ARENA_NEW(&job->scratch, bool, baseline->all_files.count);
    bool *is_unmeasured = PT_ARENA_NEW(&job->scratch, bool, baseline->all_files.count);
    job->first_moves = PT_ARENA_NEW(&job->scratch, size_t, current->all_files.count);
    PT_TRY_ALLOC(partners && is_followed && is_unmeasured && job->first_moves);
    PT_TRY(pt_follow_files(baseline, current, job->changes, rules, partners, is_unmeasured));
    PT_TRY(pt_find_moves(baseline, current, partners, is_unmeasured, &job->moves));
    for (size_t i = job->moves.count; i--;)
        job->first_moves[pt_function_file(job->moves.items[i].new)->index] = i;
    for (size_t i = 0; i < current->files.count; i++) {
        PT_TRY(add_entry(job, partners[i], (pt_file_change){.file = current->files.items[i]}));
        if (partners[i])
            is_followed[partners[i]->index] = true;
    }
    for (size_t i = 0; i < baseline->files.count; i++) {
        const pt_source_file *old = baseline->files.items[i];
        if (!is_followed[old->index])
            PT_TRY(
                add_entry(job, old, (pt_file_change){.is_unmeasured = is_unmeasured[old->index]}));
    }
    return NULL;
}

static bool ratios_differ(pt_ratio a, pt_ratio b) {
    return a.count != b.count || a.covered != b.covered;
}

/* An lcov file has no regions, and may have no functions or branches. */
static bool has_change(const pt_file_change *change) {
    const pt_totals *a = &change->before, *b = &change->after;
    return (change->is_unmeasured && a->lines.count) || change->lost.count ||
           change->gained.count || ratios_differ(a->lines, b->lines) ||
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

static void free_job(compare_job *job) {
    PT_VECTOR_FREE(&job->partners);
    PT_VECTOR_FREE(&job->moves);
    pt_arena_free(&job->scratch);
}

pt_error *pt_compare(const pt_coverage *baseline, const pt_coverage *current,
                     const pt_changes *changes, const pt_rules *rules, pt_comparison *comparison) {
    PT_SCOPED(free_job) compare_job job = {baseline, current, changes, .comparison = comparison};
    PT_TRY(add_entries(&job, rules));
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
