/*
 * Makes a coverage model from any source of coverage. Start a builder, add files and the functions
 * in them, and finish it. Everything that a function points to belongs in `coverage->arena`.
 */
#ifndef PT_COVERAGE_BUILDER_H
#define PT_COVERAGE_BUILDER_H

#include "base/map.h"
#include "coverage/coverage.h"

typedef struct {
    const char *from, *to;
} pt_path_equivalence;

typedef PT_VECTOR(pt_path_equivalence) pt_path_equivalences;

/* Appends each FROM,TO of `words`. The texts are in `words` and `arena`. */
pt_error *pt_parse_path_equivalences(const pt_words *words, pt_arena *arena,
                                     pt_path_equivalences *list);

/* Zero is the default for everything. */
typedef struct {
    unsigned threads;
    pt_path_equivalences equivalences; /* borrowed */
    void *context;
    /* Called once per file, on one thread, when only its paths are set. False leaves it out. */
    bool (*keep_file)(void *context, const pt_source_file *file);
    /* Called per kept file, on many threads, to set PT_EXCLUDE_* in flags[1 .. file->last_line]. */
    pt_error *(*mark_lines)(void *context, const pt_source_file *file, uint8_t *flags);
} pt_coverage_options;

typedef struct {
    pt_coverage *coverage;
    const pt_coverage_options *options;
    pt_map file_index;
} pt_coverage_builder;

/* Starts an empty `coverage`. Free both it and the builder, after a failure too. */
pt_coverage_builder pt_builder_start(pt_coverage *coverage, const pt_coverage_options *options);
void pt_builder_free(pt_coverage_builder *builder);

/* Finds or adds the file of a path. Unless it `is_source`, it is never kept. */
pt_error *pt_builder_add_file(pt_coverage_builder *builder, pt_string path, bool is_source,
                              pt_source_file **found);

/*
 * Sets the `count`, `start`, `end_line` and `body_key` of a function from its main part, which has
 * at least one region. Any thread may call it.
 */
void pt_describe_function(pt_coverage_function *function);

/* Adds a described function. Reports list functions in the order in which they are added. */
pt_error *pt_builder_add_function(pt_coverage_builder *builder, pt_coverage_function *function);

/* For a function that is left out: its files are listed all the same. */
void pt_builder_add_files_of(const pt_coverage_function *function);

PT_PRINTF(2) pt_error *pt_builder_warn(pt_coverage_builder *builder, const char *format, ...);

/* Indexes the functions by file, and applies `mark_lines`. */
pt_error *pt_builder_finish(pt_coverage_builder *builder);

#endif
