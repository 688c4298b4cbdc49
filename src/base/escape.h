/* Keeps users' text as text. Bytes that are not UTF-8 become U+FFFD, so the output stays valid. */
#ifndef PT_BASE_ESCAPE_H
#define PT_BASE_ESCAPE_H

#include "base/output.h"

/* A JSON string with its quotes, spelled as LLVM spells it. */
void pt_put_json_string(pt_output *output, pt_string text);

/* For element content and quoted attributes of HTML and XML. Control characters become U+FFFD. */
void pt_put_markup_text(pt_output *output, pt_string text);

/*
 * For element content of HTML alone, which needs fewer escapes. `text` lies in a buffer, which is
 * read past it and up to `buffer_end`.
 */
void pt_put_html_text(pt_output *output, pt_string text, const char *buffer_end);

/*
 * For an HTML attribute in double quotes, where angle brackets may stay. That is quicker and
 * shorter for the names of templates.
 */
void pt_put_html_attribute(pt_output *output, pt_string text);

/* One word for a POSIX shell, quoted only if it needs to be. */
void pt_put_shell_word(pt_output *output, pt_string text);

/* For a terminal, or a format of one item a line: control characters become question marks. */
void pt_put_printable(pt_output *output, pt_string text);

/* The length of the valid UTF-8 character that starts `text`, or 0 if there is none. */
size_t pt_utf8_length(pt_string text);

#endif
