/*
 * LLVM's coverage mapping format, versions 4 to 7 (stored as 3 to 6). One section holds a table of
 * file names per translation unit; the other holds function records, which refer to a table by its
 * MD5.
 */
#ifndef PT_COVERAGE_LLVM_FORMAT_H
#define PT_COVERAGE_LLVM_FORMAT_H

#include "base/cursor.h"
#include "coverage/coverage.h"

enum {
    PT_MAPPING_OLDEST = 3,      /* LLVM 11 */
    PT_MAPPING_WITH_FOLDER = 5, /* LLVM 13: a table starts with the compilation folder */
    PT_MAPPING_NEWEST = 6,
};

typedef struct {
    pt_bytes bytes;
    uint32_t version;
} pt_encoded_table;

typedef struct {
    uint32_t *files;       /* places in the mapping's list of files */
    uint64_t *path_hashes; /* of the same files; that list moves as it grows */
    size_t count;
} pt_file_table;

typedef struct {
    uint64_t name_md5, hash;
    uint64_t table_reference;
    pt_bytes bytes;
} pt_encoded_function;

static inline pt_encoded_function pt_read_encoded_function(pt_cursor *section) {
    pt_encoded_function function = {.name_md5 = pt_cursor_u64(section)};
    uint32_t size = pt_cursor_u32(section);
    function.hash = pt_cursor_u64(section);
    function.table_reference = pt_cursor_u64(section);
    function.bytes = pt_cursor_bytes(section, size);
    return function;
}

/* Each reads the next item of its section, and the padding around it. Call while bytes are left. */
pt_error *pt_next_encoded_table(pt_cursor *section, pt_encoded_table *table);
pt_error *pt_next_encoded_function(pt_cursor *section, pt_encoded_function *function);

/* Whether the compiler only noted where an unused function is, and gave it no counters. */
bool pt_is_placeholder(const pt_encoded_function *function);

/* A counter is an id with one of these in its low bits. */
enum { PT_TAG_ZERO, PT_TAG_COUNTER, PT_TAG_SUBTRACT, PT_TAG_ADD };
enum { PT_TAG_BITS = 2, PT_TAG_MASK = 3 };

pt_error *pt_mapping_error(const char *cause);

#endif
