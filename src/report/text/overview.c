#include "report/text/overview.h"

#include "coverage/tabulate.h"
#include "os/parallel.h"

typedef struct {
    const pt_coverage *coverage;
    pt_overview_row *rows;
    pt_tabulator *workers;
} builder;

static pt_error *build_row(void *context, size_t item, unsigned worker) {
    const builder *self = context;
    const pt_source_file *file = self->coverage->files.items[item];
    pt_tabulator *tabulator = &self->workers[worker];
    PT_TRY(pt_tabulate(tabulator, self->coverage, file, true));
    self->rows[item].totals = tabulator->totals;
    size_t next = 0;
    for (pt_line_range range; pt_next_missed_range(file, &tabulator->table, &next, &range);)
        PT_TRY_ALLOC(PT_PUSH(&self->rows[item].missed, range));
    return NULL;
}

static bool is_empty(const pt_totals *totals) {
    bool empty = true;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        empty &= pt_metric_ratio(totals, metric).count == 0;
    return empty;
}

pt_error *pt_overview_build(pt_overview *overview) {
    const pt_coverage *coverage = overview->result->coverage;
    size_t count = coverage->files.count;
    unsigned threads = pt_thread_count(coverage->threads, count);
    PT_SCOPED(pt_free_pointer) pt_tabulator *workers = pt_new_workers(threads, sizeof *workers);
    PT_TRY_ALLOC(workers && (overview->rows = calloc(count + 1, sizeof *overview->rows)));
    pt_error *error =
        pt_parallel_for(threads, count, build_row, &(builder){coverage, overview->rows, workers});
    for (unsigned i = 0; i < threads; i++)
        pt_tabulator_free(&workers[i]);

    for (size_t i = 0; i < count; i++) {
        pt_overview_row row = overview->rows[i];
        pt_totals_add(&overview->sum, &row.totals);
        if (is_empty(&row.totals)) {
            PT_VECTOR_FREE(&row.missed);
            continue;
        }
        row.path = pt_shown_path(overview->result, coverage->files.items[i]->path);
        overview->rows[overview->row_count++] = row;
    }
    return error;
}

void pt_overview_free(pt_overview *overview) {
    for (size_t i = 0; i < overview->row_count; i++)
        PT_VECTOR_FREE(&overview->rows[i].missed);
    free(overview->rows);
    *overview = (pt_overview){0};
}

bool pt_overview_shows(const pt_overview *overview, pt_metric metric) {
    return metric == PT_METRIC_LINES ||
           (metric != PT_METRIC_INSTANTIATIONS && pt_metric_ratio(&overview->sum, metric).count);
}
