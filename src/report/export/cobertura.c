/* A folder is a package and a file is a class. */
#include "report/export/services.h"

#include "base/escape.h"
#include "coverage/tabulate.h"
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
    pt_tabulator file;
    pt_output name;
} scratch;

typedef struct {
    const pt_coverage *coverage;
    const pt_listing_options *options;
    class_entry *classes;
    size_t class_count;
    scratch *workers;
} exporter;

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

/* A line of the class, as it goes into the method that it belongs to. */
typedef struct {
    const pt_line_row *row;
    pt_ratio outcomes;
    size_t method, next; /* the next line of that method; both SIZE_MAX for none */
} owned_line;

/*
 * A line belongs to the innermost function around it, so that no line is in two methods. One that
 * ran does not belong to a function that never did, such as a lambda that starts on it.
 */
static pt_error *find_owners(const pt_line_table *table, owned_line *lines, size_t *first_lines) {
    const pt_function_row *functions = table->functions.items;
    PT_SCOPED(pt_vector_release) PT_VECTOR(size_t) open = {0};
    pt_row_walk walk = {.table = table};
    for (size_t i = 0, next = 0; i < table->lines.count; i++) {
        const pt_line_row *row = lines[i].row = pt_next_row(&walk, &lines[i].outcomes);
        for (; next < table->functions.count && functions[next].first_line <= row->line; next++)
            PT_TRY_ALLOC(PT_PUSH(&open, next));
        while (open.count && functions[open.items[open.count - 1]].function->end_line < row->line)
            open.count--;
        lines[i].method = SIZE_MAX;
        for (size_t depth = open.count; depth-- && lines[i].method == SIZE_MAX;) {
            const pt_function_row *function = &functions[open.items[depth]];
            if (function->function->end_line >= row->line && (function->count || !row->count))
                lines[i].method = open.items[depth];
        }
    }
    memset(first_lines, 0xff, table->functions.count * sizeof *first_lines);
    for (size_t i = table->lines.count; i--;)
        if (lines[i].method != SIZE_MAX) {
            lines[i].next = first_lines[lines[i].method];
            first_lines[lines[i].method] = i;
        }
    return NULL;
}

/* The instantiations of a template are one method. */
static void put_method(const exporter *self, scratch *worker, const pt_function_row *function,
                       const owned_line *lines, size_t first, pt_output *output) {
    pt_totals totals = {0};
    for (size_t i = first; i != SIZE_MAX; i = lines[i].next)
        pt_totals_add(&totals, &(pt_totals){.lines = {1, lines[i].row->count != 0},
                                            .branches = lines[i].outcomes});
    if (first == SIZE_MAX)
        totals.lines = (pt_ratio){1, function->count != 0};
    pt_put(output, "<method name=\"");
    pt_put_name_as_markup(output, self->options, function->function, &worker->name);
    pt_put(output, "\" signature=\"\"");
    put_rates(output, &totals);
    pt_put(output, "><lines>\n");
    for (size_t i = first; i != SIZE_MAX; i = lines[i].next)
        put_line(output, lines[i].row->line, lines[i].row->count, lines[i].outcomes);
    pt_put(output, "</lines></method>\n");
}

static pt_error *put_methods_and_lines(const exporter *self, scratch *worker, pt_output *output) {
    const pt_line_table *table = &worker->file.table;
    PT_SCOPED(pt_free_pointer) owned_line *lines = calloc(table->lines.count + 1, sizeof *lines);
    PT_SCOPED(pt_free_pointer) size_t *first_lines =
        calloc(table->functions.count + 1, sizeof *first_lines);
    PT_TRY_ALLOC(lines && first_lines);
    PT_TRY(find_owners(table, lines, first_lines));
    pt_put(output, "<methods>\n");
    for (size_t i = 0; i < table->functions.count; i++)
        put_method(self, worker, &table->functions.items[i], lines, first_lines[i], output);
    pt_put(output, "</methods>\n<lines>\n");
    for (size_t i = 0; i < table->lines.count; i++)
        put_line(output, lines[i].row->line, lines[i].row->count, lines[i].outcomes);
    pt_put(output, "</lines>\n");
    return NULL;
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
    PT_TRY(pt_tabulate(&worker->file, self->coverage, entry->file, false));

    if (starts_package(self, item))
        begin_package(self, item, output);
    put_attribute(output, "<class name", entry->path);
    put_attribute(output, " filename", entry->path);
    put_rates(output, &entry->totals);
    pt_put(output, ">\n");
    PT_TRY(put_methods_and_lines(self, worker, output));
    pt_put(output, "</class>\n");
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

pt_error *pt_export_cobertura(const pt_result *result, const pt_listing_options *options,
                              pt_output *output, pt_totals *sum) {
    const pt_coverage *coverage = result->coverage;
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    PT_TRY(pt_coverage_totals(coverage, &per_file, sum));
    size_t count = coverage->files.count;
    unsigned threads = pt_thread_count(coverage->threads, count);
    PT_SCOPED(pt_free_pointer) class_entry *classes = calloc(count + 1, sizeof *classes);
    PT_SCOPED(pt_free_pointer) scratch *workers = pt_new_workers(threads, sizeof *workers);
    PT_TRY_ALLOC(classes && workers);
    count = 0;
    for (size_t i = 0; i < coverage->files.count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        pt_string path = pt_shown_path(result, file->path);
        if (per_file[i].lines.count || per_file[i].functions.count)
            classes[count++] = (class_entry){file, path, pt_folder_of(path), per_file[i]};
    }
    pt_qsort(classes, count, sizeof *classes, compare_classes);

    put_head(output, sum, result->base);
    exporter self = {coverage, options, classes, count, workers};
    pt_error *error = pt_parallel_render(threads, count, render_class, &self, output);
    pt_put(output, "</packages>\n</coverage>\n");
    for (unsigned i = 0; i < threads; i++) {
        pt_tabulator_free(&workers[i].file);
        pt_output_free(&workers[i].name);
    }
    return error;
}
