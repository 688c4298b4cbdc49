/* Carries the options of `merge` to libproftally, and its answers to the user. */
#ifndef PT_CLI_MERGE_RUN_H
#define PT_CLI_MERGE_RUN_H

#include "cli/correlation_options.h"
#include "cli/merge_messages.h"
#include "cli/merge_steps.h"
#include "library/boundary.h"

#define PT_NO_INPUTS "no input files specified; 'merge --help' shows how to name them"

/* Zero one, and keep it in place until pt_merge_run_end. */
typedef struct {
    const char *place; /* optional: the machine that warnings are about */
    proftally_input *inputs;
    proftally_merge_options options; /* warnings are printed */
    size_t skipped;                  /* inputs so far */
    pt_progress progress;

    void (*show_progress)(void *progress, size_t done, size_t total);
    proftally_trace_limits trace_limits;
    proftally_correlator correlator;
    pt_correlation_setup correlation;
} pt_merge_run;

pt_error *pt_merge_run_start(pt_merge_run *run, const pt_merge_settings *settings,
                             const pt_merge_input *inputs, size_t input_count);
void pt_merge_run_end(pt_merge_run *run);

/* Prints and frees the error, if any, of a merge of `input_count` files. Returns the exit status.
 */
int pt_merge_status(proftally_error *error, size_t input_count);

/* Applies --failure-mode, then writes and frees `merged`. Returns the exit status. */
int pt_conclude_merge(const pt_merge_settings *settings, proftally_profile *merged, size_t skipped,
                      size_t input_count);

#endif
