/* Finds the changed functions and statements of a source that the model lacks. */
#include "coverage/outline/sources.h"

static pt_error *require_code(pt_outlined_source *source, const pt_coverage *coverage,
                              pt_unbuilt_kind kind, pt_line_range lines) {
    bool is_measured = false;
    PT_TRY(pt_is_measured(source, coverage, lines, &is_measured));
    if (!is_measured)
        pt_note_unbuilt(source, kind, lines.first);
    return NULL;
}

/* Of a function, whose first line stands for it even if it is empty. */
static bool has_changed_statement(const pt_outlined_source *source, pt_diff_cursor *cursor,
                                  pt_line_range lines) {
    for (uint32_t line = lines.first; line <= lines.last; line++)
        if ((line == lines.first || source->outline.has_statement[line]) &&
            pt_has_changed(source, cursor, (pt_line_range){line, line}))
            return true;
    return false;
}

/* Within a function, clang maps what the preprocessor or `if constexpr` drops as skipped. */
static pt_error *find_skipped_statements(pt_outlined_source *source, const pt_coverage *coverage) {
    const pt_source_file *file = source->file;
    size_t line_count = source->outline.file.last_line;
    PT_SCOPED(pt_free_pointer) bool *is_skipped = calloc(line_count + 1, sizeof(bool));
    PT_TRY_ALLOC(is_skipped);
    for (const pt_part_use *use = file->uses; use < file->uses + file->use_count; use++)
        for (const pt_region *region = use->regions; region < use->regions + use->region_count;
             region++)
            for (uint32_t line = region->start.line;
                 region->kind == PT_REGION_SKIPPED && line <= PT_MIN(region->end.line, line_count);
                 line++)
                is_skipped[line] = true;
    pt_diff_cursor cursor = {0};
    for (uint32_t line = 1; line <= line_count; line++)
        if (is_skipped[line] && source->outline.has_statement[line] &&
            pt_has_changed(source, &cursor, (pt_line_range){line, line}))
            PT_TRY(require_code(source, coverage, PT_UNBUILT_LINE, (pt_line_range){line, line}));
    return NULL;
}

/* The first region of code that starts in the text, and its function. NULL if there is none. */
static const pt_region *find_region_in(const pt_outlined_source *source, pt_string text,
                                       const pt_coverage_function **owner) {
    const pt_source_text *whole = &source->outline.marks.source;
    pt_position start = pt_source_position(whole, text.data),
                last = pt_source_position(whole, text.data + text.size - 1);
    const pt_region *found = NULL;
    for (size_t i = 0; i < source->file->function_count; i++) {
        const pt_coverage_function *function = source->file->functions[i];
        if (function->start.line > last.line || function->end_line < start.line)
            continue;
        for (const pt_region *region = function->regions;
             region < function->regions + function->parts[1].first_region; region++) {
            uint64_t key = pt_position_key(region->start);
            bool is_expansion = region->kind == PT_REGION_EXPANSION;
            if ((is_expansion || region->kind == PT_REGION_CODE) && pt_position_key(start) <= key &&
                key <= pt_position_key(last) &&
                (!found || key < pt_position_key(found->start) + is_expansion)) {
                found = region;
                *owner = function;
            }
        }
    }
    return found;
}

static bool uses_parameter(const pt_macro *macro) {
    const char *start = macro->name.data + macro->name.size;
    pt_string parameters = {start, (size_t)(macro->body.data - start)};
    pt_lexer body = pt_lexer_in_macro(macro->body, false);
    for (pt_token word; (word = pt_next_token(&body)).kind != PT_TOKEN_END;) {
        pt_lexer list = pt_lexer_on(parameters, false);
        for (pt_token name;
             word.kind == PT_TOKEN_WORD && (name = pt_next_token(&list)).kind != PT_TOKEN_END;)
            if (pt_string_equal(name.text, word.text) || pt_is_word(word, " __VA_ARGS__ "))
                return true;
    }
    return !macro->has_parameters;
}

static pt_error *drops_arguments(pt_changed_code *code, const pt_coverage_function *function,
                                 const pt_region *use, bool *drops) {
    const pt_part *part = &function->parts[use->expanded_part];
    if (part->first_region == part[1].first_region)
        return NULL;
    pt_outlined_source *definer = NULL;
    PT_TRY(pt_source_named(code, part->file->local_path, &definer));
    PT_TRY(pt_read_outline(code, definer));
    const pt_macro *macro =
        pt_macro_at(&definer->outline, function->regions[part->first_region].start.line);
    *drops = macro && !uses_parameter(macro);
    return NULL;
}

static pt_error *require_stretch(pt_changed_code *code, pt_outlined_source *source,
                                 const pt_coverage *coverage, const pt_stretch *stretch) {
    if (stretch->kind == PT_STRETCH_OF_LINES)
        return require_code(source, coverage, PT_UNBUILT_LINE, stretch->lines);
    if (!source->file || source->file->table || pt_is_left_out(source, stretch->lines.first) ||
        pt_line_is_excluded(source->file, stretch->lines.first, PT_LINE_EXCLUDED))
        return NULL;
    const pt_coverage_function *function = NULL;
    const pt_region *region = find_region_in(source, stretch->text, &function);
    bool is_missing = !region;
    if (region && region->kind == PT_REGION_EXPANSION && stretch->kind == PT_STRETCH_OF_ARGUMENTS &&
        pt_source_at(&source->outline.marks.source, region->start) == stretch->text.data)
        PT_TRY(drops_arguments(code, function, region, &is_missing));
    if (is_missing)
        pt_note_unbuilt(
            source, stretch->kind == PT_STRETCH_OF_LAMBDA ? PT_UNBUILT_FUNCTION : PT_UNBUILT_LINE,
            stretch->lines.first);
    return NULL;
}

/* A template that nothing instantiates has no mapping, nor has code under a false condition. */
pt_error *pt_find_unbuilt_code(pt_changed_code *code, pt_outlined_source *source,
                               const pt_coverage *coverage) {
    const pt_outline *outline = &source->outline;
    pt_diff_cursor cursor = {0};
    for (size_t i = 0; i < outline->functions.count; i++) {
        const pt_definition *function = &outline->functions.items[i];
        if (!function->is_excluded && has_changed_statement(source, &cursor, function->lines))
            PT_TRY(require_code(source, coverage, PT_UNBUILT_FUNCTION, function->lines));
    }
    for (size_t i = 0; i < outline->stretches.count; i++) /* they may nest */
        if (has_changed_statement(source, &(pt_diff_cursor){0}, outline->stretches.items[i].lines))
            PT_TRY(require_stretch(code, source, coverage, &outline->stretches.items[i]));
    return source->file ? find_skipped_statements(source, coverage) : NULL;
}
