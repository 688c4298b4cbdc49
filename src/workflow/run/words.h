/* Building and searching lists of words, such as commands and paths. An arena holds the text. */
#ifndef PT_WORKFLOW_RUN_WORDS_H
#define PT_WORKFLOW_RUN_WORDS_H

#include "base/arena.h"
#include "base/error.h"

/* Appends a formatted word. */
PT_PRINTF(3) pt_error *pt_add_word(pt_words *words, pt_arena *arena, const char *format, ...);

/* Appends the parts of `text` between separators, apart from empty ones. */
pt_error *pt_add_parts(pt_words *words, pt_arena *arena, pt_string text, char separator);

/* Splits at white space, honouring quotes and backslashes. */
pt_error *pt_split_words(pt_bytes text, pt_arena *arena, pt_words *words);

bool pt_has_word(const pt_words *words, const char *word);

/* Sorts the words, and drops repeated ones. */
void pt_sort_words(pt_words *words);

#endif
