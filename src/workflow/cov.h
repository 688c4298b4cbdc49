/* From the options that all `cov` commands share to a loaded model. */
#ifndef PT_WORKFLOW_COV_H
#define PT_WORKFLOW_COV_H

#include "coverage/select/filters.h"

enum { PT_TOTALS_OF_LISTING, PT_TOTALS_OF_LLVM };

typedef struct {
    pt_words objects, architectures, equivalences, debug_folders;
    const char *profile, *compilation_dir;
    bool empty_profile, check_binary_ids, debuginfod;
    bool all_warnings, dump_objects, dump_paths;
    uint64_t threads;
    int totals;
    pt_filter_settings filters;
} pt_cov_settings;

/* What a command needs beyond counts. */
typedef struct {
    bool names;
    bool all_functions;
    bool sources;       /* at least one that is in the mapping */
    bool is_listing;    /* function filters apply, and sources that match nothing list nothing */
    bool unrun_vectors; /* the MC/DC test vectors that were not executed */
} pt_cov_needs;

/* Takes the first binary and the sources from `arguments`. Free `coverage` after a failure too. */
pt_error *pt_cov_load(pt_cov_settings *settings, const pt_words *arguments, pt_cov_needs needs,
                      const pt_messenger *messenger, pt_coverage *coverage);

/* Instead of loading: lists the objects or the sources that were given, as the settings ask. */
pt_error *pt_cov_dump_inputs(pt_cov_settings *settings, const pt_words *arguments,
                             const pt_messenger *messenger, pt_output *output);

#endif
