#include "report/text/overview.h"

#include "coverage/totals.h"
#include "os/parallel.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    const pt_coverage *coverage;
    pt_overview_row *rows;
    pt_view *views; /* one per worker */
} builder;

static pt_error *find_missed_lines(const pt_view *view, pt_line_ranges *missed) {
    pt_line_walk walk = pt_walk_lines(view);
    bool in_range = false;
    for (uint32_t before = 0; before < pt_view_last_line(view); before++) {
        pt_line line = pt_line_at(&walk, before + 1);
        if (pt_line_is_excluded(view->file, line.number, PT_EXCLUDE_LINE) || line.count) {
            in_range = false;
        } else if (line.mapped && in_range) {
            missed->items[missed->count - 1].last = line.number;
        } else if (line.mapped) {
            PT_TRY_ALLOC(PT_PUSH(missed, (pt_line_range){line.number, line.number}));
            in_range = true;
        }
    }
    return NULL;
}

static pt_error *build_row(void *context, size_t item, unsigned worker) {
    const builder *self = context;
    pt_view *view = &self->views[worker];
    PT_TRY(pt_view_file(view, self->coverage, self->coverage->files.items[item], PT_VIEW_SEGMENTS));
    PT_TRY(find_missed_lines(view, &self->rows[item].missed));
    return pt_view_totals(view, self->coverage, &self->rows[item].totals);
}

static bool is_empty(const pt_totals *totals) {
    bool empty = true;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        empty &= pt_metric_ratio(totals, metric).count == 0;
    return empty;
}

pt_error *pt_overview_build(pt_overview *overview, const pt_coverage *coverage, const char *root) {
    size_t count = coverage->files.count;
    unsigned threads = pt_thread_count(coverage->threads, count);
    PT_SCOPED(pt_free_pointer) pt_view *views = calloc(threads, sizeof *views);
    PT_TRY_ALLOC(views && (overview->rows = calloc(count + 1, sizeof *overview->rows)));
    pt_error *error =
        pt_parallel_for(threads, count, build_row, &(builder){coverage, overview->rows, views});
    for (unsigned i = 0; i < threads; i++)
        pt_view_free(&views[i]);

    for (size_t i = 0; i < count; i++) {
        pt_overview_row row = overview->rows[i];
        if (is_empty(&row.totals)) {
            PT_VECTOR_FREE(&row.missed);
            continue;
        }
        row.path = pt_relative_path(coverage->files.items[i]->local_path, root);
        pt_totals_add(&overview->sum, &row.totals);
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

pt_range_text pt_format_range(pt_line_range range) {
    pt_range_text formatted;
    if (range.first == range.last)
        snprintf(formatted.text, sizeof formatted.text, "%" PRIu32, range.first);
    else
        snprintf(formatted.text, sizeof formatted.text, "%" PRIu32 "-%" PRIu32, range.first,
                 range.last);
    return formatted;
}

bool pt_overview_shows(const pt_overview *overview, pt_metric metric) {
    return metric == PT_METRIC_LINES ||
           (metric != PT_METRIC_INSTANTIATIONS && pt_metric_ratio(&overview->sum, metric).count);
}
