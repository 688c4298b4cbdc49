#include "coverage/outline/sources.h"

#include "base/hash.h"
#include "coverage/tabulate.h"
#include "os/parallel.h"

pt_outlined_source *pt_known_source(const pt_changed_code *code, const char *path) {
    uint32_t index;
    return pt_map_get(&code->by_path, pt_hash(path, strlen(path)), &index)
               ? code->sources.items[index]
               : NULL;
}

pt_error *pt_source_named(pt_changed_code *code, const char *path, pt_outlined_source **found) {
    if ((*found = pt_known_source(code, path)))
        return NULL;
    PT_TRY_ALLOC(PT_RESERVE(&code->sources, code->sources.count + 1) &&
                 (*found = pt_new_workers(1, sizeof **found))); /* for the alignment of its marks */
    code->sources.items[code->sources.count++] = *found;
    PT_TRY_ALLOC(((*found)->path = pt_arena_string(&code->arena, pt_string_of(path))) &&
                 pt_map_add(&code->by_path, pt_hash(path, strlen(path)), code->sources.count - 1));
    return NULL;
}

pt_error *pt_read_outline(const pt_changed_code *code, pt_outlined_source *source) {
    if (source->is_read)
        return NULL;
    source->is_read = true;
    pt_error *error = pt_outline_read(&source->outline, source->path, code->rules);
    if (!error || error->code == PT_ERROR_NO_MEMORY)
        return error;
    pt_error_free(error);
    source->is_unreadable = true;
    return NULL;
}

static pt_error *read_task(void *context, size_t item, unsigned worker) {
    (void)worker;
    const pt_changed_code *code = context;
    return pt_read_outline(code, code->sources.items[item]);
}

pt_error *pt_read_all_outlines(pt_changed_code *code, const pt_coverage *coverage) {
    return pt_parallel_for(coverage->threads, code->sources.count, read_task, code);
}

pt_error *pt_read_included(pt_changed_code *code, pt_outlined_source *source) {
    PT_SCOPED(pt_vector_release) pt_words waiting = {0};
    PT_TRY_ALLOC(PT_PUSH(&waiting, source->path));
    while (waiting.count) {
        PT_TRY(pt_source_named(code, waiting.items[--waiting.count], &source));
        if (source->has_read_includes)
            continue;
        source->has_read_includes = true;
        PT_TRY(pt_read_outline(code, source));
        for (size_t i = 0; i < source->outline.includes.count; i++)
            PT_TRY(code->find_headers(code->context, source->path,
                                      source->outline.includes.items[i], &waiting));
    }
    return NULL;
}

void pt_changed_code_free(pt_changed_code *code) {
    for (size_t i = 0; i < code->sources.count; i++) {
        pt_outlined_source *source = code->sources.items[i];
        pt_outline_free(&source->outline);
        PT_VECTOR_FREE(&source->reached);
        PT_VECTOR_FREE(&source->revived);
        PT_VECTOR_FREE(&source->narrowed);
        pt_map_free(&source->chosen);
        free(source->is_line_of_code);
        free(source);
    }
    PT_VECTOR_FREE(&code->sources);
    pt_map_free(&code->by_path);
    pt_arena_free(&code->arena);
}

bool pt_has_changed(const pt_outlined_source *source, pt_diff_cursor *cursor, pt_line_range lines) {
    cursor->file = source->change;
    return source->change && pt_adds_lines_in(cursor, lines) &&
           !pt_is_left_out(source, lines.first);
}

static pt_token next_without_backslash(pt_lexer *lexer) {
    pt_take_sign(lexer, "\\");
    return pt_next_token(lexer);
}

static bool have_same_tokens(pt_lexer a, pt_lexer b) {
    for (;;) {
        pt_token token = next_without_backslash(&a);
        if (!pt_string_equal(token.text, next_without_backslash(&b).text))
            return false;
        if (token.kind == PT_TOKEN_END)
            return true;
    }
}

/* Empty if the diff did not remove that line. */
static pt_string removed_line(const pt_changed_file *change, uint64_t old_line) {
    enum { SEARCH_LIMIT = 4096 };
    for (size_t i = 0; i < PT_MIN(change->removed.count, (size_t)SEARCH_LIMIT); i++)
        if (change->removed.items[i].old_line == old_line)
            return change->removed.items[i].text;
    return (pt_string){0};
}

/* Each new line is compared with the old one whose place it takes. */
bool pt_has_changed_macro(const pt_outlined_source *source, pt_diff_cursor *cursor,
                          const pt_macro *macro) {
    if (!pt_has_changed(source, cursor, macro->lines))
        return false;
    const pt_diff_runs *runs = &source->change->runs;
    const pt_diff_run *run = runs->items + cursor->run, *kept = run;
    while (kept > runs->items && !kept->old_line && run - kept < 64)
        kept--;
    uint64_t old_line = kept->old_line
                            ? (uint64_t)kept->old_line + kept->count + (size_t)(run - kept) - 1
                            : 1 + (size_t)(run - kept);
    for (uint64_t line = cursor->lines_before + 1;
         run < runs->items + runs->count && line <= macro->lines.last; line += run++->count) {
        if (run->old_line > old_line) /* a line has gone */
            return true;
        if (run->old_line) {
            old_line = (uint64_t)run->old_line + run->count;
            continue;
        }
        pt_lexer added = pt_lexer_in_macro(run->text, macro->rule_count),
                 removed =
                     pt_lexer_in_macro(removed_line(source->change, old_line++), macro->rule_count);
        if (!run->text_hash || !have_same_tokens(added, removed))
            return true;
    }
    return run < runs->items + runs->count && run->old_line > old_line;
}

static pt_error *find_lines_of_code(pt_outlined_source *source, const pt_coverage *coverage) {
    const pt_source_file *file = source->file;
    PT_SCOPED(pt_tabulator_free) pt_tabulator tabulator = {0};
    PT_TRY(pt_tabulate(&tabulator, coverage, file, true));
    PT_TRY_ALLOC(source->is_line_of_code = calloc((size_t)file->last_line + 1, sizeof(bool)));
    for (size_t i = 0; i < tabulator.table.lines.count; i++)
        if (tabulator.table.lines.items[i].line <= file->last_line)
            source->is_line_of_code[tabulator.table.lines.items[i].line] = true;
    for (size_t i = 0; i < file->function_count; i++) { /* all their lines may be left out */
        const pt_coverage_function *function = file->functions[i];
        source->is_line_of_code[function->start.line] =
            source->is_line_of_code[function->end_line] = true;
    }
    return NULL;
}

pt_error *pt_is_measured(pt_outlined_source *source, const pt_coverage *coverage,
                         pt_line_range lines, bool *is_measured) {
    enum { LEFT_OUT = PT_LINE_EXCLUDED | PT_LINE_SPARED };
    const pt_source_file *file = source->file;
    *is_measured =
        pt_is_left_out(source, lines.first) ||
        (file && lines.first == lines.last && pt_line_is_excluded(file, lines.first, LEFT_OUT));
    if (file && !source->is_line_of_code)
        PT_TRY(find_lines_of_code(source, coverage));
    for (uint32_t line = lines.first; file && line <= PT_MIN(lines.last, file->last_line); line++)
        *is_measured |= source->is_line_of_code[line];
    return NULL;
}

void pt_note_unbuilt(pt_outlined_source *source, pt_unbuilt_kind kind, uint32_t line) {
    if (!source->unbuilt[kind].count++ || line < source->unbuilt[kind].first_line)
        source->unbuilt[kind].first_line = line;
}
