/*
 * One source file's part of a snapshot, as bytes. docs/snapshots.md has the layout, which users
 * have stored: a change to it needs a new version, and this one must still be read.
 */
#ifndef PT_COVERAGE_IMPORT_PACKING_H
#define PT_COVERAGE_IMPORT_PACKING_H

#include "base/output.h"
#include "coverage/line_table.h"

/* `functions` are those that the file defines. `file_ids` numbers the files by their `index`. */
void pt_pack_file(pt_output *output, const pt_source_file *file,
                  const pt_coverage_function *const *functions, size_t function_count,
                  const uint32_t *file_ids);

typedef struct {
    pt_source_file *const *files; /* by id */
    size_t file_count;
    pt_arena *arena;
    PT_VECTOR(pt_coverage_function *) functions; /* appended to; `index` is their old place */
} pt_unpacker;

/* Gives `file` its marks and table. All that a view relies on is checked. */
pt_error *pt_unpack_file(pt_unpacker *unpacker, pt_bytes packed, pt_source_file *file);

/* The bits of the flags that go with a function, a region or branch, a condition and a file. */
enum {
    PT_PACKED_NEVER_RAN = 1,
    PT_PACKED_PLACEHOLDER = 2,
    PT_PACKED_VARIANT = 4,
    PT_PACKED_FROM_MACRO = 8
};
enum {
    PT_PACKED_KIND = 7,
    PT_PACKED_REPEATED = 8,
    PT_PACKED_TRUE_FOLDED = 16,
    PT_PACKED_FALSE_FOLDED = 32
};
enum { PT_PACKED_CONSTANT = 1, PT_PACKED_NO_PAIR = 2, PT_PACKED_LINKS = 4 };
enum { PT_PACKED_MARKS = 1, PT_PACKED_LINE_HASHES = 2, PT_PACKED_TABLE = 4 };

#endif
