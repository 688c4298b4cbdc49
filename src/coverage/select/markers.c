/*
 * Comments such as LCOV_EXCL_LINE. As in lcov, a section takes in its START line but not its STOP
 * line. A START that is never stopped excludes nothing.
 */
#include "coverage/select/scan.h"

#include "base/text.h"

#include <ctype.h>

#define MIDDLE "_EXCL_"

typedef struct {
    pt_exclusion_effect effect;
    uint32_t start; /* the line of the open START, or 0 */
    const char *reason;
} section;

static bool is_word_part(char c) { return isalnum((uint8_t)c) || c == '_'; }

/* The whole word around `at`. */
static pt_string word_around(const pt_source_text *source, const char *at) {
    const char *start = at, *end = at;
    while (start > source->text.items && isupper((uint8_t)start[-1]))
        start--;
    while (is_word_part(*end))
        end++;
    return (pt_string){start, (size_t)(end - start)};
}

/* The marker stands on a line of the function's head, which may come before its body starts. */
static pt_error *exclude_function(pt_marks *marks, uint32_t line, const char *reason) {
    const pt_source_file *file = marks->file;
    size_t group = 0;
    for (size_t end = file->group_count; group < end;) {
        size_t middle = (group + end) / 2;
        if (file->groups[middle].functions[0]->start.line < line)
            group = middle + 1;
        else
            end = middle;
    }
    if (group == file->group_count)
        return NULL;
    const char *body = pt_source_at(&marks->source, file->groups[group].functions[0]->start);
    pt_lexer head = pt_lexer_from(marks, pt_source_line(&marks->source, line).data);
    head.end = body ? body : head.at;
    for (pt_token token; (token = pt_next_token(&head)).kind != PT_TOKEN_END;)
        if (pt_is_sign(token, ";}"))
            return NULL; /* the marker's own function was not compiled */
    return pt_exclude_group(marks, group, reason);
}

/* `kind` is what follows MIDDLE in `word`. */
static pt_error *apply_marker(pt_marks *marks, section sections[2], pt_string word,
                              pt_string kind) {
    uint32_t line = pt_source_position(&marks->source, word.data).line;
    section *open = &sections[pt_consume_prefix(&kind, "BR_")];
    const char *reason = pt_arena_string(&marks->arena, word);
    PT_TRY_ALLOC(reason);
    if (pt_is_listed(" LINE ", kind))
        return pt_exclude_lines(marks, line, line, open->effect, reason);
    if (pt_is_listed(" FUNCTION ", kind) && open == sections)
        return exclude_function(marks, line, reason);
    if (pt_is_listed(" START ", kind) && !open->start)
        *open = (section){open->effect, line, reason};
    if (!pt_is_listed(" STOP ", kind) || !open->start)
        return NULL;
    uint32_t first = open->start;
    open->start = 0;
    return pt_exclude_lines(marks, first, PT_MAX(line - 1, first), open->effect, open->reason);
}

pt_error *pt_apply_markers(pt_marks *marks, const pt_messenger *messenger) {
    const pt_source_text *source = &marks->source;
    section sections[2] = {{.effect = PT_EXCLUDES_LINES}, {.effect = PT_EXCLUDES_BRANCHES}};
    for (const char *at = source->text.items; (at = pt_source_find(source, at, MIDDLE));) {
        pt_string word = word_around(source, at);
        pt_string tool = {word.data, (size_t)(at - word.data)};
        pt_string kind = {at + strlen(MIDDLE), word.size - tool.size - strlen(MIDDLE)};
        if (pt_is_listed(" LCOV GCOV GCOVR GRCOV ", tool))
            PT_TRY(apply_marker(marks, sections, word, kind));
        at = word.data + word.size;
    }
    uint32_t unstopped = sections[0].start ? sections[0].start : sections[1].start;
    return unstopped
               ? PT_SAY_WARNING(messenger,
                                "%s:%u: this START marker has no STOP, and so excludes nothing",
                                marks->file->local_path, unstopped)
               : NULL;
}
