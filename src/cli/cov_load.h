/* From the options that all `cov` commands share to a loaded model. */
#ifndef PT_CLI_COV_LOAD_H
#define PT_CLI_COV_LOAD_H

#include "cli/cov_filters.h"

enum { TOTALS_OF_LISTING, TOTALS_OF_LLVM };

typedef struct {
    pt_words objects, architectures, equivalences, debug_folders;
    const char *profile, *compilation_dir;
    bool empty_profile, check_binary_ids, debuginfod;
    bool all_warnings, dump_objects, dump_paths;
    uint64_t threads;
    int totals;
    filter_settings filters;
} load_settings;

/* What a command needs beyond counts. */
typedef struct {
    bool names;
    bool all_functions;
    bool sources;    /* at least one that is in the mapping */
    bool is_listing; /* function filters apply, and sources that match nothing list nothing */
} load_needs;

/*
 * Takes the first binary and the sources from `arguments`, and prints the warnings. If the settings
 * only ask for a list of inputs, prints that and leaves `coverage` empty.
 */
pt_error *cov_load(load_settings *settings, const pt_words *arguments, load_needs needs,
                   pt_coverage *coverage);

typedef PT_VECTOR(pt_path_equivalence) equivalence_list;

/* Appends each FROM,TO of `words`. The texts are in `words` and `arena`. */
pt_error *parse_path_equivalences(const pt_words *words, pt_arena *arena, equivalence_list *list);

#endif
