/*
 * Which code a diff changes: its own lines, the uses of the macros that it changes, and the
 * functions that its uses of macros define. And which of that no binary has.
 */
#ifndef PT_COVERAGE_OUTLINE_CHANGED_CODE_H
#define PT_COVERAGE_OUTLINE_CHANGED_CODE_H

#include "coverage/select/changes.h"
#include "coverage/select/rules.h"

/* Appends the project's own files that an #include of `name` in the file `from` may mean. */
typedef pt_error *pt_header_finder(void *context, const char *from, pt_string name,
                                   pt_words *paths);

/* Set the first four fields, and zero the rest. */
typedef struct {
    const pt_changes *changes;
    const pt_rules *rules;
    pt_header_finder *find_headers;
    void *context;

    /* After pt_add_changed_source: the diff may change code in files that it does not touch. */
    bool may_reach_others;

    PT_VECTOR(struct pt_outlined_source *) sources;
    pt_map by_path;
    pt_arena arena;
} pt_changed_code;

/*
 * Reads a source that the diff touches, once. A file that cannot be read may define anything.
 * `defines_functions` is optional.
 */
pt_error *pt_add_changed_source(pt_changed_code *code, const char *path, bool *defines_functions);

/*
 * Follows the macros of the changed sources, and adds to the model's `unbuilt_files` the sources
 * with changed code that it lacks. Those that it lacks altogether must be listed already.
 */
pt_error *pt_trace_changed_code(pt_changed_code *code, pt_coverage *coverage);

/* After that: keeps the files with changed code, and flags their other lines PT_LINE_UNCHANGED. */
pt_error *pt_limit_to_changes(const pt_changed_code *code, pt_coverage *coverage);

void pt_changed_code_free(pt_changed_code *code);

#endif
