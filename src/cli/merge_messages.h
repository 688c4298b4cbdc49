/* What every command that merges profiles tells the user. */
#ifndef PT_CLI_MERGE_MESSAGES_H
#define PT_CLI_MERGE_MESSAGES_H

#include "profile/merge/merge.h"

#include <proftally/proftally.h>

typedef struct {
    double next_update; /* in seconds on the monotonic clock */
    bool on_screen;
} pt_progress;

/* If standard error is a terminal, makes a long merge show how far it is. */
void pt_progress_start(pt_progress *progress, pt_merge_options *options);
void pt_progress_end(pt_progress *progress);

proftally_warning_handler pt_print_warning;

/* Warns of skipped and empty files and of conflicts. */
void pt_warn_of_outcome(const pt_merge_outcome *outcome, const pt_merge_input *inputs);

#endif
