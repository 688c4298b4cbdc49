/* A source file: its figures, its functions and its lines. */
#include "report/html/listing.h"

#include "base/escape.h"
#include "base/text.h"
#include "report/html/findings.h"
#include "report/html/summary.h"
#include "report/html/tests.h"

#include <errno.h>
#include <inttypes.h>

/* The browser lays out one block at a time, as it scrolls into view. */
enum { BLOCK_LINES = 100, VIEW_LISTS = PT_VIEW_SEGMENTS | PT_VIEW_EXPANSIONS };

static pt_html_part_writer put_part;

/*
 * In a macro clang leaves no gap before a statement, so its line and an `else` above it begin with
 * the count of the code around them. The line's first word is what tells.
 */
static void correct_macro_line(pt_line *line, pt_string source) {
    pt_string text = pt_trim(source);
    size_t column = (size_t)(text.data - source.data) + 1;
    bool starts_unrun = false, has_run_region = false;
    for (const pt_segment *at = line->segments; at < line->segments + line->segment_count; at++) {
        bool is_region = at->is_entry && at->has_count;
        starts_unrun |= is_region && !at->count && at->start.column <= column;
        has_run_region |= is_region && at->count;
    }
    bool is_lone_else =
        pt_consume_prefix(&text, "else") && pt_string_equal(pt_trim(text), pt_string_of("\\"));
    line->mapped &= !is_lone_else;
    if (is_lone_else || (starts_unrun && !has_run_region))
        line->count = 0;
}

static uint32_t find_next_details(const pt_html_walk *walk) {
    const pt_html_listing *listing = walk->listing;
    const pt_source_file *file = listing->view.file;
    uint32_t line = UINT32_MAX;
    if (walk->branch < listing->branches.count)
        line = PT_MIN(line, listing->branches.items[walk->branch].site.line);
    if (walk->decision < listing->decisions.count)
        line = PT_MIN(line, listing->decisions.items[walk->decision].site.line);
    if (walk->macro < listing->macros.count)
        line = PT_MIN(line, listing->macros.items[walk->macro].use->start.line);
    if (!listing->function && walk->exclusion < file->exclusion_count)
        line = PT_MIN(line, file->exclusions[walk->exclusion].start.line);
    if (!listing->function && walk->group < file->group_count)
        line = PT_MIN(line, file->groups[walk->group].functions[0]->start.line);
    return line;
}

static pt_error *put_line_and_details(pt_html_walk *walk, uint32_t number) {
    pt_html_writer *writer = walk->writer;
    const pt_html_label *labels = walk->listing->labels.items;
    size_t label_count = walk->listing->labels.count;
    while (walk->label < label_count && labels[walk->label].at.line < number)
        walk->label++;
    size_t first = walk->label;
    while (walk->label < label_count && labels[walk->label].at.line == number)
        walk->label++;

    bool has_id = walk->depth == 0 && number > writer->last_id;
    if (has_id)
        writer->last_id = number;
    pt_line line = pt_line_at(&walk->lines, number);
    if (walk->listing->part != PT_MAIN_PART)
        correct_macro_line(&line, pt_source_line(walk->listing->source, number));
    pt_html_put_line(writer, walk->listing, &line, labels + first, walk->label - first, has_id);
    if (number < walk->next_details)
        return NULL;
    PT_TRY(pt_html_put_notes(walk, &line));
    PT_TRY(pt_html_put_decisions(walk, &line));
    PT_TRY(pt_html_put_folds(walk, number));
    walk->next_details = find_next_details(walk);
    return NULL;
}

/* The listing at `depth` has its source, function, part and view. */
static pt_error *put_lines(pt_html_writer *writer, unsigned depth, uint32_t first, uint32_t last) {
    pt_html_listing *listing = &writer->listings[depth];
    PT_TRY(pt_html_find_macros(writer, listing));
    PT_TRY(pt_html_find_labels(listing, writer->options));
    pt_html_walk walk = {writer, depth, listing, put_part, .lines = pt_walk_lines(&listing->view)};
    for (uint32_t number = first; number <= last;) {
        uint32_t block_last = number + PT_MIN(last - number, BLOCK_LINES - 1);
        if (depth == 0)
            pt_putf(writer->output, "<div class=\"block\" style=\"--rows:%" PRIu32 "\">\n",
                    block_last - number + 1);
        for (; number <= block_last; number++)
            PT_TRY(put_line_and_details(&walk, number));
        if (depth == 0)
            pt_put(writer->output, "</div>\n");
    }
    return NULL;
}

static void put_notice(pt_output *output, const char *lead, const pt_error *problem) {
    pt_putf(output, "<div class=\"notice\">%s: ", lead);
    pt_put_markup_text(output, pt_string_of(problem->cause));
    pt_put(output, "</div>\n");
}

static pt_error *put_part(pt_html_writer *writer, unsigned depth,
                          const pt_coverage_function *function, uint32_t part) {
    pt_html_listing *listing = &writer->listings[depth];
    pt_source_file *file = function->parts[part].file;
    listing->source = &writer->source;
    listing->function = function;
    listing->part = part;
    pt_error *error = file == writer->file ? NULL : pt_source_cached(file, &listing->source);
    if (error && error->code != PT_ERROR_NO_MEMORY) {
        put_notice(writer->output, "The macro's source cannot be shown", error);
        pt_error_free(error);
        return NULL;
    }
    PT_TRY(error);
    pt_view *view = &listing->view;
    unsigned lists = VIEW_LISTS | PT_VIEW_BRANCHES | (part == PT_MAIN_PART ? 0 : PT_VIEW_UNMARKED);
    PT_TRY(pt_view_part(view, function, part, lists));
    if (!view->segments.count)
        return NULL;
    return put_lines(writer, depth, PT_MAX(view->segments.items[0].start.line, 1),
                     PT_MIN(pt_view_last_line(view), listing->source->line_count));
}

static void warn_on_page(void *context, pt_error *problem) {
    pt_html_writer *writer = context;
    if (problem->code == PT_ERROR_NO_MEMORY)
        writer->output->error_number = ENOMEM;
    put_notice(writer->output, "The source file", problem);
    pt_listing_warn(writer->options, problem);
}

static pt_error *put_each_function(pt_html_writer *writer) {
    for (size_t i = 0; i < writer->file->group_count; i++) {
        const pt_function_group *group = &writer->file->groups[i];
        for (size_t j = 0; j < group->count; j++) {
            pt_put(writer->output, "<h3>");
            pt_html_put_name(writer, group->functions[j]);
            pt_put(writer->output, "</h3>\n");
            PT_TRY(put_part(writer, 0, group->functions[j], PT_MAIN_PART));
        }
    }
    return NULL;
}

pt_error *pt_html_put_file(pt_html_writer *writer, const pt_source_file *file, pt_totals *totals) {
    const pt_listing_options *options = writer->options;
    pt_html_listing *listing = &writer->listings[0];
    listing->source = &writer->source;
    listing->function = NULL;
    listing->part = PT_MAIN_PART;
    pt_map_clear(&writer->bodies);
    writer->file = file;
    writer->last_id = 0;
    PT_TRY(pt_view_file(&listing->view, writer->coverage, file, VIEW_LISTS));
    PT_TRY(pt_view_totals(&listing->view, writer->coverage, totals));
    pt_html_put_cards(writer->output, options, totals);
    if (writer->change)
        pt_html_put_changed_lines(writer->output, writer->change, writer->id_prefix);
    PT_TRY(pt_html_find_instantiations(writer));
    pt_html_put_function_list(writer, totals);

    pt_listing_options on_page = {.context = writer, .warn = warn_on_page};
    if (!pt_read_listed_source(&on_page, &listing->view, &writer->source))
        return NULL;
    pt_putf(writer->output, "<div class=\"listing\" style=\"tab-size:%u\"", options->tab_size);
    if (pt_html_has_tests(options))
        pt_putf(writer->output, " data-file=\"%" PRIu32 "\"", file->index);
    pt_put(writer->output, ">\n");
    PT_TRY(options->only_functions ? put_each_function(writer)
                                   : put_lines(writer, 0, 1, writer->source.line_count));
    pt_put(writer->output, "</div>\n");
    return NULL;
}

void pt_html_writer_free(pt_html_writer *writer) {
    for (size_t i = 0; i < PT_HTML_DEPTH_LIMIT; i++) {
        pt_html_listing *listing = &writer->listings[i];
        pt_view_free(&listing->view);
        PT_VECTOR_FREE(&listing->branches);
        PT_VECTOR_FREE(&listing->decisions);
        PT_VECTOR_FREE(&listing->macros);
        PT_VECTOR_FREE(&listing->labels);
        pt_arena_free(&listing->arena);
    }
    pt_map_free(&writer->bodies);
    pt_map_free(&writer->seen);
    PT_VECTOR_FREE(&writer->groups);
    PT_VECTOR_FREE(&writer->instantiations);
    pt_output_free(&writer->name);
    pt_source_free(&writer->source);
}
