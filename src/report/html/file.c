/* A source file: its functions, its lines, and the listings that fold out beneath them. */
#include "report/html/listing.h"

#include "base/escape.h"
#include "report/html/summary.h"

#include <errno.h>
#include <inttypes.h>

/* The browser lays out one block at a time, as it scrolls into view. */
enum { BLOCK_LINES = 100 };

/* How far each list of a listing has been written. */
typedef struct {
    pt_html_writer *writer;
    unsigned depth;
    pt_html_listing *listing;
    bool is_whole_file;
    pt_line_walk lines;
    size_t label, decision, expansion, group;
} listing_walk;

static pt_error *put_part(pt_html_writer *writer, unsigned depth,
                          const pt_coverage_function *function, uint32_t part);

static int compare_expansions(const void *a, const void *b) {
    const pt_expansion *first = a;
    const pt_expansion *second = b;
    int order =
        PT_COMPARE(pt_position_key(first->region->start), pt_position_key(second->region->start));
    return order ? order : PT_COMPARE(first->function->index, second->function->index);
}

static bool starts_alike(const pt_expansion *a, const pt_expansion *b) {
    return pt_position_key(a->region->start) == pt_position_key(b->region->start);
}

/* The text of a macro's use, which is normally its name. */
static void put_use(pt_output *output, const pt_source_text *source, const pt_region *use) {
    pt_string line = pt_source_line(source, use->start.line);
    size_t end =
        use->end.line == use->start.line ? PT_MIN(use->end.column - 1, line.size) : line.size;
    size_t start = PT_MIN(use->start.column - 1, end);
    pt_put_markup_text(output, (pt_string){line.data + start, end - start});
}

static void put_function_summary(pt_html_writer *writer, const pt_coverage_function *function) {
    pt_put(writer->output, function->count ? "<summary>" : "<summary class=\"bad\">");
    pt_html_put_name(writer, function);
    pt_put(writer->output, " &middot; ");
    pt_html_put_count(writer->output, writer->options, function->count);
    pt_put(writer->output, "&times;</summary>");
}

static pt_error *put_expansions(listing_walk *walk, uint32_t line) {
    pt_html_writer *writer = walk->writer;
    const pt_expansion *all = walk->listing->view.expansions.items;
    size_t count = walk->listing->view.expansions.count;
    for (; walk->expansion < count && all[walk->expansion].region->start.line <= line;
         walk->expansion++) {
        const pt_expansion *use = &all[walk->expansion];
        bool one_of_several = (walk->expansion > 0 && starts_alike(use, use - 1)) ||
                              (walk->expansion + 1 < count && starts_alike(use, use + 1));
        /* Each instantiation's own listing shows its macros. */
        if (use->region->start.line < line || (one_of_several && writer->options->instantiations))
            continue;
        pt_put(writer->output, "<details class=\"expansion\"><summary>");
        put_use(writer->output, walk->listing->source, use->region);
        if (one_of_several) {
            pt_put(writer->output, " in ");
            pt_html_put_name(writer, use->function);
        }
        pt_put(writer->output, "</summary><div>\n");
        PT_TRY(put_part(writer, walk->depth + 1, use->function, use->region->expanded_part));
        pt_put(writer->output, "</div></details>\n");
    }
    return NULL;
}

static pt_error *put_instantiations(listing_walk *walk, uint32_t line) {
    pt_html_writer *writer = walk->writer;
    const pt_source_file *file = walk->listing->view.file;
    for (; walk->group < file->group_count; walk->group++) {
        const pt_function_group *group = &file->groups[walk->group];
        if (group->functions[0]->start.line > line)
            break;
        if (group->count < 2 || pt_line_is_excluded(file, line, PT_EXCLUDE_LINE))
            continue;
        size_t ran = 0;
        for (size_t i = 0; i < group->count; i++)
            ran += group->functions[i]->count > 0;
        pt_putf(writer->output,
                "<details class=\"instantiations\"><summary>%zu of %zu instantiations ran"
                "</summary>\n",
                ran, group->count);
        for (size_t i = 0; i < group->count; i++) {
            const pt_coverage_function *function = group->functions[i];
            pt_put(writer->output, "<details>");
            put_function_summary(writer, function);
            pt_put(writer->output, "<div>\n");
            PT_TRY(put_part(writer, walk->depth + 1, function, PT_MAIN_PART));
            pt_put(writer->output, "</div></details>\n");
        }
        pt_put(writer->output, "</details>\n");
    }
    return NULL;
}

static void put_decisions(listing_walk *walk, uint32_t line) {
    const pt_view *view = &walk->listing->view;
    while (walk->decision < view->decisions.count &&
           view->decisions.items[walk->decision].decision->start.line <= line) {
        const pt_decision_use *run = &view->decisions.items[walk->decision];
        size_t count = pt_html_decision_run(run, view->decisions.count - walk->decision);
        pt_html_put_decision(walk->writer, run, count);
        walk->decision += count;
    }
}

static pt_error *put_line_and_details(listing_walk *walk, uint32_t number) {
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
    pt_html_put_line(writer, walk->listing, &line, labels + first, walk->label - first, has_id);

    if (writer->options->mcdc)
        put_decisions(walk, number);
    if (writer->options->expansions && walk->depth + 1 < PT_HTML_DEPTH_LIMIT)
        PT_TRY(put_expansions(walk, number));
    return writer->options->instantiations && walk->is_whole_file ? put_instantiations(walk, number)
                                                                  : NULL;
}

/* The listing at `depth` has its source and view. */
static pt_error *put_lines(pt_html_writer *writer, unsigned depth, bool is_whole_file,
                           uint32_t first, uint32_t last) {
    pt_html_listing *listing = &writer->listings[depth];
    PT_TRY(pt_html_find_labels(listing, writer->options, is_whole_file));
    PT_SORT(&listing->view.expansions, compare_expansions);
    listing_walk walk = {writer, depth, listing, is_whole_file,
                         .lines = pt_walk_lines(&listing->view)};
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

static unsigned lists_for(const pt_listing_options *options, unsigned lists) {
    return lists | PT_VIEW_SEGMENTS | PT_VIEW_DECISIONS |
           (options->expansions ? PT_VIEW_EXPANSIONS : 0);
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
    pt_error *error = file == writer->file ? NULL : pt_source_cached(file, &listing->source);
    if (error && error->code != PT_ERROR_NO_MEMORY) {
        put_notice(writer->output, "The macro's source cannot be shown", error);
        pt_error_free(error);
        return NULL;
    }
    PT_TRY(error);
    pt_view *view = &listing->view;
    PT_TRY(pt_view_part(view, function, part, lists_for(writer->options, PT_VIEW_BRANCHES)));
    if (!view->segments.count)
        return NULL;
    return put_lines(writer, depth, false, PT_MAX(view->segments.items[0].start.line, 1),
                     PT_MIN(pt_view_last_line(view), listing->source->line_count));
}

static void put_function_list(pt_html_writer *writer, const pt_totals *totals) {
    pt_output *output = writer->output;
    const pt_source_file *file = writer->file;
    if (!totals->functions.count)
        return;
    pt_putf(output,
            "<details class=\"functions\"><summary>%" PRIu64 " of %" PRIu64
            " functions ran</summary><ol>\n",
            totals->functions.covered, totals->functions.count);
    for (size_t i = 0; i < file->group_count; i++) {
        const pt_function_group *group = &file->groups[i];
        uint32_t line = group->functions[0]->start.line;
        if (pt_line_is_excluded(file, line, PT_EXCLUDE_LINE))
            continue;
        uint64_t count = 0;
        for (size_t j = 0; j < group->count; j++)
            count = pt_saturating_add(count, group->functions[j]->count);
        pt_put(output, count ? "<li class=\"hit\"><b>" : "<li class=\"miss\"><b>");
        pt_html_put_count(output, writer->options, count);
        pt_putf(output, "</b><a href=\"#%.*s%" PRIu32 "\">", PT_STRING_ARGS(writer->id_prefix),
                line);
        pt_html_put_name(writer, group->functions[0]);
        pt_put(output, "</a>");
        if (group->count > 1)
            pt_putf(output, " and %zu more", group->count - 1);
        pt_put(output, "</li>\n");
    }
    pt_put(output, "</ol></details>\n");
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
    writer->file = file;
    writer->last_id = 0;
    PT_TRY(pt_view_file(&listing->view, writer->coverage, file, lists_for(options, 0)));
    PT_TRY(pt_view_totals(&listing->view, writer->coverage, totals));
    pt_html_put_cards(writer->output, options, totals);
    put_function_list(writer, totals);

    pt_listing_options on_page = {.context = writer, .warn = warn_on_page};
    if (!pt_read_listed_source(&on_page, &listing->view, &writer->source))
        return NULL;
    pt_putf(writer->output, "<div class=\"listing\" style=\"tab-size:%u\">\n", options->tab_size);
    PT_TRY(options->only_functions ? put_each_function(writer)
                                   : put_lines(writer, 0, true, 1, writer->source.line_count));
    pt_put(writer->output, "</div>\n");
    return NULL;
}

void pt_html_writer_free(pt_html_writer *writer) {
    for (size_t i = 0; i < PT_HTML_DEPTH_LIMIT; i++) {
        pt_html_listing *listing = &writer->listings[i];
        pt_view_free(&listing->view);
        PT_VECTOR_FREE(&listing->branches);
        PT_VECTOR_FREE(&listing->labels);
    }
    pt_output_free(&writer->name);
    pt_source_free(&writer->source);
}
