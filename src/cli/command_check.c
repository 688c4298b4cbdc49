#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "workflow/inspect.h"

static pt_check_settings settings = {.fail_over = 100, .top_count = 10};
static const char *output = "-";

static const pt_option options[] = {
    {"fail-over", NULL, "PERCENT", "Exit with 2 if more than PERCENT of the counts are stale",
     .real = &settings.fail_over},
    {"topn", NULL, "N", "Name the N hottest stale functions (default 10)",
     .number = &settings.top_count},
    {"output", "o", "FILE", "Write to FILE instead of standard output", .text = &output},
    {0},
};

static pt_error *run(const pt_words *arguments) {
    if (arguments->count < 2)
        return pt_error_new(PT_ERROR_USAGE,
                            "check takes a profile, and then one or more instrumented binaries");
    if (settings.fail_over < 0 || settings.fail_over > 100)
        return pt_error_new(PT_ERROR_USAGE, "--fail-over takes a percentage from 0 to 100");
    return pt_run_check(arguments, &settings, output, &pt_console);
}

const pt_command pt_command_check = {
    .name = "check",
    .summary = "Say how stale a PGO profile is",
    .usage = "[options] PROFILE BINARY...",
    .description = "A compiler ignores the counts of every function that has changed or been\n"
                   "renamed since the profile was collected. This finds their share, given an\n"
                   "instrumented build of today's source. The build does not have to be run.",
    .tables = (const pt_option *const[]){options, NULL},
    .run = run,
};
