/* Source text by line number. */
#ifndef PT_COVERAGE_SOURCE_H
#define PT_COVERAGE_SOURCE_H

#include "coverage/coverage.h"

/* Zero-initialise it. Reading another file into it reuses its memory. */
typedef struct pt_source_text {
    PT_VECTOR(char) text;            /* a NUL follows it */
    PT_VECTOR(uint32_t) line_starts; /* one more than there are lines */
    uint32_t line_count;
    PT_VECTOR(uint32_t) lone_returns; /* where a CR ended a line; the text has an LF there */
} pt_source_text;

/* The path must lead to a regular file. */
pt_error *pt_source_read_path(pt_source_text *source, const char *path);

static inline pt_error *pt_source_read(pt_source_text *source, const pt_source_file *file) {
    return pt_source_read_path(source, file->local_path);
}

/* For text that the caller has filled in. */
pt_error *pt_source_find_lines(pt_source_text *source);

static inline pt_string pt_source_whole(const pt_source_text *source) {
    return (pt_string){source->text.items, source->text.count};
}

/* The first `word` at or after `from`, or NULL. */
const char *pt_source_find(const pt_source_text *source, const char *from, const char *word);

/* Between places in the text and positions. A position outside the text gives NULL. */
pt_position pt_source_position(const pt_source_text *source, const char *at);
const char *pt_source_at(const pt_source_text *source, pt_position position);

/* Of a line, without the white space around it. Never zero. */
uint32_t pt_line_hash(pt_string line);

/* Tells versions apart, whatever their line ends and byte-order marks. Never zero. */
pt_error *pt_source_hash(const pt_source_text *source, uint64_t *hash);

void pt_source_free(pt_source_text *source);

/* For macro bodies: read once, shared by all threads, and freed with the model. */
pt_error *pt_source_cached(pt_source_file *file, const pt_source_text **source);

/*
 * Line `number`, from 1 to `line_count`, without its LF or CRLF. A byte-order mark stays, because
 * clang's columns count it.
 */
static inline pt_string pt_source_line(const pt_source_text *source, uint32_t number) {
    const uint32_t *starts = source->line_starts.items + number - 1;
    pt_string line = {source->text.items + starts[0], starts[1] - starts[0]};
    if (line.size && line.data[line.size - 1] == '\n')
        line.size -= line.size > 1 && line.data[line.size - 2] == '\r' ? 2 : 1;
    return line;
}

#endif
