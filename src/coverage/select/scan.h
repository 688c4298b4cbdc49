/* The steps of pt_apply_text_rules. Each reads `marks->source`. Private to select/. */
#ifndef PT_COVERAGE_SELECT_SCAN_H
#define PT_COVERAGE_SELECT_SCAN_H

#include "base/messenger.h"
#include "coverage/marks.h"
#include "coverage/select/lexer.h"

static inline bool pt_is_rust(const pt_marks *marks) {
    return pt_language_of(marks->file->local_path) == PT_LANGUAGE_RUST;
}

/* A lexer from `at` to the end of the source. */
static inline pt_lexer pt_lexer_from(const pt_marks *marks, const char *at) {
    return (pt_lexer){at, marks->source.text.items + marks->source.text.count,
                      .is_rust = pt_is_rust(marks)};
}

/*
 * ranges.c. Excludes or spares the text from `start` up to `end`. The lines that hold nothing else
 * get `line_flags`.
 */
pt_error *pt_exclude_text(pt_marks *marks, const char *start, const char *end,
                          pt_exclusion_effect effect, unsigned line_flags, const char *reason);

/* ranges.c. Excludes the functions of one of the file's groups. It needs no text. */
pt_error *pt_exclude_group(pt_marks *marks, size_t group, const char *reason);

/* ranges.c. "--OPTION=VALUE", in the arena of `marks`. NULL if out of memory. */
const char *pt_option_as_reason(pt_marks *marks, const char *option, const char *value);

/* markers.c: the comments of lcov, gcovr and grcov. */
pt_error *pt_apply_markers(pt_marks *marks, const pt_messenger *messenger);

/* not_code.c: directives, lone braces, dead breaks, macro-defined functions, and the next. */
pt_error *pt_mark_what_is_not_code(pt_marks *marks);

/* compile_time.c */
pt_error *pt_exclude_compile_time_functions(pt_marks *marks);

/* messages.c: gives what is streamed into an assertion its own count, and spares its lines. */
pt_error *pt_find_streamed_messages(pt_marks *marks, bool are_spared);

/* assertions.c */
pt_error *pt_spare_assertions(pt_marks *marks);

/* macros.c, as are the next three. */
pt_error *pt_exclude_macros(pt_marks *marks, const pt_words *globs);

/* After a macro's name, moves past its arguments. False if it has none. */
bool pt_take_arguments(pt_lexer *lexer);

/* Back over a path such as `std::`. */
const char *pt_start_of_path(const pt_source_text *source, const char *name);

/* `*source` is NULL if the file cannot be read. */
pt_error *pt_find_macro_text(const pt_marks *marks, pt_source_file *file,
                             const pt_source_text **source);

#endif
