#include "report/export/export.h"

#include "base/escape.h"
#include "coverage/totals.h"
#include "os/parallel.h"
#include "report/format.h"

#include <inttypes.h>
#include <time.h>

typedef struct {
    const pt_source_file *file;
    pt_string path;
    pt_string folder;
    pt_totals totals;
} class_entry;

typedef struct {
    pt_view view;
    pt_merged_branches branches;
    pt_output name;
} scratch;

typedef struct {
    const pt_coverage *coverage;
    const pt_listing_options *options;
    class_entry *classes;
    size_t class_count;
    scratch *workers;
} exporter;

/* Steps through a file's lines of code, with the branch outcomes on each. */
typedef struct {
    const scratch *source;
    pt_line_walk lines;
    size_t branch;
} line_walk;

static int compare_classes(const void *a, const void *b) {
    const class_entry *first = a;
    const class_entry *second = b;
    int order = pt_string_compare(first->folder, second->folder);
    return order ? order : pt_string_compare(first->path, second->path);
}

/* Like Cobertura, gives 1 where there is nothing to cover. Rounds down, so 1 means all. */
static void put_rate(pt_output *output, const char *name, pt_ratio ratio) {
    const uint64_t scale = 10000;
    uint64_t rate = ratio.count ? ratio.covered * scale / ratio.count : scale;
    pt_putf(output, " %s=\"%" PRIu64 ".%04" PRIu64 "\"", name, rate / scale, rate % scale);
}

static void put_rates(pt_output *output, const pt_totals *totals) {
    put_rate(output, "line-rate", totals->lines);
    put_rate(output, "branch-rate", totals->branches);
    pt_put(output, " complexity=\"0\"");
}

static void put_attribute(pt_output *output, const char *lead, pt_string value) {
    pt_putf(output, "%s=\"", lead);
    pt_put_markup_text(output, value);
    pt_put_char(output, '"');
}

static pt_line next_line(line_walk *walk, uint32_t number, pt_ratio *outcomes) {
    const pt_merged_branches *branches = &walk->source->branches;
    *outcomes = (pt_ratio){0};
    for (; walk->branch < branches->count; walk->branch++) {
        const pt_merged_branch *branch = &branches->items[walk->branch];
        if (branch->site.line > number)
            break;
        if (branch->site.line == number)
            pt_add_outcomes(outcomes, &branch->branch);
    }
    return pt_line_at(&walk->lines, number);
}

static void put_line(pt_output *output, uint32_t number, uint64_t hits, pt_ratio outcomes) {
    pt_put(output, "<line number=\"");
    pt_put_u64(output, number);
    pt_put(output, "\" hits=\"");
    pt_put_u64(output, PT_MIN(hits, INT64_MAX)); /* most readers are written in Java or C# */
    if (!outcomes.count) {
        pt_put(output, "\" branch=\"false\"/>\n");
        return;
    }
    pt_put(output, "\" branch=\"true\" condition-coverage=\"");
    pt_put_u64(output, outcomes.covered * 100 / outcomes.count);
    pt_put(output, "% (");
    pt_put_u64(output, outcomes.covered);
    pt_put_char(output, '/');
    pt_put_u64(output, outcomes.count);
    pt_put(output, ")\"/>\n");
}

/* Adds the lines from `first` to `last` to `totals`, and writes them unless `output` is NULL. */
static void visit_lines(line_walk walk, uint32_t first, uint32_t last, pt_totals *totals,
                        pt_output *output) {
    for (uint32_t number = first; number >= first && number <= last; number++) {
        pt_ratio outcomes;
        pt_line line = next_line(&walk, number, &outcomes);
        if (!line.mapped)
            continue;
        totals->lines.count++;
        totals->lines.covered += line.count > 0;
        totals->branches.count += outcomes.count;
        totals->branches.covered += outcomes.covered;
        if (output)
            put_line(output, number, line.count, outcomes);
    }
}

/* The instantiations of a template are one method. */
static void put_methods(const exporter *self, scratch *worker, pt_output *output) {
    const pt_source_file *file = worker->view.file;
    line_walk walk = {worker, pt_walk_lines(&worker->view), 0};
    for (size_t i = 0; i < file->group_count; i++) {
        const pt_function_group *group = &file->groups[i];
        const pt_coverage_function *function = group->functions[0];
        uint32_t first = function->start.line;
        if (!first || pt_line_is_excluded(file, first, PT_EXCLUDE_LINE))
            continue;
        pt_ratio outcomes;
        next_line(&walk, first - 1, &outcomes);
        pt_totals totals = {0};
        visit_lines(walk, first, function->end_line, &totals, NULL);

        pt_put(output, "<method name=\"");
        pt_put_name_as_markup(output, self->options, function, &worker->name);
        pt_put(output, "\" signature=\"\"");
        put_rates(output, &totals);
        pt_put(output, "><lines>\n");
        visit_lines(walk, first, function->end_line, &totals, output);
        pt_put(output, "</lines></method>\n");
    }
}

static bool starts_package(const exporter *self, size_t item) {
    return item == 0 || item == self->class_count ||
           !pt_string_equal(self->classes[item].folder, self->classes[item - 1].folder);
}

static void begin_package(const exporter *self, size_t first, pt_output *output) {
    pt_totals totals = self->classes[first].totals;
    for (size_t i = first + 1; !starts_package(self, i); i++)
        pt_totals_add(&totals, &self->classes[i].totals);
    pt_string folder = self->classes[first].folder;
    put_attribute(output, "<package name",
                  folder.size > 1 ? (pt_string){folder.data, folder.size - 1} : pt_string_of("."));
    put_rates(output, &totals);
    pt_put(output, "><classes>\n");
}

static pt_error *render_class(void *context, size_t item, unsigned worker_index,
                              pt_output *output) {
    const exporter *self = context;
    const class_entry *entry = &self->classes[item];
    scratch *worker = &self->workers[worker_index];
    PT_TRY(pt_view_file(&worker->view, self->coverage, entry->file, PT_VIEW_SEGMENTS));
    PT_TRY(pt_merge_branches(&worker->view, entry->file, &worker->branches));

    if (starts_package(self, item))
        begin_package(self, item, output);
    put_attribute(output, "<class name", entry->path);
    put_attribute(output, " filename", entry->path);
    put_rates(output, &entry->totals);
    pt_put(output, ">\n<methods>\n");
    put_methods(self, worker, output);
    pt_put(output, "</methods>\n<lines>\n");
    visit_lines((line_walk){worker, pt_walk_lines(&worker->view), 0}, 1,
                pt_view_last_line(&worker->view), &(pt_totals){0}, output);
    pt_put(output, "</lines>\n</class>\n");
    if (starts_package(self, item + 1))
        pt_put(output, "</classes></package>\n");
    return NULL;
}

/* There is no DOCTYPE: some readers refuse one, and others try to download the DTD. */
static void put_head(pt_output *output, const pt_totals *sum, const char *root) {
    pt_put(output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage");
    put_rates(output, sum);
    pt_putf(output,
            " lines-covered=\"%" PRIu64 "\" lines-valid=\"%" PRIu64 "\" branches-covered=\"%" PRIu64
            "\" branches-valid=\"%" PRIu64 "\" version=\"proftally " PT_VERSION
            "\" timestamp=\"%lld\">\n<sources><source>",
            sum->lines.covered, sum->lines.count, sum->branches.covered, sum->branches.count,
            (long long)time(NULL));
    size_t size = strlen(root);
    pt_put_markup_text(output, (pt_string){root, size > 1 ? size - 1 : size});
    pt_put(output, "</source></sources>\n<packages>\n");
}

pt_error *pt_export_cobertura(const pt_coverage *coverage, const pt_listing_options *options,
                              const char *root, pt_output *output, pt_totals *sum) {
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    PT_TRY(pt_coverage_totals(coverage, &per_file, sum));
    size_t count = coverage->files.count;
    unsigned threads = pt_thread_count(coverage->threads, count);
    PT_SCOPED(pt_free_pointer) class_entry *classes = calloc(count + 1, sizeof *classes);
    PT_SCOPED(pt_free_pointer) scratch *workers = calloc(threads, sizeof *workers);
    PT_TRY_ALLOC(classes && workers);
    for (size_t i = 0; i < count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        pt_string path = pt_relative_path(file->local_path, root);
        classes[i] = (class_entry){file, path, pt_folder_of(path), per_file[i]};
    }
    qsort(classes, count, sizeof *classes, compare_classes);

    put_head(output, sum, root);
    exporter self = {coverage, options, classes, count, workers};
    pt_error *error = pt_parallel_render(threads, count, render_class, &self, output);
    pt_put(output, "</packages>\n</coverage>\n");
    for (unsigned i = 0; i < threads; i++) {
        pt_view_free(&workers[i].view);
        PT_VECTOR_FREE(&workers[i].branches);
        pt_output_free(&workers[i].name);
    }
    return error;
}
