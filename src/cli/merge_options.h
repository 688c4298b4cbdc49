/* The options of `merge`, for every program that takes them. */
#ifndef PT_CLI_MERGE_OPTIONS_H
#define PT_CLI_MERGE_OPTIONS_H

#include "cli/frame/options.h"
#include "workflow/merge.h"

extern pt_merge_settings pt_merge_flags;
extern const pt_option pt_merge_option_table[];
extern const pt_option pt_correlation_options[];

#define PT_CORRELATION_WARNINGS_OPTION(target)                                                     \
    {"max-debug-info-correlation-warnings", NULL, "N",                                             \
     "Warn of at most N damaged records in a binary (default 5; 0 for all)", .number = (target)}

#endif
