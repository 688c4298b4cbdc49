/*
 * llvm-cov's JSON, with its keys in sorted order. Every expansion repeats all regions and file
 * names of its function, which makes gigabytes out of a large C program. So that text is formatted
 * once per function and copied, and a file is written in pieces of bounded size.
 */
#include "base/escape.h"
#include "coverage/totals.h"
#include "os/parallel.h"
#include "report/export/export.h"
#include "report/export/json_values.h"

enum { PIECE_SIZE = 256 << 10, BYTES_PER_REGION = 28, BYTES_PER_PATH = 60 };

typedef enum { PIECE_OF_FILE, PIECE_OF_FUNCTIONS } piece_kind;

typedef struct {
    piece_kind kind;
    size_t file;       /* in `files` */
    size_t first, end; /* in `expansions` or `functions` */
    bool is_head, is_tail;
} json_piece;

typedef struct {
    PT_CACHE_LINE_GAP;
    pt_view view;
    const pt_coverage_function *formatted; /* whose text the next two hold */
    pt_output paths, regions;
    pt_totals sum;
} json_worker;

typedef struct {
    const pt_coverage *coverage;
    const pt_export_options *options;
    PT_VECTOR(const pt_source_file *) files;
    PT_VECTOR(pt_expansion) expansions;
    PT_VECTOR(const pt_coverage_function *) functions;
    PT_VECTOR(json_piece) pieces;
    json_worker *workers;
    unsigned worker_count;
    pt_string *quoted_paths; /* by the index of the file; each is repeated for every macro use */
    pt_arena arena;
} json_job;

static void free_job(json_job *job) {
    for (unsigned i = 0; i < job->worker_count; i++) {
        pt_view_free(&job->workers[i].view);
        pt_output_free(&job->workers[i].paths);
        pt_output_free(&job->workers[i].regions);
    }
    free(job->workers);
    PT_VECTOR_FREE(&job->files);
    PT_VECTOR_FREE(&job->expansions);
    PT_VECTOR_FREE(&job->functions);
    PT_VECTOR_FREE(&job->pieces);
    pt_arena_free(&job->arena);
}

/* Only a file's own list has the branches that can go neither way. */
static void put_live_branch(pt_output *output, const pt_coverage_function *function,
                            const pt_branch *branch, bool *is_first) {
    if (!(branch->true_folded && branch->false_folded) &&
        !pt_site_is_excluded(function, branch->part, branch->start, PT_EXCLUDE_ANY))
        pt_json_branch(output, branch, is_first);
}

/* Those of nested macros come before a macro's own. */
static void put_macro_branches(pt_output *output, const pt_coverage_function *function,
                               uint32_t index, bool *is_first) {
    const pt_part *part = &function->parts[index];
    for (uint32_t i = part->first_region; i < part[1].first_region; i++)
        if (function->regions[i].kind == PT_REGION_EXPANSION)
            put_macro_branches(output, function, function->regions[i].expanded_part, is_first);
    for (uint32_t i = part->first_branch; i < part[1].first_branch; i++)
        put_live_branch(output, function, &function->branches[i], is_first);
}

static pt_error *put_expansion(const json_job *job, json_worker *worker, pt_expansion expansion,
                               pt_output *output) {
    if (worker->formatted != expansion.function) {
        worker->formatted = expansion.function;
        worker->paths.size = worker->regions.size = 0;
        pt_json_paths(&worker->paths, expansion.function, job->quoted_paths);
        pt_json_regions(&worker->regions, expansion.function);
        PT_TRY(pt_output_finish(&worker->paths));
        PT_TRY(pt_output_finish(&worker->regions));
    }
    bool is_first = true;
    pt_put(output, "{\"branches\":[");
    put_macro_branches(output, expansion.function, expansion.region->expanded_part, &is_first);
    pt_put(output, "],\"filenames\":");
    pt_put_bytes(output, worker->paths.data, worker->paths.size);
    pt_put(output, ",\"source_region\":");
    pt_json_region(output, expansion.region, PT_MAIN_PART, &(bool){true});
    pt_put(output, ",\"target_regions\":");
    pt_put_bytes(output, worker->regions.data, worker->regions.size);
    pt_put_char(output, '}');
    return NULL;
}

static pt_error *put_file_head(const json_job *job, pt_view *view, const pt_source_file *file,
                               pt_output *output) {
    PT_TRY(pt_view_file(view, job->coverage, file, PT_VIEW_BRANCHES));
    bool is_first = true;
    pt_put(output, "\"branches\":[");
    for (size_t i = 0; i < view->branches.count; i++)
        pt_json_branch(output, view->branches.items[i], &is_first);
    pt_put(output, job->options->skip_expansions ? "" : "],\"expansions\":[");
    return NULL;
}

static pt_error *put_file_tail(const json_job *job, json_worker *worker, const pt_source_file *file,
                               pt_output *output) {
    pt_view *view = &worker->view;
    bool in_full = !job->options->summary_only;
    PT_TRY(pt_view_file(view, job->coverage, file,
                        PT_VIEW_SEGMENTS | (in_full ? PT_VIEW_DECISIONS : 0)));
    pt_put(output, in_full ? "],\"filename\":" : "\"filename\":");
    pt_put_string(output, job->quoted_paths[file->index]);
    if (in_full) {
        bool is_first = true;
        pt_put(output, ",\"mcdc_records\":[");
        for (size_t i = 0; i < view->decisions.count; i++)
            pt_json_decision(output, view->decisions.items[i].decision, &is_first);
        pt_put(output, "],\"segments\":");
        pt_json_segments(output, &view->segments);
    }
    pt_totals totals;
    PT_TRY(pt_view_totals(view, job->coverage, &totals));
    pt_totals_add(&worker->sum, &totals);
    pt_put(output, ",\"summary\":");
    pt_json_totals(output, &totals);
    pt_put_char(output, '}');
    return NULL;
}

static void put_function(const json_job *job, pt_output *output,
                         const pt_coverage_function *function) {
    bool is_first = true;
    pt_put(output, "{\"branches\":[");
    for (const pt_branch *branch = function->branches;
         branch < function->branches + function->branch_count; branch++)
        put_live_branch(output, function, branch, &is_first);
    pt_put(output, "],\"count\":");
    pt_put_u64(output, pt_json_count(function->count));
    pt_put(output, ",\"filenames\":");
    pt_json_paths(output, function, job->quoted_paths);
    pt_put(output, ",\"mcdc_records\":[");
    is_first = true;
    for (uint32_t i = 0; i < function->decision_count; i++) {
        const pt_decision *decision = &function->decisions[i];
        if (!pt_site_is_excluded(function, decision->part, decision->start, PT_EXCLUDE_ANY))
            pt_json_decision(output, decision, &is_first);
    }
    pt_put(output, "],\"name\":");
    pt_put_json_string(output, function->name);
    pt_put(output, ",\"regions\":");
    pt_json_regions(output, function);
    pt_put_char(output, '}');
}

static pt_error *put_piece(void *context, size_t item, unsigned worker_index, pt_output *output) {
    const json_job *job = context;
    const json_piece *piece = &job->pieces.items[item];
    json_worker *worker = &job->workers[worker_index];
    if (piece->kind == PIECE_OF_FUNCTIONS) {
        pt_put(output, piece->is_head ? "],\"functions\":[" : "");
        for (size_t i = piece->first; i < piece->end; i++) {
            pt_put(output, i ? "," : "");
            if (i + 1 < piece->end)
                pt_prefetch_text(job->functions.items[i + 1]->name);
            put_function(job, output, job->functions.items[i]);
        }
        return NULL;
    }
    const pt_source_file *file = job->files.items[piece->file];
    if (piece->is_head)
        pt_put(output, piece->file ? ",{" : "{");
    if (piece->is_head && !job->options->summary_only)
        PT_TRY(put_file_head(job, &worker->view, file, output));
    for (size_t i = piece->first; i < piece->end; i++) {
        pt_put(output, piece->is_head && i == piece->first ? "" : ",");
        PT_TRY(put_expansion(job, worker, job->expansions.items[i], output));
    }
    return piece->is_tail ? put_file_tail(job, worker, file, output) : NULL;
}

/* Adds an item to `piece`, first sending the piece off if it is full. */
static pt_error *extend_piece(json_job *job, json_piece *piece, size_t *size,
                              const pt_coverage_function *function) {
    if (*size > PIECE_SIZE) {
        PT_TRY_ALLOC(PT_PUSH(&job->pieces, *piece));
        piece->is_head = false;
        piece->first = piece->end;
        *size = 0;
    }
    piece->end++;
    *size += function->name.size + (size_t)function->region_count * BYTES_PER_REGION +
             (size_t)function->part_count * BYTES_PER_PATH;
    return NULL;
}

static pt_error *plan_file(json_job *job, size_t index, pt_view *view) {
    bool lists_expansions = !job->options->summary_only && !job->options->skip_expansions;
    PT_TRY(pt_view_file(view, job->coverage, job->files.items[index],
                        lists_expansions ? PT_VIEW_EXPANSIONS : 0));
    size_t first = job->expansions.count, size = 0;
    json_piece piece = {PIECE_OF_FILE, index, first, first, .is_head = true};
    for (size_t i = 0; i < view->expansions.count; i++) {
        PT_TRY_ALLOC(PT_PUSH(&job->expansions, view->expansions.items[i]));
        PT_TRY(extend_piece(job, &piece, &size, view->expansions.items[i].function));
    }
    piece.is_tail = true;
    PT_TRY_ALLOC(PT_PUSH(&job->pieces, piece));
    return NULL;
}

static pt_error *plan_functions(json_job *job) {
    json_piece piece = {.kind = PIECE_OF_FUNCTIONS, .is_head = true};
    size_t size = 0;
    for (size_t i = 0; i < job->coverage->functions.count; i++) {
        const pt_coverage_function *function = job->coverage->functions.items[i];
        if ((!job->coverage->has_all_functions && !pt_function_file(function)->kept) ||
            pt_site_is_excluded(function, PT_MAIN_PART, function->start, PT_EXCLUDE_LINE))
            continue;
        PT_TRY_ALLOC(PT_PUSH(&job->functions, function));
        PT_TRY(extend_piece(job, &piece, &size, function));
    }
    PT_TRY_ALLOC(PT_PUSH(&job->pieces, piece));
    return NULL;
}

static int compare_paths(const void *left, const void *right) {
    return strcmp((*(const pt_source_file *const *)left)->path,
                  (*(const pt_source_file *const *)right)->path);
}

static pt_error *quote_paths(json_job *job) {
    size_t count = job->coverage->all_files.count;
    PT_TRY_ALLOC(job->quoted_paths = PT_ARENA_NEW(&job->arena, pt_string, count));
    PT_SCOPED(pt_output_free) pt_output quoted = {0};
    for (size_t i = 0; i < count; i++) {
        const pt_source_file *file = job->coverage->all_files.items[i];
        quoted.size = 0;
        pt_put_json_string(&quoted, (pt_string){file->path, file->path_size});
        PT_TRY(pt_output_finish(&quoted));
        job->quoted_paths[i] =
            (pt_string){pt_arena_copy(&job->arena, quoted.data, quoted.size), quoted.size};
        PT_TRY_ALLOC(job->quoted_paths[i].data);
    }
    return NULL;
}

static pt_error *plan(json_job *job) {
    PT_TRY(quote_paths(job));
    for (size_t i = 0; i < job->coverage->files.count; i++)
        PT_TRY_ALLOC(PT_PUSH(&job->files, job->coverage->files.items[i]));
    PT_SORT(&job->files, compare_paths);
    PT_SCOPED(pt_view_free) pt_view view = {0};
    for (size_t i = 0; i < job->files.count; i++)
        PT_TRY(plan_file(job, i, &view));
    return job->options->summary_only || job->options->skip_functions ? NULL : plan_functions(job);
}

pt_error *pt_export_json(const pt_coverage *coverage, const pt_export_options *options,
                         pt_output *output, pt_totals *sum) {
    PT_SCOPED(free_job) json_job job = {.coverage = coverage, .options = options};
    PT_TRY(plan(&job));
    unsigned threads = pt_thread_count(coverage->threads, job.pieces.count);
    PT_TRY_ALLOC(job.workers = pt_new_workers(threads, sizeof(json_worker)));
    job.worker_count = threads;

    pt_put(output, "{\"data\":[{\"files\":[");
    PT_TRY(pt_parallel_render(threads, job.pieces.count, put_piece, &job, output));
    *sum = (pt_totals){0};
    for (unsigned i = 0; i < threads; i++)
        pt_totals_add(sum, &job.workers[i].sum);
    pt_put(output, "],\"totals\":");
    pt_json_totals(output, sum);
    pt_put(output, "}],\"type\":\"llvm.coverage.json.export\",\"version\":\"3.1.0\"}");
    return NULL;
}
