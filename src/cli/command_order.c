#include "base/text.h"
#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/inspect.h"
#include "profile/analysis/order.h"

#include <inttypes.h>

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

/* A local function's name is "FILE;SYMBOL". The linker wants the symbol alone. */
static void put_symbol(pt_output *output, pt_string name) {
    pt_string file;
    pt_string symbol;
    if (pt_split(name, ';', &file, &symbol) && symbol.size) {
        if (file.size) {
            pt_put(output, "# ");
            pt_put_string(output, file);
            pt_put_char(output, '\n');
        }
        name = symbol;
    }
    pt_put_string(output, name);
    pt_put_char(output, '\n');
}

static pt_error *write_order(const pt_profile *profile, pt_output *output) {
    const pt_trace *traces = profile->traces.items;
    size_t held_out = (size_t)settings.test_traces;
    size_t training = profile->traces.count - held_out;
    PT_SCOPED(pt_vector_release) pt_function_order order = {0};
    PT_TRY(pt_order_functions(traces, training, &order));

    pt_putf(output, "# Ordered %zu functions\n", order.count);
    if (held_out) {
        uint64_t area;
        PT_TRY(pt_page_fault_area(&order, traces + training, held_out, &area));
        pt_putf(output, "# Total area under the page fault curve: %e\n", (double)area);
    }
    pt_put(output, "# Warning: Mach-O may prefix symbols with \"_\" depending on the linkage and "
                   "this output does not take that into account. Some post-processing may be "
                   "required before passing to the linker via -order_file.\n");
    for (size_t i = 0; i < order.count; i++)
        put_symbol(output, pt_profile_name(profile, order.items[i]));
    return pt_output_finish(output);
}

static pt_error *order_profile(const char *path) {
    PT_SCOPED(pt_profile_free) pt_profile profile = {0};
    PT_TRY(pt_read_for_inspection(path, &profile));
    if (settings.test_traces && settings.test_traces >= profile.traces.count)
        return pt_error_new(PT_ERROR_USAGE,
                            "--num-test-traces must be smaller than the total number of traces: "
                            "expected: < %zu, actual: %" PRIu64,
                            profile.traces.count, settings.test_traces);
    if (profile.traces.count == 0)
        pt_warn("%s: no temporal traces; build with -fprofile-generate -ftemporal-profile to "
                "record them",
                path);
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_open_inspection_output(&output, settings.output, &path, 1));
    return write_order(&profile, &output);
}

static int run(const pt_words *arguments) {
    if (arguments->count != 1)
        return pt_fail("order takes one profile; merge several first");
    return pt_exit_status(order_profile(arguments->items[0]));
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
