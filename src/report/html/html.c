/* Lays out the report: which pages there are, where they go and how they link to each other. */
#include "report/html/html.h"

#include "base/escape.h"
#include "base/map.h"
#include "base/sort.h"
#include "base/text.h"
#include "os/file.h"
#include "os/output_file.h"
#include "os/parallel.h"
#include "report/format.h"
#include "report/html/findings.h"
#include "report/html/listing.h"
#include "report/html/old_pages.h"
#include "report/html/page.h"
#include "report/html/summary.h"
#include "report/html/tests.h"

#include <limits.h>
#include <stdio.h>

static const uint8_t style[] = {
#include "assets/source.css.inc"
#include "assets/tests.css.inc"
#include "assets/tree.css.inc"
    0};
static const uint8_t script[] = {
#include "assets/report.js.inc" /* first, since the others use it */

#include "assets/copy.js.inc"
#include "assets/folds.js.inc"
#include "assets/marks.js.inc"
#include "assets/search.js.inc"
#include "assets/source.js.inc"
#include "assets/syntax.js.inc"
#include "assets/tests.js.inc"
#include "assets/tree.js.inc"
#include "assets/treemap.js.inc"
    0};
static const uint8_t source_controls[] = {
#include "assets/controls.html.inc"
};
static const uint8_t test_controls[] = {
#include "assets/tests.html.inc"
};
static const uint8_t help[] = {
#include "assets/help.html.inc"
};
static const char *const styles[] = {(const char *)style, NULL};
static const char *const scripts[] = {(const char *)script, NULL};

/* Replacing a page frees the old one's blocks, which waits for the disk and leaves a core idle. */
enum { THREADS_WAITING_FOR_DISK = 1 };

typedef struct {
    pt_html_writer writer;
    pt_output search_rows;
    pt_arena arena;
} worker;

typedef struct {
    const pt_listing_options *options;
    const char *folder;
    pt_html_entry *entries;
    size_t count;
    pt_html_folder top;
    pt_keyed *page_order; /* the values are indexes into `entries` */
    pt_map page_keys;
    worker *workers;
    unsigned threads;
    pt_arena arena;
} report;

/* A page that is being written into the report's folder. */
typedef struct {
    pt_output output;
    char root[PT_PATH_LIMIT]; /* the way back to the top of the report */
    pt_html_stamp stamp;
} page_file;

/*
 * The entries are still in the order of the files. One that a diff has left out is added if its
 * lines lost or gained coverage, so that they can be seen.
 */
static pt_error *find_changes(report *self, const pt_comparison *comparison) {
    PT_SCOPED(pt_map_free) pt_map by_file = {0};
    for (size_t i = 0; i < self->count; i++)
        PT_TRY_ALLOC(pt_map_add(&by_file, self->entries[i].file->index, i));
    for (size_t i = 0; i < comparison->files.count; i++) {
        const pt_file_change *change = &comparison->files.items[i];
        uint32_t found;
        if (change->file && pt_map_get(&by_file, change->file->index, &found))
            self->entries[found].change = change;
        else if (change->file && (change->lost.count || change->gained.count))
            self->entries[self->count++] =
                (pt_html_entry){change->file, pt_string_of(change->file->path), .change = change,
                                .is_outside_diff = true};
    }
    return NULL;
}

static pt_error *start_report(report *self, const pt_coverage *coverage) {
    const pt_comparison *comparison =
        self->options->result ? self->options->result->comparison : NULL;
    size_t count = self->count = coverage->files.count;
    unsigned threads = pt_thread_count(coverage->threads, count);
    if (self->folder && !coverage->threads && threads > 1)
        threads = pt_thread_count(threads + THREADS_WAITING_FOR_DISK, count);
    PT_TRY_ALLOC(self->entries = PT_ARENA_NEW(&self->arena, pt_html_entry,
                                              count + (comparison ? comparison->files.count : 0)));
    PT_TRY_ALLOC(self->workers = PT_ARENA_NEW(&self->arena, worker, threads));
    self->threads = threads;
    for (unsigned i = 0; i < threads; i++) {
        self->workers[i].writer.coverage = coverage;
        self->workers[i].writer.options = self->options;
    }
    for (size_t i = 0; i < count; i++) {
        self->entries[i].file = coverage->files.items[i];
        self->entries[i].path = pt_string_of(coverage->files.items[i]->path);
    }
    return comparison ? find_changes(self, comparison) : NULL;
}

static void arrange_as_tree(report *self) {
    pt_qsort(self->entries, self->count, sizeof *self->entries, pt_html_compare_entries);
    self->top = pt_html_folder_of(self->entries, self->count);
}

static void free_report(report *self) {
    for (unsigned i = 0; i < self->threads; i++) {
        pt_html_writer_free(&self->workers[i].writer);
        pt_output_free(&self->workers[i].search_rows);
        pt_arena_free(&self->workers[i].arena);
    }
    pt_map_free(&self->page_keys);
    pt_arena_free(&self->arena);
}

static pt_string title_of(const report *self) {
    const char *title = self->options->title;
    return pt_string_of(title && *title ? title : "Coverage");
}

static pt_string below_top(const report *self, pt_string path) {
    return (pt_string){path.data + self->top.path.size, path.size - self->top.path.size};
}

/* Whether a file system can hold the page, and no folder's page has its name. */
static bool is_usable_page(pt_string page) {
    bool usable = page.size < PT_PATH_LIMIT / 2 && !pt_ends_with(page, "/index.html");
    for (pt_string name; usable && page.size;) {
        bool is_folder = pt_split(page, '/', &name, &page);
        usable = name.size <= PT_NAME_LIMIT && !(is_folder && pt_ends_with(name, ".html"));
        if (!is_folder)
            break;
    }
    return usable;
}

/* Paths such as "../a.c" and "a.c" lead to one page, so the later gets a numbered one. */
static pt_error *name_pages(report *self) {
    PT_SCOPED(pt_output_free) pt_output page = {0};
    for (size_t i = 0; i < self->top.count; i++) {
        page.size = 0;
        pt_put_page_path(&page, self->entries[i].file->path, ".html");
        PT_TRY(pt_output_finish(&page));
        uint32_t earlier;
        if (pt_map_get(&self->page_keys, pt_html_page_key(page.data), &earlier) ||
            !is_usable_page(pt_string_of(page.data))) {
            page.size = 0;
            pt_putf(&page, "other/%zu.html%c", i, '\0');
            PT_TRY(pt_output_finish(&page));
        }
        PT_TRY_ALLOC(pt_map_add(&self->page_keys, pt_html_page_key(page.data), i));
        PT_TRY_ALLOC(self->entries[i].page = pt_arena_copy(&self->arena, page.data, page.size));
    }
    return NULL;
}

/* Threads start with the largest pages, or one would be left to write such a page on its own. */
static pt_error *order_pages(report *self) {
    PT_TRY_ALLOC(self->page_order = PT_ARENA_NEW(&self->arena, pt_keyed, self->top.count));
    for (size_t i = 0; i < self->top.count; i++)
        self->page_order[i] = (pt_keyed){SIZE_MAX - self->entries[i].file->function_count, i};
    PT_TRY_ALLOC(self->threads == 1 || pt_sort_keyed(self->page_order, self->top.count));
    return NULL;
}

static pt_error *open_page(page_file *page, const report *self, const char *name) {
    size_t size = 0;
    for (const char *at = name; *at && size + sizeof "../" < sizeof page->root; at++)
        if (*at == '/')
            size += (size_t)sprintf(page->root + size, "../");
    page->root[size] = '\0';
    page->stamp = pt_html_stamp_of(name);
    return pt_output_open_in(&page->output, self->folder, name);
}

static void free_page(page_file *page) { pt_output_free(&page->output); }

static void begin_page(page_file *page, pt_string title) {
    pt_html_begin(&page->output,
                  &(pt_html_page){.title = title, .root = page->root, .head = page->stamp.text});
}

static void begin_main(pt_output *output, const report *self, bool has_listing) {
    if (has_listing)
        pt_put_bytes(output, source_controls, sizeof source_controls);
    if (pt_html_has_tests(self->options))
        pt_put_bytes(output, test_controls, sizeof test_controls);
    pt_put_bytes(output, help, sizeof help);
    pt_html_begin_main(output);
}

static void end_page(pt_output *output, const pt_listing_options *options) {
    char note[64];
    snprintf(note, sizeof note, "Created %s", options->created_time ? options->created_time : "");
    pt_html_end(output, options->created_time ? note : NULL);
}

static pt_error *finish_page(page_file *page, const report *self) {
    end_page(&page->output, self->options);
    return pt_output_finish(&page->output);
}

/* "Coverage / src/lib/ file.c", where the first two lead back. */
static void put_trail(page_file *page, const report *self, pt_string path) {
    pt_output *output = &page->output;
    pt_string folder = pt_folder_of(path);
    pt_putf(output, "<h1><a href=\"%sindex.html\">", page->root);
    pt_put_markup_text(output, title_of(self));
    pt_put(output, "</a> / ");
    if (folder.size > self->top.path.size) {
        pt_put(output, "<a href=\"");
        if (self->options->directory_coverage) {
            pt_html_put_folder_url(output, page->root, folder);
        } else {
            pt_putf(output, "%sindex.html#folder=", page->root);
            pt_html_put_url_path(output, below_top(self, folder));
        }
        pt_put(output, "\">");
        pt_put_markup_text(output, below_top(self, folder));
        pt_put(output, "</a>");
    }
    pt_put_markup_text(output, (pt_string){path.data + folder.size, path.size - folder.size});
    pt_put(output, "</h1>");
}

static void put_index_heading(pt_output *output, const report *self) {
    pt_put(output, "<h1>");
    pt_put_markup_text(output, title_of(self));
    pt_put(output, " <code class=\"muted\">");
    pt_put_markup_text(output, self->top.path);
    pt_put(output, "</code></h1>");
}

static pt_error *write_source_page(void *context, size_t item, unsigned thread) {
    const report *self = context;
    pt_html_entry *entry = &self->entries[self->page_order[item].value];
    PT_SCOPED(free_page) page_file page;
    PT_TRY(open_page(&page, self, entry->page));
    begin_page(&page, below_top(self, entry->path));
    put_trail(&page, self, entry->path);
    begin_main(&page.output, self, true);
    pt_html_put_scope(&page.output, self->options->result, entry);

    worker *own = &self->workers[thread];
    pt_output *rows = own->writer.search_rows = &own->search_rows;
    rows->size = 0;
    own->writer.output = &page.output;
    own->writer.change = entry->change;
    own->writer.id_prefix = pt_string_of("L");
    PT_TRY(pt_html_put_file(&own->writer, entry->file, &entry->totals));
    PT_TRY(pt_output_finish(rows));
    entry->search_rows.size = rows->size;
    PT_TRY_ALLOC(entry->search_rows.data = pt_arena_string(&own->arena, pt_output_text(rows)));
    return finish_page(&page, self);
}

/* A script, since a page that is opened from the disk may load no other kind of data. */
static pt_error *write_search_index(const report *self) {
    PT_SCOPED(free_page) page_file page;
    PT_TRY(open_page(&page, self, "proftally-functions.js"));
    pt_output *output = &page.output;
    pt_put(output, "proftally.receive(\"functions\", [\n");
    for (const pt_html_entry *entry = self->entries; entry < self->entries + self->top.count;
         entry++) {
        pt_put(output, "[\"");
        pt_html_put_url_path(output, pt_string_of(entry->page));
        pt_put(output, "\",");
        pt_put_json_string(output, below_top(self, entry->path));
        pt_put(output, ",[\n");
        pt_put_string(output, entry->search_rows);
        pt_put(output, "]],\n");
    }
    pt_put(output, "]);\n");
    return pt_output_finish(output);
}

static pt_error *write_tests(const report *self) {
    static const char test_file[] = "proftally-tests.js";
    static const char test_file_start[] = "proftally.receive(\"tests\", ";
    if (!pt_html_has_tests(self->options))
        return pt_html_remove_old_file(self->folder, test_file, test_file_start);
    PT_SCOPED(free_page) page_file page;
    PT_TRY(open_page(&page, self, test_file));
    pt_put(&page.output, test_file_start);
    PT_TRY(pt_html_put_tests(&page.output, self->options->result, &self->top));
    pt_put(&page.output, ");\n");
    return pt_output_finish(&page.output);
}

static pt_error *write_index(const report *self, const pt_html_folder *folder, const char *name) {
    PT_SCOPED(free_page) page_file page;
    PT_TRY(open_page(&page, self, name));
    begin_page(&page, title_of(self));
    if (folder == &self->top)
        put_index_heading(&page.output, self);
    else
        put_trail(&page, self, folder->path);
    begin_main(&page.output, self, false);
    pt_html_put_scope(&page.output, self->options->result, NULL);
    if (self->options->result && folder == &self->top)
        PT_TRY(pt_html_put_findings(&page.output, self->options->result, folder, page.root));
    pt_html_put_tree(&page.output, self->options, folder, page.root);
    return finish_page(&page, self);
}

static pt_error *write_folder_indexes(const report *self, const pt_html_folder *folder) {
    PT_SCOPED(pt_output_free) pt_output name = {0};
    pt_html_put_folder_page(&name, folder->path);
    PT_TRY(pt_output_finish(&name));
    PT_TRY(write_index(self, folder, name.data));
    pt_html_folder inner;
    for (size_t i = 0; i < folder->count && pt_html_subfolder(folder, i, &inner); i += inner.count)
        PT_TRY(write_folder_indexes(self, &inner));
    return NULL;
}

static pt_error *write_assets(const report *self, const char *name,
                              void (*put)(pt_output *, pt_html_assets), pt_html_assets assets) {
    PT_SCOPED(free_page) page_file page;
    PT_TRY(open_page(&page, self, name));
    put(&page.output, assets);
    return pt_output_finish(&page.output);
}

pt_error *pt_html_write_folder(const pt_coverage *coverage, const pt_listing_options *options,
                               const char *folder, pt_totals *sum) {
    if (!*folder)
        return pt_error_new(PT_ERROR_USAGE, "the output folder's name is empty");
    PT_SCOPED(free_report) report self = {.options = options, .folder = folder};
    PT_TRY(start_report(&self, coverage));
    arrange_as_tree(&self);
    PT_TRY(name_pages(&self));
    PT_TRY(order_pages(&self));
    PT_TRY(pt_html_remove_old_pages(folder, &self.page_keys, self.top.path));
    PT_TRY(write_assets(&self, PT_HTML_STYLE_FILE, pt_html_put_styles, styles));
    PT_TRY(write_assets(&self, PT_HTML_SCRIPT_FILE, pt_html_put_scripts, scripts));
    PT_TRY(pt_parallel_for(self.threads, self.top.count, write_source_page, &self));
    PT_TRY(write_search_index(&self));
    PT_TRY(write_tests(&self));
    if (options->directory_coverage)
        PT_TRY(write_folder_indexes(&self, &self.top));
    if (sum)
        *sum = pt_html_folder_totals(&self.top);
    return write_index(&self, &self.top, "index.html");
}

static pt_error *render_section(void *context, size_t item, unsigned thread, pt_output *output) {
    const report *self = context;
    const pt_html_entry *entry = &self->entries[item];
    pt_putf(output, "<section id=\"F%zu\"><h2>", item);
    pt_put_markup_text(output, below_top(self, entry->path));
    pt_put(output, "</h2>\n");
    if (entry->is_outside_diff)
        pt_html_put_scope(output, self->options->result, entry);

    char id_prefix[PT_U64_DIGITS + sizeof "F-L"] = "L";
    if (item > 0)
        snprintf(id_prefix, sizeof id_prefix, "F%zu-L", item);
    pt_html_writer *writer = &self->workers[thread].writer;
    writer->change = entry->change;
    writer->output = output;
    writer->id_prefix = pt_string_of(id_prefix);
    pt_totals totals;
    pt_error *error = pt_html_put_file(writer, entry->file, &totals);
    writer->id_prefix = (pt_string){0};
    pt_put(output, "</section>\n");
    return error;
}

static pt_error *embed_tests(pt_output *output, const report *self) {
    PT_SCOPED(pt_output_free) pt_output data = {0};
    PT_TRY(pt_html_put_tests(&data, self->options->result, &self->top));
    pt_put(output, "<template id=\"test-data\">");
    pt_put_markup_text(output, pt_output_text(&data));
    pt_put(output, "</template>\n");
    return pt_output_finish(&data);
}

pt_error *pt_html_write_page(const pt_coverage *coverage, const pt_listing_options *options,
                             pt_output *output, pt_totals *sum) {
    PT_SCOPED(free_report) report self = {.options = options};
    PT_TRY(start_report(&self, coverage));
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    pt_totals totals = {0};
    PT_TRY(pt_coverage_totals(coverage, &per_file, &totals));
    for (size_t i = 0; i < coverage->files.count; i++)
        self.entries[i].totals = per_file[i];
    arrange_as_tree(&self);

    pt_html_begin(output, &(pt_html_page){title_of(&self), .styles = styles, .scripts = scripts});
    put_index_heading(output, &self);
    begin_main(output, &self, true);
    pt_html_put_scope(output, options->result, NULL);
    if (options->result)
        PT_TRY(pt_html_put_findings(output, options->result, &self.top, NULL));
    if (self.top.count != 1)
        pt_html_put_tree(output, options, &self.top, NULL);
    PT_TRY(pt_parallel_render(self.threads, self.top.count, render_section, &self, output));
    if (pt_html_has_tests(options))
        PT_TRY(embed_tests(output, &self));
    end_page(output, options);
    if (sum)
        *sum = totals;
    return NULL;
}
