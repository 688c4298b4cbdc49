/* The options that tell `merge` where the records of counter-only profiles are. */
#ifndef PT_CLI_CORRELATION_OPTIONS_H
#define PT_CLI_CORRELATION_OPTIONS_H

#include "cli/frame/options.h"
#include "profile/correlate/correlate.h"

extern const pt_option pt_correlation_options[];

/* Shows the first few warnings about damaged records, and counts the rest. */
typedef struct {
    uint64_t limit; /* 0 for none */
    uint64_t count;
} pt_warning_limiter;

pt_record_warnings pt_warnings_through(pt_warning_limiter *limiter);

/* Says how many were not shown, if any. */
void pt_warning_limiter_finish(pt_warning_limiter *limiter);

enum { PT_DEFAULT_CORRELATION_WARNINGS = 5 };

#define PT_CORRELATION_WARNINGS_OPTION(target)                                                     \
    {"max-debug-info-correlation-warnings", NULL, "N",                                             \
     "Warn of at most N damaged records in a binary (default 5; 0 for all)", .number = (target)}

/* Zero one, and keep it in place until pt_correlation_finish. */
typedef struct {
    const pt_correlator *correlator; /* for pt_merge_options; NULL if no option asks for one */
    pt_correlator callback;
    pt_record_source source;
    pt_finder finder;
    pt_warning_limiter warnings;
} pt_correlation_setup;

/* Checks the parsed options, and fills `setup` from them. */
pt_error *pt_correlation_start(pt_correlation_setup *setup);

/* Prints any last warnings, and frees. Suits PT_SCOPED. */
void pt_correlation_finish(pt_correlation_setup *setup);

#endif
