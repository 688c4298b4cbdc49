/*
 * Makes a coverage model from any source of coverage. Start a builder, add files and the functions
 * in them, and finish it. Everything that a function points to belongs in `coverage->arena`.
 */
#ifndef PT_COVERAGE_BUILDER_H
#define PT_COVERAGE_BUILDER_H

#include "base/map.h"
#include "base/output.h"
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
    /*
     * Optional. Gives the path under which a file is known and read, from its `local_path`. Files
     * with one such path are one file. The text must last until the model is built.
     */
    pt_error *(*identify_file)(void *context, const char *path, const char **identity);
} pt_coverage_options;

/* The `local_path` of a file that was compiled as `compiled`. It may lie in `scratch`. */
pt_error *pt_find_local_path(const pt_coverage_options *options, pt_string compiled,
                             pt_output *scratch, const char **path);

typedef struct {
    pt_coverage *coverage;
    const pt_coverage_options *options;
    pt_map file_index;
    pt_output path; /* scratch */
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

/* Indexes the functions by file. */
pt_error *pt_builder_finish(pt_coverage_builder *builder);

/* plain_name.c. A `use_key`: a hash of a name that a template's instantiations share. Not zero. */
pt_error *pt_plain_name_key(pt_string name, uint64_t *key);

/* Groups the functions of a finished file anew, after their `use_key` has changed. */
pt_error *pt_regroup_functions(pt_source_file *file, pt_arena *arena);

#endif
