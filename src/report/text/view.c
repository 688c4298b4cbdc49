#include "report/text/view.h"

#include "base/path.h"
#include "coverage/spans.h"
#include "coverage/totals.h"
#include "report/numbers.h"
#include "report/text/colors.h"

enum { NUMBER_WIDTH = 5, COUNT_WIDTH = 7 };

/* What can stand under a line, in the order in which it does. */
typedef enum { NOTE_EXPANSION, NOTE_INSTANTIATION, NOTE_BRANCHES, NOTE_DECISIONS } note_kind;

typedef struct pt_text_level {
    pt_view view;
    /* A note is a span that starts at its line, with `count` items from the one at `tag`. */
    pt_spans notes, sorting;
    const pt_source_text *source;
    size_t index;
    unsigned depth;
} text_level;

void pt_text_printer_free(pt_text_printer *printer) {
    for (size_t i = 0; i < printer->levels.count; i++) {
        pt_view_free(&printer->levels.items[i]->view);
        PT_VECTOR_FREE(&printer->levels.items[i]->notes);
        PT_VECTOR_FREE(&printer->levels.items[i]->sorting);
        free(printer->levels.items[i]);
    }
    PT_VECTOR_FREE(&printer->levels);
    PT_VECTOR_FREE(&printer->branches);
    PT_VECTOR_FREE(&printer->decisions);
    pt_source_free(&printer->source);
    pt_output_free(&printer->name);
    pt_output_free(&printer->clean_name);
}

/* NULL if out of memory. */
static text_level *level_at(pt_text_printer *printer, size_t index) {
    if (index < printer->levels.count)
        return printer->levels.items[index];
    text_level *level = calloc(1, sizeof *level);
    if (!level || !PT_PUSH(&printer->levels, level)) {
        free(level);
        return NULL;
    }
    level->index = index;
    return level;
}

static unsigned wanted_lists(const pt_listing_options *options) {
    return PT_VIEW_SEGMENTS | (options->branches != PT_BRANCHES_HIDDEN ? PT_VIEW_BRANCHES : 0U) |
           (options->expansions ? PT_VIEW_EXPANSIONS : 0U) |
           (options->mcdc ? PT_VIEW_DECISIONS : 0U);
}

static const char *color_if(const pt_text_printer *printer, bool condition, const char *color) {
    return printer->options->colors && condition ? color : NULL;
}

static size_t columns_width(const pt_text_printer *printer) {
    return NUMBER_WIDTH + 1 + (printer->options->line_counts ? COUNT_WIDTH + 1U : 0);
}

/* Neighbouring branches or decisions of one line share a note. */
static bool add_note(text_level *level, note_kind kind, pt_position at, size_t item) {
    pt_span note = {.start = pt_position_key((pt_position){kind, at.line}),
                    .end = UINT32_MAX - at.column, /* spans sort by falling end */
                    .count = 1,
                    .tag = (uint32_t)item};
    pt_span *last = level->notes.count ? &level->notes.items[level->notes.count - 1] : NULL;
    if (kind < NOTE_BRANCHES || !last || last->start != note.start)
        return PT_PUSH(&level->notes, note);
    last->count++;
    return true;
}

static note_kind kind_of(const pt_span *note) { return (note_kind)(uint32_t)note->start; }

static pt_error *list_notes(const pt_text_printer *printer, text_level *level, bool whole_file) {
    const pt_view *view = &level->view;
    level->notes.count = 0;
    for (size_t i = 0; i < view->expansions.count; i++) {
        pt_expansion use = view->expansions.items[i];
        const pt_part *body = &use.function->parts[use.region->expanded_part];
        const pt_source_text *source;
        /* A macro's file that cannot be read is reported where that file is listed. */
        pt_error *error = pt_source_cached(body->file, &source);
        if (error && error->code == PT_ERROR_NO_MEMORY)
            return error;
        pt_error_free(error);
        if (source && body->first_region != body[1].first_region)
            PT_TRY_ALLOC(add_note(level, NOTE_EXPANSION, use.region->start, i));
    }
    for (size_t i = 0;
         whole_file && printer->options->instantiations && i < view->file->group_count; i++) {
        const pt_function_group *group = &view->file->groups[i];
        for (size_t j = 0; group->count > 1 && j < group->count; j++)
            PT_TRY_ALLOC(add_note(level, NOTE_INSTANTIATION,
                                  (pt_position){.line = group->functions[j]->end_line},
                                  group->functions[j]->index));
    }
    for (size_t i = 0; i < view->branches.count; i++)
        PT_TRY_ALLOC(add_note(level, NOTE_BRANCHES,
                              (pt_position){.line = view->branches.items[i]->start.line}, i));
    for (size_t i = 0; i < view->decisions.count; i++)
        PT_TRY_ALLOC(add_note(level, NOTE_DECISIONS,
                              (pt_position){.line = view->decisions.items[i].decision->end.line},
                              i));
    PT_TRY_ALLOC(pt_sort_spans(&level->notes, &level->sorting));
    return NULL;
}

/* Code that never ran is on red, and the macro use at `marked_column` on cyan. */
static void put_colored_code(pt_output *output, pt_string text, const pt_line *line,
                             uint32_t marked_column) {
    const pt_segment *wrapped = line->wrapped;
    bool is_missed = wrapped && wrapped->has_count && !wrapped->is_gap && wrapped->count == 0;
    const char *color = is_missed ? PT_ON_RED : NULL;
    size_t done = 0;
    for (size_t i = 0; i < line->segment_count; i++) {
        const pt_segment *segment = &line->segments[i];
        size_t end = PT_MAX(done, PT_MIN((size_t)segment->start.column - 1, text.size));
        pt_put_colored(output, color, (pt_string){text.data + done, end - done});
        done = end;
        is_missed = (is_missed || !segment->is_gap) && segment->has_count && segment->count == 0;
        color = is_missed ? PT_ON_RED : done + 1 == marked_column ? PT_ON_CYAN : NULL;
    }
    pt_put_colored(output, color, (pt_string){text.data + done, text.size - done});
}

static void put_code(const pt_text_printer *printer, const text_level *level, const pt_line *line,
                     const pt_span *note) {
    pt_string text = pt_source_line(level->source, line->number);
    if (!printer->options->colors)
        pt_put_string(printer->output, text);
    else if (note && kind_of(note) == NOTE_EXPANSION)
        put_colored_code(printer->output, text, line, UINT32_MAX - (uint32_t)note->end);
    else
        put_colored_code(printer->output, text, line, 0);
    pt_put_char(printer->output, '\n');
}

/* `text` has room for PT_U64_DIGITS, all of which is copied because that is faster. */
static inline void put_column(pt_output *output, size_t width, const char *color, const char *text,
                              const char *end) {
    size_t size = (size_t)(end - text);
    if (color) {
        pt_put_repeated(output, ' ', width - PT_MIN(size, width));
        pt_put_colored(output, color, (pt_string){text, size});
        pt_put_char(output, '|');
        return;
    }
    char *at = pt_output_room(output, COUNT_WIDTH + PT_U64_DIGITS + 1);
    if (!at)
        return;
    at = (char *)memset(at, ' ', COUNT_WIDTH + 1) + (width - PT_MIN(size, width));
    memcpy(at, text, PT_U64_DIGITS);
    at[size] = '|';
    pt_output_commit(output, at + size + 1);
}

static void put_columns(const pt_text_printer *printer, const pt_line *line) {
    char text[PT_U64_DIGITS] = "";
    put_column(printer->output, NUMBER_WIDTH, NULL, text, pt_format_number(text, line->number));
    if (printer->options->line_counts)
        put_column(printer->output, COUNT_WIDTH,
                   color_if(printer, line->mapped && line->has_several_regions, PT_MAGENTA), text,
                   line->mapped ? pt_format_short_count(text, pt_shown_count(printer, line->count))
                                : text);
}

/* Marks the regions that start and end on the line, where their count is not the line's. */
static void put_region_counts(const pt_text_printer *printer, const pt_line *line, unsigned depth) {
    bool any = false;
    for (size_t i = 0; i + 1 < line->segment_count; i++)
        any |= line->segments[i].is_entry && line->segments[i].has_count &&
               line->segments[i].count != line->count;
    if (!any)
        return;
    pt_output *output = printer->output;
    pt_text_put_margin(printer, depth);
    pt_put_repeated(output, ' ', columns_width(printer));
    enum { WIDEST_GAP = 1 << 20 };
    size_t column = 1;
    for (const pt_segment *segment = line->segments;
         segment + 1 < line->segments + line->segment_count; segment++) {
        if (!segment->is_entry || segment->count == line->count)
            continue;
        char text[PT_SHORT_COUNT_SIZE + 1] = "^";
        size_t size = (size_t)(pt_format_short_count(text + 1, segment->count) - text);
        if (segment->start.column > column)
            pt_put_repeated(output, ' ',
                            PT_MIN(segment->start.column - column, (size_t)WIDEST_GAP));
        pt_put_bytes(output, text, size);
        column = segment->start.column + size;
    }
    pt_put_char(output, '\n');
}

static void put_divider(const pt_text_printer *printer, unsigned depth) {
    pt_text_put_margin(printer, depth);
    pt_put(printer->output, "  ");
    pt_put_repeated(printer->output, '-', columns_width(printer) + 4);
    pt_put_char(printer->output, '\n');
}

static pt_error *put_heading(pt_text_printer *printer, pt_string name) {
    printer->clean_name.size = 0;
    pt_put_portable_path(&printer->clean_name, name);
    pt_put(&printer->clean_name, ":\n");
    pt_put_colored(printer->output, color_if(printer, true, PT_CYAN),
                   (pt_string){printer->clean_name.data, printer->clean_name.size});
    return pt_output_finish(&printer->clean_name);
}

static pt_error *put_lines(pt_text_printer *printer, text_level *level, bool whole_file);

static pt_error *put_part(pt_text_printer *printer, const text_level *outer, unsigned depth,
                          const pt_coverage_function *function, uint32_t part) {
    text_level *level = level_at(printer, outer->index + 1);
    PT_TRY_ALLOC(level);
    level->depth = depth;
    level->source = outer->source;
    if (part != PT_MAIN_PART)
        PT_TRY(pt_source_cached(function->parts[part].file, &level->source));
    PT_TRY(pt_view_part(&level->view, function, part, wanted_lists(printer->options)));
    return put_lines(printer, level, false);
}

static pt_error *put_function(pt_text_printer *printer, const text_level *outer, unsigned depth,
                              const pt_coverage_function *function) {
    printer->name.size = 0;
    pt_put_function_name(&printer->name, printer->options, function);
    PT_TRY(pt_output_finish(&printer->name));
    PT_TRY(put_heading(printer, (pt_string){printer->name.data, printer->name.size}));
    return put_part(printer, outer, depth, function, PT_MAIN_PART);
}

static pt_error *put_instantiation(pt_text_printer *printer, const text_level *level,
                                   const pt_coverage_function *function) {
    pt_output *output = printer->output;
    pt_text_put_margin(printer, level->depth + 1);
    pt_put_char(output, ' ');
    if (function->count)
        return put_function(printer, level, level->depth + 1, function);
    pt_begin_color(output, color_if(printer, true, PT_RED));
    pt_put(output, "Unexecuted instantiation: ");
    pt_put_function_name(output, printer->options, function);
    pt_put_char(output, '\n');
    pt_end_color(output, color_if(printer, true, PT_RED));
    return NULL;
}

static pt_error *put_note(pt_text_printer *printer, const text_level *level, const pt_line *line,
                          const pt_span *note, bool is_first) {
    const pt_view *view = &level->view;
    put_divider(printer, level->depth);
    if (kind_of(note) == NOTE_INSTANTIATION)
        return put_instantiation(printer, level, printer->coverage->functions.items[note->tag]);
    if (kind_of(note) == NOTE_EXPANSION) {
        if (!is_first) { /* the line again, to show which macro is next */
            pt_text_put_margin(printer, level->depth);
            pt_put_repeated(printer->output, ' ', columns_width(printer) + (level->depth != 0));
            put_code(printer, level, line, note);
            put_divider(printer, level->depth);
        }
        pt_expansion use = view->expansions.items[note->tag];
        return put_part(printer, level, level->depth + 2, use.function, use.region->expanded_part);
    }
    for (size_t i = note->tag; i < note->tag + note->count; i++) {
        if (kind_of(note) == NOTE_BRANCHES)
            pt_text_put_branch(printer, view->branches.items[i], level->depth + 1);
        else
            pt_text_put_decision(printer, view->decisions.items[i].decision, level->depth + 1);
    }
    return NULL;
}

static const pt_span *note_on(const text_level *level, size_t index, uint32_t line) {
    const pt_span *note = index < level->notes.count ? &level->notes.items[index] : NULL;
    return note && note->start >> 32 == line ? note : NULL;
}

static pt_error *put_lines(pt_text_printer *printer, text_level *level, bool whole_file) {
    const pt_view *view = &level->view;
    if (view->segments.count == 0)
        return NULL;
    PT_TRY(list_notes(printer, level, whole_file));
    uint32_t first = whole_file ? 1 : PT_MAX(view->segments.items[0].start.line, 1);
    uint32_t last =
        PT_MIN(whole_file ? UINT32_MAX : pt_view_last_line(view), level->source->line_count);
    size_t next_note = 0;
    while (next_note < level->notes.count && level->notes.items[next_note].start >> 32 < first)
        next_note++;

    pt_line_walk walk = pt_walk_lines(view);
    for (uint32_t number = first; number <= last; number++) {
        pt_line line = pt_line_at(&walk, number);
        const pt_span *first_note = note_on(level, next_note, number);
        pt_text_put_margin(printer, level->depth);
        put_columns(printer, &line);
        put_code(printer, level, &line, first_note);
        if (printer->options->region_counts)
            put_region_counts(printer, &line, level->depth);
        if (whole_file && printer->options->explains_misses)
            PT_TRY(pt_text_explain_misses(printer, view->file, &line));
        for (const pt_span *note = first_note; note; note = note_on(level, ++next_note, number))
            PT_TRY(put_note(printer, level, &line, note, note == first_note));
        if (first_note)
            put_divider(printer, level->depth);
    }
    return NULL;
}

pt_error *pt_text_open_file(pt_text_printer *printer, const pt_source_file *file,
                            bool *is_listable) {
    const pt_listing_options *options = printer->options;
    *is_listable = false;
    if (options->only_functions && file->function_count == 0)
        return NULL;
    text_level *level = level_at(printer, 0);
    PT_TRY_ALLOC(level);
    PT_TRY(pt_view_file(&level->view, printer->coverage, file,
                        options->only_functions ? PT_VIEW_SEGMENTS : wanted_lists(options)));
    if (options->explains_misses) {
        printer->next_branch = printer->next_decision = 0;
        PT_TRY(pt_merge_branches(&level->view, file, &printer->branches, NULL));
        PT_TRY(pt_place_file_decisions(&printer->decisions, file));
    }
    level->source = &printer->source;
    *is_listable = level->view.segments.count &&
                   pt_read_listed_source(options, &level->view, &printer->source);
    return NULL;
}

pt_error *pt_text_put_file(pt_text_printer *printer, bool with_path, pt_output *output) {
    text_level *level = printer->levels.items[0];
    const pt_source_file *file = level->view.file;
    printer->output = output;
    if (printer->options->only_functions) {
        for (size_t i = 0; i < file->function_count; i++)
            PT_TRY(put_function(printer, level, 0, file->functions[i]));
    } else {
        if (with_path)
            PT_TRY(put_heading(printer, (pt_string){file->path, file->path_size}));
        PT_TRY(put_lines(printer, level, true));
    }
    pt_put_char(output, '\n');
    return NULL;
}
