/*
 * LLVM's coverage mappings. A mapping says which counters belong to which source regions, and has
 * no counts. So binaries are loaded once, and the result can be evaluated against any number of
 * profiles, by any number of threads at once. Each evaluation gives a coverage model.
 */
#ifndef PT_COVERAGE_LLVM_MAPPING_H
#define PT_COVERAGE_LLVM_MAPPING_H

#include "coverage/builder.h"
#include "profile/profile.h"

/* The distinct functions and source files of some binaries. */
typedef struct pt_coverage_mapping pt_coverage_mapping;

typedef struct {
    unsigned threads;
    const char *compilation_dir; /* replaces the one recorded in the binaries */
    bool skip_names;             /* for callers that print none */
    bool only_files;             /* for pt_mapping_list_files: loads no function */
} pt_mapping_options;

/* An empty mapping, or NULL if out of memory. */
pt_coverage_mapping *pt_mapping_new(const pt_mapping_options *options);

/* Takes the variable, so that it suits PT_SCOPED. The variable may hold NULL. */
void pt_mapping_free(pt_coverage_mapping **mapping);

typedef struct {
    const char *path;
    const char *architecture; /* optional, except for a universal binary */
    pt_bytes memory;          /* if `data` is set, the contents; `path` is then only a name */
} pt_mapping_input;

/*
 * Loads more binaries, side by side, and numbers them on from the earlier ones. A binary without a
 * mapping is no error. After a failure the mapping can only be freed.
 */
pt_error *pt_mapping_add(pt_coverage_mapping *mapping, const pt_mapping_input *inputs,
                         size_t input_count);

/* Fails with "no coverage data found" unless some binary had a mapping. There is at least one. */
pt_error *pt_mapping_require_data(const pt_coverage_mapping *mapping);

/*
 * Decodes and names every function now, and keeps the result. Otherwise each evaluation decodes the
 * functions as it goes, which is faster and smaller for a single one. Add no binary afterwards.
 */
pt_error *pt_mapping_decode(pt_coverage_mapping *mapping);

/* Only calls `keep_file` for each source file that the binaries list. */
pt_error *pt_mapping_list_files(const pt_coverage_mapping *mapping,
                                const pt_coverage_options *options);

/* A binary with one of its profiles. The evaluation fills in the counts. */
typedef struct {
    size_t binary;             /* its number in the mapping */
    const pt_profile *profile; /* NULL if it never ran; binaries may share one */

    size_t matched_count;    /* functions that the profile has */
    size_t mismatched_count; /* functions that it has only with another hash */
} pt_profiled_binary;

/* Zero is the default for everything. */
typedef struct {
    pt_coverage_options model;
    bool llvm_totals; /* state totals by llvm-cov's arithmetic, which knows no excluded lines */
    bool load_all_functions; /* even those that touch no kept file */
    bool borrow_names;       /* from the profiles, which must then outlive the model */
    bool unrun_vectors;      /* also list the MC/DC test vectors that were not executed */
    bool finds_dead_code;    /* leave out what no test could run, or note it in `is_dead` */
    bool all_warnings;       /* rather than the first few of each kind */
    /*
     * Called per function, on many threads, with `model.context`. One that is refused is in no
     * file.
     */
    bool (*keep_function)(void *context, const pt_coverage_function *function,
                          const pt_totals *totals);
} pt_evaluation_options;

/*
 * Builds the model of `binaries`. A function that several of them contain becomes one, with the sum
 * of its counts in their distinct profiles. The model does not need the mapping afterwards. Free
 * `coverage` after a failure too.
 */
pt_error *pt_mapping_evaluate(const pt_coverage_mapping *mapping, pt_profiled_binary *binaries,
                              size_t binary_count, const pt_evaluation_options *options,
                              pt_coverage *coverage);

typedef struct {
    uint64_t name_md5, hash;
} pt_function_key;

/* The compiled functions in a binary's mapping, without decoding them. Free `*keys` with free. */
pt_error *pt_list_mapped_functions(const char *path, pt_function_key **keys, size_t *count);

#endif
