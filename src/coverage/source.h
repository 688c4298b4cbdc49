/* Source text by line number. */
#ifndef PT_COVERAGE_SOURCE_H
#define PT_COVERAGE_SOURCE_H

#include "coverage/coverage.h"

/* Zero-initialise it. Reading another file into it reuses its memory. */
typedef struct pt_source_text {
    PT_VECTOR(char) text;
    PT_VECTOR(uint32_t) line_starts; /* one more than there are lines */
    uint32_t line_count;
} pt_source_text;

/* Reads file->local_path, which must be a regular file. */
pt_error *pt_source_read(pt_source_text *source, const pt_source_file *file);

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
