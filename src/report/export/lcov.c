/* lcov tracefiles, as llvm-cov writes them. */
#include "coverage/spans.h"
#include "coverage/totals.h"
#include "os/parallel.h"
#include "report/export/export.h"
#include "report/numbers.h"

enum { ROW_SIZE = 8 * (PT_U64_DIGITS + 1) + 16 }; /* enough for a pair of BRDA rows */

/*
 * A branch is listed at its route: where it starts or, in a macro, where each of the macro uses
 * that lead to it starts. Branches with one route share their rows.
 */
typedef struct {
    const pt_branch *branch;
    uint32_t first_step, step_count; /* the route after its first place, in `steps` */
    uint32_t rank;                   /* orders branches with one route */
} listed_branch;

typedef struct {
    PT_CACHE_LINE_GAP;
    pt_view view;
    PT_VECTOR(listed_branch) branches;
    PT_VECTOR(uint64_t) steps, route;
    pt_spans order, sorting; /* the first place of each route, tagged with its branch */
    uint32_t next_rank;
    pt_totals sum;
} lcov_worker;

typedef struct {
    const pt_coverage *coverage;
    const pt_export_options *options;
    lcov_worker *workers;
} lcov_job;

void pt_put_lcov_line_end(pt_output *output, pt_string text) {
    char *at = pt_output_room(output, text.size + 1);
    if (!at)
        return;
    char *end = text.size ? pt_mempcpy(at, text.data, text.size) : at;
    for (char *found = at; (found = memchr(found, '\n', (size_t)(end - found)));)
        *found = '?';
    *end = '\n';
    pt_output_commit(output, end + 1);
}

/* Readers know a function by its name, so build variants are one function here. */
static void put_functions(pt_output *output, const pt_source_file *file, bool with_counts) {
    for (size_t i = 0; i < file->function_count;) {
        const pt_coverage_function *function = file->functions[i];
        if (i + PT_LOOK_AHEAD < file->function_count)
            pt_prefetch_text(file->functions[i + PT_LOOK_AHEAD]->name);
        uint64_t count = 0;
        do
            if (file->functions[i]->counter_owner == file->functions[i])
                count = pt_saturating_add(count, file->functions[i]->count);
        while (++i < file->function_count && file->functions[i]->is_variant);
        if (pt_line_is_excluded(file, function->start.line, PT_EXCLUDE_LINE))
            continue;
        pt_put(output, with_counts ? "FNDA:" : "FN:");
        pt_put_u64(output, with_counts ? count : function->start.line);
        pt_put_char(output, ',');
        pt_put_lcov_line_end(output, function->name);
    }
}

static void put_lines(pt_output *output, const pt_view *view) {
    uint32_t number = 0;
    for (pt_line_walk walk = pt_walk_lines(view); walk.next != walk.end;) {
        number = number && walk.next[-1].has_count ? number + 1 : walk.next->start.line;
        pt_line line = pt_line_at(&walk, number);
        if (!line.mapped)
            continue;
        char *at = pt_output_room(output, ROW_SIZE);
        if (!at)
            return;
        at = pt_format_field(pt_format_text(at, "DA:"), number, ',');
        pt_output_commit(output, pt_format_field(at, line.count, '\n'));
    }
}

static pt_error *list_branch(lcov_worker *worker, pt_position site, listed_branch listed) {
    if (listed.branch->true_folded && listed.branch->false_folded)
        return NULL;
    PT_TRY_ALLOC(PT_PUSH(&worker->order, (pt_span){.start = pt_position_key(site),
                                                   .tag = (uint32_t)worker->branches.count}) &&
                 PT_PUSH(&worker->branches, listed));
    return NULL;
}

static pt_error *list_macro_branches(lcov_worker *worker, const pt_coverage_function *function,
                                     uint32_t index, pt_position site) {
    const pt_part *part = &function->parts[index];
    for (uint32_t i = part->first_region; i < part[1].first_region; i++) {
        const pt_region *region = &function->regions[i];
        if (region->kind != PT_REGION_EXPANSION)
            continue;
        PT_TRY_ALLOC(PT_PUSH(&worker->route, pt_position_key(region->start)));
        PT_TRY(list_macro_branches(worker, function, region->expanded_part, site));
        worker->route.count--;
    }
    if (part->first_branch == part[1].first_branch)
        return NULL;
    listed_branch listed = {.first_step = (uint32_t)worker->steps.count,
                            .step_count = (uint32_t)worker->route.count};
    for (size_t i = 0; i < worker->route.count; i++)
        PT_TRY_ALLOC(PT_PUSH(&worker->steps, worker->route.items[i]));
    for (uint32_t i = part->first_branch; i < part[1].first_branch; i++) {
        listed.branch = &function->branches[i];
        listed.rank = worker->next_rank++;
        PT_TRY(list_branch(worker, site, listed));
    }
    return NULL;
}

static int compare_routes(const lcov_worker *worker, const listed_branch *a,
                          const listed_branch *b) {
    for (uint32_t i = 0; i < PT_MIN(a->step_count, b->step_count); i++) {
        uint64_t left = worker->steps.items[a->first_step + i];
        uint64_t right = worker->steps.items[b->first_step + i];
        if (left != right)
            return PT_COMPARE(left, right);
    }
    return PT_COMPARE(a->step_count, b->step_count);
}

static int compare_at_one_site(const void *left, const void *right, void *context) {
    const lcov_worker *worker = context;
    const listed_branch *a = &worker->branches.items[((const pt_span *)left)->tag];
    const listed_branch *b = &worker->branches.items[((const pt_span *)right)->tag];
    int order = compare_routes(worker, a, b);
    return order ? order : a->rank != b->rank ? PT_COMPARE(a->rank, b->rank) : PT_COMPARE(a, b);
}

static pt_error *sort_branches(lcov_worker *worker) {
    PT_TRY_ALLOC(pt_sort_spans(&worker->order, &worker->sorting));
    pt_span *order = worker->order.items;
    for (size_t first = 0, end = 0; first < worker->order.count; first = end) {
        bool is_sorted = true;
        for (end++; end < worker->order.count && order[end].start == order[first].start; end++)
            is_sorted &= compare_at_one_site(&order[end - 1], &order[end], worker) < 0;
        if (!is_sorted)
            pt_qsort_r(order + first, end - first, sizeof *order, compare_at_one_site, worker);
    }
    return NULL;
}

/* No expansion leads to a macro's part of depth 0, so its number stands in for its route. */
static pt_error *list_stray_branches(lcov_worker *worker, const pt_coverage_function *function) {
    for (uint32_t part = PT_MAIN_PART + 1; part < function->part_count; part++) {
        if (function->parts[part].depth || function->counter_owner != function ||
            pt_site_is_excluded(function, part, function->start, PT_EXCLUDE_ANY))
            continue;
        PT_TRY_ALLOC(PT_PUSH(&worker->route, part));
        PT_TRY(list_macro_branches(worker, function, part,
                                   pt_site_of(function, part, function->start)));
        worker->route.count--;
    }
    return NULL;
}

static pt_error *list_branches(lcov_worker *worker) {
    const pt_view *view = &worker->view;
    worker->branches.count = worker->order.count = worker->steps.count = worker->route.count = 0;
    worker->next_rank = 0;
    for (size_t i = 0; i < view->branches.count; i++)
        PT_TRY(list_branch(worker, view->branches.items[i]->start,
                           (listed_branch){.branch = view->branches.items[i],
                                           .rank = (uint32_t)worker->branches.count}));
    for (size_t i = 0; i < view->expansions.count; i++) {
        const pt_region *use = view->expansions.items[i].region;
        if (!pt_line_is_excluded(view->file, use->start.line, PT_EXCLUDE_ANY))
            PT_TRY(list_macro_branches(worker, view->expansions.items[i].function,
                                       use->expanded_part, use->start));
    }
    for (size_t i = 0; i < view->file->function_count; i++)
        PT_TRY(list_stray_branches(worker, view->file->functions[i]));
    return sort_branches(worker);
}

static void put_branch_rows(pt_output *output, uint64_t line, uint64_t pair,
                            const uint64_t counts[2]) {
    char *at = pt_output_room(output, ROW_SIZE);
    if (!at)
        return;
    for (uint64_t side = 0; side < 2; side++) {
        at = pt_format_field(pt_format_text(at, "BRDA:"), line, ',');
        at = pt_format_field(pt_format_field(at, pair, ','), 2 * pair + side, ',');
        at = counts[0] || counts[1] ? pt_format_field(at, counts[side], '\n')
                                    : pt_format_text(at, "-\n");
    }
    pt_output_commit(output, at);
}

static void put_branches(pt_output *output, const lcov_worker *worker, bool separately) {
    const pt_span *order = worker->order.items;
    uint64_t pair = 0;
    for (size_t first = 0, end = 0; first < worker->order.count; first = end) {
        uint64_t line = order[first].start >> 32, counts[2] = {0, 0};
        const listed_branch *model = &worker->branches.items[order[first].tag];
        do {
            const pt_branch *branch = worker->branches.items[order[end].tag].branch;
            counts[0] = pt_saturating_add(counts[0], branch->true_count);
            counts[1] = pt_saturating_add(counts[1], branch->false_count);
        } while (++end < worker->order.count && !separately &&
                 order[end].start == order[first].start &&
                 compare_routes(worker, model, &worker->branches.items[order[end].tag]) == 0);
        pair = first && order[first - 1].start >> 32 == line ? pair + 1 : 0;
        put_branch_rows(output, line, pair, counts);
    }
}

static void put_ratio(pt_output *output, const char *found, const char *hit, pt_ratio ratio) {
    pt_put(output, found);
    pt_put_u64(output, ratio.count);
    pt_put(output, hit);
    pt_put_u64(output, ratio.covered);
    pt_put_char(output, '\n');
}

static pt_error *put_file(void *context, size_t item, unsigned worker_index, pt_output *output) {
    const lcov_job *job = context;
    const pt_export_options *options = job->options;
    const pt_source_file *file = job->coverage->files.items[item];
    lcov_worker *worker = &job->workers[worker_index];
    bool lists_branches = !options->summary_only && !options->skip_branches;
    PT_TRY(pt_view_file(&worker->view, job->coverage, file,
                        PT_VIEW_SEGMENTS |
                            (lists_branches ? PT_VIEW_BRANCHES | PT_VIEW_EXPANSIONS : 0)));
    pt_totals totals;
    PT_TRY(pt_view_totals(&worker->view, job->coverage, &totals));
    pt_totals_add(&worker->sum, &totals);

    pt_put(output, "SF:");
    pt_put_lcov_line_end(output, (pt_string){file->path, file->path_size});
    if (!options->summary_only && !options->skip_functions) {
        put_functions(output, file, false);
        put_functions(output, file, true);
    }
    put_ratio(output, "FNF:", "\nFNH:", totals.functions);
    if (!options->summary_only)
        put_lines(output, &worker->view);
    if (lists_branches) {
        PT_TRY(list_branches(worker));
        put_branches(output, worker, options->separate_instantiations);
    }
    if (!options->skip_branches)
        put_ratio(output, "BRF:", "\nBRH:", totals.branches);
    put_ratio(output, "LF:", "\nLH:", totals.lines);
    pt_put(output, "end_of_record\n");
    return NULL;
}

pt_error *pt_export_lcov(const pt_coverage *coverage, const pt_export_options *options,
                         pt_output *output, pt_totals *sum) {
    unsigned threads = pt_thread_count(coverage->threads, coverage->files.count);
    lcov_job job = {coverage, options, pt_new_workers(threads, sizeof(lcov_worker))};
    PT_TRY_ALLOC(job.workers);
    pt_error *error = pt_parallel_render(threads, coverage->files.count, put_file, &job, output);
    *sum = (pt_totals){0};
    for (lcov_worker *worker = job.workers; worker < job.workers + threads; worker++) {
        pt_totals_add(sum, &worker->sum);
        pt_view_free(&worker->view);
        PT_VECTOR_FREE(&worker->branches);
        PT_VECTOR_FREE(&worker->steps);
        PT_VECTOR_FREE(&worker->route);
        PT_VECTOR_FREE(&worker->order);
        PT_VECTOR_FREE(&worker->sorting);
    }
    free(job.workers);
    return error;
}
