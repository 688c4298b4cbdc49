#include "cli/commands.h"
#include "workflow/inspect.h"

static pt_overlap_settings settings = {.function = "", .value_cutoff = UINT64_MAX};
static const char *output = "-";
static int kind; /* there is only one */

static const pt_option options[] = {
    {"output", "o", "FILE", "Write to FILE instead of standard output", .text = &output},
    {"function", NULL, "TEXT", "Also compare each function whose name contains TEXT",
     .text = &settings.function},
    {"value-cutoff", NULL, "N", "Also compare each function with a count of at least N in TEST",
     .number = &settings.value_cutoff, .given = &settings.has_cutoff},
    {"cs", NULL, NULL, "Compare the context-sensitive counts", .flag = &settings.context_sensitive},
    {"instr", NULL, NULL, "Read instrumentation profiles (the default)", .choice = &kind},
    {"sample", .unsupported = PT_ONLY_INSTRUMENTATION},
    {"similarity-cutoff", .unsupported = "it is for sample profiles, and " PT_ONLY_INSTRUMENTATION},
    {0},
};

static pt_error *run(const pt_words *arguments) {
    if (arguments->count != 2)
        return pt_error_new(PT_ERROR_USAGE, "overlap takes two profiles: BASE and TEST");
    return pt_run_overlap(arguments->items, &settings, output);
}

const pt_command pt_command_overlap = {
    .name = "overlap",
    .summary = "Measure how alike two profiles are",
    .usage = "[options] BASE TEST",
    .description = "The overlap is 100% if both profiles spread their counts in the same\n"
                   "proportions, and 0% if they share none.",
    .tables = (const pt_option *const[]){options, NULL},
    .run = run,
};
