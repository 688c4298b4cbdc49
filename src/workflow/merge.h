/* Merging as a whole job: which files, how to add them up, and what to write. */
#ifndef PT_WORKFLOW_MERGE_H
#define PT_WORKFLOW_MERGE_H

#include "base/messenger.h"
#include "profile/correlate/correlate.h"
#include "profile/indexed/output_version.h"
#include "profile/merge/inputs.h"

enum { PT_FAIL_NEVER, PT_FAIL_IF_ANY, PT_FAIL_IF_ALL };
enum { PT_DEFAULT_CORRELATION_WARNINGS = 5 };

/* Where the records of counter-only profiles are. */
typedef struct {
    const char *debug_info;
    const char *binary_file;
    int origin; /* a pt_record_origin */
    bool has_origin;
    bool debuginfod;
    pt_words folders;
    uint64_t max_warnings;
} pt_correlation_settings;

/* The options of `merge`, as the user gave them. */
typedef struct {
    const char *output;
    bool output_is_an_input; /* then it holds the only copy of earlier counts */
    const char *input_list;
    pt_words weighted_inputs;
    bool dump_input_list;
    int failure_mode;
    uint64_t threads;
    pt_trace_limits trace_limits;
    uint64_t trace_seed;
    pt_correlation_settings correlation;

    const char *remapping_file;
    const char *function;
    const char *no_function;
    bool sparse;

    int text;
    const char *compiler;
    uint64_t format_version;
    bool format_version_given;
    bool keep_vtable_symbols;
} pt_merge_settings;

/* Refuses settings that could only fail after a long merge. */
pt_error *pt_check_merge_settings(const pt_merge_settings *settings);

/* Fills an empty `list` from `paths` and the settings. */
pt_error *pt_list_merge_inputs(pt_merge_settings *settings, const pt_words *paths,
                               pt_input_list *list);

/* A line of "WEIGHT,PATH" for each input. */
pt_error *pt_write_input_list(const pt_input_list *list, const char *path);

/* The error for a merge of no files. */
pt_error *pt_no_inputs_error(void);

/* The whole job: checks the settings, adds up `list` and writes the output. */
pt_error *pt_merge_files(const pt_merge_settings *settings, const pt_input_list *list,
                         const pt_messenger *messenger);

/* ---- The steps of that job, for callers that take them apart ---- */

/* Zero one, and keep it in place until pt_merge_setup_finish, which suits PT_SCOPED. */
typedef struct {
    pt_merge_options options;
    pt_correlator correlator;
    pt_record_source source;
    pt_finder finder;
} pt_merge_setup;

pt_error *pt_merge_setup_start(pt_merge_setup *setup, const pt_merge_settings *settings,
                               const pt_messenger *messenger);
void pt_merge_setup_finish(pt_merge_setup *setup);

typedef struct {
    uint64_t inputs; /* without those that vanished */
    uint64_t skipped;
} pt_merge_counts;

/* pt_merge, with progress and warnings. Adds to `counts`, which may be NULL. */
pt_error *pt_add_up(const pt_merge_input *inputs, size_t input_count, pt_merge_options options,
                    const pt_messenger *messenger, pt_profile *sum, pt_merge_counts *counts);

/* The same, but appends the sum to `output` as an input for a later step. */
pt_error *pt_add_up_partial(const pt_merge_input *inputs, size_t input_count,
                            pt_merge_options options, const pt_messenger *messenger,
                            pt_output *output, pt_merge_counts *counts);

/* Adds advice to the error of a merge of `input_count` files, if skipping a file would help. */
pt_error *pt_advise_skipping(pt_error *error, uint64_t input_count);

/* Warns if debuginfod failed for another reason than an unknown id. */
pt_error *pt_tell_finder_problem(const pt_finder *finder, const pt_messenger *messenger);

/* Warns of conflicts, and of skipped and empty files. */
pt_error *pt_tell_outcome(const pt_merge_outcome *outcome, const pt_merge_input *inputs,
                          const pt_messenger *messenger);

/* Applies the failure mode, then edits and writes `sum`. */
pt_error *pt_conclude_merge(const pt_merge_settings *settings, pt_profile *sum,
                            pt_merge_counts counts, const pt_messenger *messenger);

typedef struct {
    unsigned threads;
    pt_version_request request;
    bool text, sparse, keep_vtable_names;
} pt_write_options;

/* Writes a settled profile, which it may change, and leaves `output` for the caller to finish. */
pt_error *pt_write_merged_profile(pt_profile *profile, const pt_write_options *options,
                                  const pt_messenger *messenger, pt_output *output);

#endif
