#include "support/marked_text.h"

pt_error *source_text_make(pt_source_text *copy, pt_string source) {
    PT_TRY_ALLOC(PT_RESERVE(&copy->text, source.size + 1));
    copy->text.count = source.size;
    if (source.size)
        memcpy(copy->text.items, source.data, source.size);
    copy->text.items[source.size] = '\0';
    return pt_source_find_lines(copy);
}

pt_error *marked_text_make(marked_text *text, const char *path, pt_string source,
                           const pt_rule_settings *settings) {
    pt_source_text *copy = &text->marks.source;
    PT_TRY(source_text_make(copy, source));
    text->file = (pt_source_file){.path = path, .local_path = path, .last_line = copy->line_count};
    text->marks.file = &text->file;
    PT_TRY_ALLOC(text->marks.flags =
                     PT_ARENA_NEW(&text->marks.arena, uint8_t, copy->line_count + 1));
    return pt_apply_text_rules(&(pt_rules){.settings = settings}, &text->marks);
}

void marked_text_free(marked_text *text) { pt_marks_free(&text->marks); }
