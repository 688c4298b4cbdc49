#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "workflow/inspect.h"

static struct {
    const char *output;
    uint64_t test_traces;
} settings = {.output = "-"};

static const pt_option options[] = {
    {"output", "o", "FILE", "Write to FILE instead of standard output", .text = &settings.output},
    {"num-test-traces", NULL, "N", "Hold out the last N traces, and rate the order by them",
     .number = &settings.test_traces},
    {0},
};

static pt_error *run(const pt_words *arguments) {
    if (arguments->count != 1)
        return pt_error_new(PT_ERROR_USAGE, "order takes one profile; merge several first");
    return pt_run_order(arguments->items[0], settings.test_traces, settings.output, &pt_console);
}

const pt_command pt_command_order = {
    .name = "order",
    .summary = "Order functions for fewer page faults at start-up",
    .usage = "[options] PROFILE",
    .description = "Reads the temporal traces in a profile and prints one symbol per line, for\n"
                   "lld's --symbol-ordering-file or ld64's -order_file.",
    .tables = (const pt_option *const[]){options, NULL},
    .run = run,
};
