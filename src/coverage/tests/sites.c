/* Turns a recorder's rows into the sites of each file. */
#include "base/hash.h"
#include "base/path.h"
#include "coverage/segments.h"
#include "coverage/tests/rows.h"
#include "os/parallel.h"

typedef struct {
    pt_coverage_function shape;
    size_t first_row, end_row; /* in `order` */
    pt_test_set *columns;      /* by probe; NULL if no test ran it */
} tested_function;

typedef struct {
    const tested_function *function;
    uint32_t part;
} part_use;

typedef struct {
    const pt_source_file *source;
    const pt_source_file *reported; /* the report's, or NULL */
    PT_VECTOR(part_use) uses;
    pt_test_sites sites;
    size_t last_layout; /* from 1: the last one that was found to contain the file */
    pt_tested_file result;
} file_draft;

typedef struct {
    pt_test_recorder *recorder;
    pt_test_index *index;
    PT_VECTOR(pt_keyed) order; /* the rows' bits, by function and test */
    tested_function *functions;
    file_draft *files;
    size_t file_count;
    pt_arena arena;
} drafter;

static void free_drafter(drafter *self) {
    for (size_t i = 0; i < self->file_count; i++) {
        PT_VECTOR_FREE(&self->files[i].uses);
        PT_VECTOR_FREE(&self->files[i].sites);
    }
    PT_VECTOR_FREE(&self->order);
    pt_arena_free(&self->arena);
}

static pt_error *order_rows(drafter *self) {
    for (unsigned i = 0; i < self->recorder->options.workers; i++) {
        pt_recording_worker *worker = &self->recorder->workers[i];
        PT_TRY_ALLOC(PT_RESERVE(&self->order, self->order.count + worker->rows.count + 1));
        for (size_t j = 0; j < worker->rows.count; j++) {
            pt_test_row row = worker->rows.items[j];
            self->order.items[self->order.count++] =
                (pt_keyed){(uint64_t)row.function << 32 | row.test, (uintptr_t)row.bits};
        }
        PT_VECTOR_FREE(&worker->rows);
        pt_map_free(&worker->seen);
        worker->evaluator.arena = worker->evaluator.part_arena = &worker->arena;
    }
    PT_TRY_ALLOC(pt_sort_keyed(self->order.items, self->order.count));
    for (size_t i = 0; i < self->order.count; i++) {
        tested_function *function = &self->functions[self->order.items[i].key >> 32];
        function->first_row = function->end_row ? function->first_row : i;
        function->end_row = i + 1;
    }
    return NULL;
}

/* Leaves each probe's tests in `ids`, in room for as many as the function has rows. */
static void transpose(const pt_keyed *rows, size_t row_count, size_t word, uint32_t *ids,
                      size_t counts[64]) {
    for (size_t i = 0; i < row_count; i++) {
        uint32_t test = (uint32_t)rows[i].key;
        const uint64_t *bits = (const uint64_t *)(uintptr_t)rows[i].value;
        for (uint64_t rest = bits[word]; rest; rest &= rest - 1) {
            size_t bit = (size_t)__builtin_ctzll(rest);
            uint32_t *column = ids + bit * row_count;
            if (!counts[bit] || column[counts[bit] - 1] != test)
                column[counts[bit]++] = test;
        }
    }
}

static pt_error *find_columns(void *context, size_t item, unsigned worker_index) {
    const drafter *self = context;
    pt_recording_worker *worker = &self->recorder->workers[worker_index];
    tested_function *function = &self->functions[item];
    PT_TRY(pt_evaluate_single(self->recorder->options.mapping, (uint32_t)item,
                              &(pt_function_counts){0}, &worker->evaluator, &function->shape));
    size_t row_count = function->end_row - function->first_row;
    size_t probe_count = pt_probe_count(&function->shape);
    if (!row_count)
        return NULL;
    pt_arena_reset(&worker->scratch);
    pt_map_clear(&worker->seen);
    uint32_t *ids = pt_arena_alloc(&worker->scratch, 64 * row_count * sizeof *ids);
    pt_test_set *columns = function->columns =
        PT_ARENA_NEW(&worker->arena, pt_test_set, probe_count);
    PT_TRY_ALLOC(ids && columns);
    for (size_t first = 0; first < probe_count; first += 64) {
        size_t counts[64] = {0};
        transpose(self->order.items + function->first_row, row_count, first / 64, ids, counts);
        for (size_t i = 0; i < 64; i++) {
            if (!counts[i])
                continue;
            const uint32_t *column = ids + i * row_count;
            size_t size = counts[i] * sizeof *ids;
            uint64_t key = pt_hash(column, size);
            uint32_t twin;
            if (pt_map_get(&worker->seen, key, &twin) && columns[twin].count == counts[i] &&
                memcmp(columns[twin].ids, column, size) == 0) {
                columns[first + i] = columns[twin];
                continue;
            }
            columns[first + i] =
                (pt_test_set){pt_arena_copy(&worker->arena, column, size), counts[i]};
            PT_TRY_ALLOC(columns[first + i].ids && pt_map_add(&worker->seen, key, first + i));
        }
    }
    return NULL;
}

static pt_test_set tests_of(const tested_function *function, size_t probe) {
    return function->columns ? function->columns[probe] : (pt_test_set){0};
}

static bool counts_in_report(const file_draft *file, pt_position site, unsigned flags) {
    const pt_source_file *reported = file->reported;
    return reported && reported->kept &&
           !(pt_line_is_excluded(reported, site.line, flags | PT_LINE_IN_RANGE) &&
             pt_standing_at(reported, site, flags) >= PT_EXCLUDED);
}

static pt_error *add_function_sites(file_draft *file, const tested_function *function,
                                    pt_arena *arena) {
    const pt_coverage_function *shape = &function->shape;
    pt_test_site site = {.start = shape->start,
                         .number = (uint32_t)pt_stored_hash(shape->name),
                         .kind = PT_SITE_FUNCTION,
                         .name = pt_arena_string(arena, shape->name),
                         .tests = tests_of(function, 0)};
    for (uint32_t i = 0; i < shape->parts[PT_MAIN_PART + 1].first_region; i++)
        if (shape->regions[i].kind != PT_REGION_SKIPPED &&
            pt_position_key(shape->regions[i].end) > pt_position_key(site.end))
            site.end = shape->regions[i].end;
    PT_TRY_ALLOC(site.name && PT_PUSH(&file->sites, site));
    for (size_t i = 0; function->columns && i < 2 * (size_t)shape->branch_count; i++) {
        const pt_branch *branch = &shape->branches[i / 2];
        site = (pt_test_site){.start = pt_site_of(shape, branch->part, branch->start),
                              .end = branch->end,
                              .number = branch->part * 2 + i % 2,
                              .kind = PT_SITE_OUTCOME,
                              .tests = tests_of(function, pt_branch_probe(shape, 0) + i)};
        site.counts = counts_in_report(file, site.start, PT_EXCLUDE_ANY);
        PT_TRY_ALLOC(!site.tests.count || PT_PUSH(&file->sites, site));
    }
    return NULL;
}

/* The regions of a file that have one range. */
typedef struct {
    pt_test_set tests;
    uint32_t next; /* from 1 */
} range_member;

typedef struct {
    pt_view view;
    PT_VECTOR(range_member) members;
    pt_map by_range;
} line_finder;

static void free_line_finder(line_finder *self) {
    pt_view_free(&self->view);
    PT_VECTOR_FREE(&self->members);
    pt_map_free(&self->by_range);
}

/* Each range becomes one span, whose count is the number of its first member. */
static pt_error *add_region(line_finder *self, const pt_region *region, pt_test_set tests) {
    pt_spans *spans = &self->view.scratch->spans;
    uint64_t range[] = {pt_position_key(region->start), pt_position_key(region->end)};
    uint64_t key = pt_hash(range, sizeof range);
    uint32_t place;
    if (!pt_map_get(&self->by_range, key, &place)) {
        PT_TRY_ALLOC(PT_PUSH(&self->members, (range_member){tests, 0}) &&
                     pt_map_add(&self->by_range, key, spans->count) &&
                     PT_PUSH(spans, pt_span_of(region, self->members.count, 0)));
        return NULL;
    }
    pt_span *span = &spans->items[place];
    span->kind = PT_MIN(span->kind, region->kind);
    if (tests.count && tests.ids != self->members.items[span->count - 1].tests.ids) {
        PT_TRY_ALLOC(PT_PUSH(&self->members, (range_member){tests, (uint32_t)span->count}));
        span->count = self->members.count;
    }
    return NULL;
}

static pt_error *add_range_to_line(const line_finder *self, file_draft *file, pt_test_site site,
                                   const pt_segment *segment) {
    for (uint64_t at = segment->count; at; at = self->members.items[at - 1].next) {
        site.tests = self->members.items[at - 1].tests;
        PT_TRY_ALLOC(!site.tests.count || PT_PUSH(&file->sites, site));
    }
    return NULL;
}

/* A line has the tests of the regions that pt_line_at takes its count from. */
static pt_error *add_line_sites(file_draft *file) {
    PT_SCOPED(free_line_finder) line_finder self = {0};
    PT_TRY(pt_view_prepare(&self.view));
    for (const part_use *use = file->uses.items; use < file->uses.items + file->uses.count; use++) {
        const pt_coverage_function *shape = &use->function->shape;
        for (uint32_t i = shape->parts[use->part].first_region;
             i < shape->parts[use->part + 1].first_region; i++)
            PT_TRY(
                add_region(&self, &shape->regions[i], tests_of(use->function, pt_region_probe(i))));
    }
    PT_TRY(pt_build_segments(self.view.scratch, &self.view.segments));
    pt_line_walk walk = pt_walk_lines(&self.view);
    for (uint32_t number = 1, last = pt_view_last_line(&self.view); number <= last; number++) {
        pt_line line = pt_line_at(&walk, number);
        if (!line.mapped)
            continue;
        pt_test_site site = {.start.line = number, .end.line = number, .kind = PT_SITE_LINE};
        site.counts =
            file->reported && file->reported->kept &&
            !pt_line_is_excluded(file->reported, number, PT_LINE_EXCLUDED | PT_LINE_DIRECTIVE);
        size_t count_before = file->sites.count;
        if (line.wrapped)
            PT_TRY(add_range_to_line(&self, file, site, line.wrapped));
        for (size_t i = 0; i < line.segment_count; i++)
            if (line.segments[i].has_count && line.segments[i].is_entry && !line.segments[i].is_gap)
                PT_TRY(add_range_to_line(&self, file, site, &line.segments[i]));
        site.counts = site.counts && !pt_line_is_excluded(file->reported, number, PT_LINE_SPARED);
        PT_TRY_ALLOC(file->sites.count > count_before || PT_PUSH(&file->sites, site));
    }
    return NULL;
}

static pt_error *keep_text(file_draft *file, pt_recording_worker *worker) {
    if (file->reported && file->reported->has_changed)
        return NULL;
    PT_SCOPED(pt_source_free) pt_source_text text = {0};
    pt_error *error = pt_source_read(&text, file->source);
    if (!error || error->code == PT_ERROR_NO_MEMORY)
        return error ? error
                     : pt_pack_text(&text, &worker->framer, &worker->scratch, &file->result);
    pt_error_free(error);
    return NULL;
}

static pt_error *finish_file(void *context, size_t item, unsigned worker_index) {
    const drafter *self = context;
    pt_recording_worker *worker = &self->recorder->workers[worker_index];
    file_draft *file = &self->files[item];
    if (!file->uses.count)
        return NULL;
    PT_SCOPED(pt_arena_free) pt_arena names = {0};
    PT_TRY(add_line_sites(file));
    for (size_t i = 0; i < file->uses.count; i++)
        if (file->uses.items[i].part == PT_MAIN_PART)
            PT_TRY(add_function_sites(file, file->uses.items[i].function, &names));
    PT_TRY(pt_pack_sites(&file->sites, self->index->tests.count, &worker->framer, &worker->scratch,
                         &file->result));
    PT_VECTOR_FREE(&file->sites);
    PT_TRY_ALLOC(file->result.path = pt_arena_string(
                     &worker->scratch, pt_relative_path(file->source->path, self->index->root)));
    return keep_text(file, worker);
}

static int compare_ids(const void *a, const void *b) {
    return PT_COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static pt_error *add_program_sites(drafter *self, pt_raw_layout *layout, size_t number) {
    PT_SORT(&layout->tests, compare_ids);
    pt_test_site site = {.kind = PT_SITE_PROGRAM, .tests.ids = layout->tests.items};
    for (size_t i = 0; i < layout->tests.count; i++)
        if (!i || layout->tests.items[i] != layout->tests.items[site.tests.count - 1])
            layout->tests.items[site.tests.count++] = layout->tests.items[i];
    for (size_t i = 0; i < layout->links.count; i++) {
        const pt_coverage_function *shape = &self->functions[layout->links.items[i].function].shape;
        for (uint32_t part = 0; part < shape->part_count; part++) {
            file_draft *file = &self->files[shape->parts[part].file->index];
            PT_TRY_ALLOC(file->last_layout == number || PT_PUSH(&file->sites, site));
            file->last_layout = number;
        }
    }
    return NULL;
}

static pt_error *draft_files(drafter *self, const pt_coverage *report) {
    const pt_coverage *model = &self->recorder->model;
    PT_TRY_ALLOC(self->files = PT_ARENA_NEW(&self->arena, file_draft, model->all_files.count));
    self->file_count = model->all_files.count;
    PT_SCOPED(pt_map_free) pt_map by_path = {0};
    for (size_t i = 0; i < report->all_files.count; i++)
        PT_TRY_ALLOC(pt_map_add(&by_path, report->all_files.items[i]->path_hash, i));
    for (size_t i = 0; i < self->file_count; i++) {
        uint32_t place;
        self->files[i].source = model->all_files.items[i];
        if (pt_map_get(&by_path, model->all_files.items[i]->path_hash, &place))
            self->files[i].reported = report->all_files.items[place];
    }
    size_t function_count = pt_mapped_function_count(self->recorder->options.mapping);
    for (tested_function *each = self->functions; each < self->functions + function_count; each++) {
        for (uint32_t part = 0; part < each->shape.part_count; part++) {
            const pt_source_file *source = each->shape.parts[part].file;
            PT_TRY_ALLOC(!source->kept ||
                         PT_PUSH(&self->files[source->index].uses, (part_use){each, part}));
        }
    }
    for (size_t i = 0; i < self->recorder->layouts.count; i++)
        PT_TRY(add_program_sites(self, self->recorder->layouts.items[i], i + 1));
    return NULL;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const pt_tested_file *)a)->path, ((const pt_tested_file *)b)->path);
}

pt_error *pt_recorder_finish(pt_test_recorder *recorder, const pt_coverage *report,
                             pt_test_index *index) {
    PT_SCOPED(free_drafter) drafter self = {.recorder = recorder, .index = index};
    unsigned workers = recorder->options.workers;
    size_t function_count = pt_mapped_function_count(recorder->options.mapping);
    PT_TRY_ALLOC(self.functions = PT_ARENA_NEW(&self.arena, tested_function, function_count));
    PT_TRY(order_rows(&self));
    PT_TRY(pt_parallel_for(workers, function_count, find_columns, &self));
    PT_VECTOR_FREE(&self.order);
    PT_TRY(draft_files(&self, report));
    for (unsigned i = 0; i < workers; i++)
        pt_arena_free(&recorder->workers[i].scratch);
    PT_TRY(pt_parallel_for(workers, self.file_count, finish_file, &self));
    for (unsigned i = 0; i < workers; i++)
        pt_arena_adopt(&index->arena, &recorder->workers[i].scratch);
    for (size_t i = 0; i < self.file_count; i++)
        PT_TRY_ALLOC(!self.files[i].result.path || PT_PUSH(&index->files, self.files[i].result));
    PT_SORT(&index->files, compare_paths);
    return NULL;
}
