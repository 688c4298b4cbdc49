#include "base/text.h"
#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/merge_options.h"
#include "profile/summary.h"
#include "workflow/inspect.h"

static pt_show_settings settings = {
    .function = "", .hot_cutoff = 990000, .max_warnings = PT_DEFAULT_CORRELATION_WARNINGS};

static struct {
    const char *output;
    const char *debug_info;
    pt_words cutoffs;
    int kind;
} given = {.output = "-"};

static const pt_option options[] = {
    {"output", "o", "FILE", "Write to FILE instead of standard output", .text = &given.output},
    {"all-functions", NULL, NULL, "Show every function", .flag = &settings.all_functions},
    {"function", NULL, "TEXT", "Show the functions whose names contain TEXT",
     .text = &settings.function},
    {"showcs", NULL, NULL, "Look at the context-sensitive counts instead of the others",
     .flag = &settings.context_sensitive},
    {"value-cutoff", NULL, "N", "Leave out functions with no count of N or more",
     .number = &settings.value_cutoff},
    {"list-below-cutoff", NULL, NULL, "List only the functions that --value-cutoff leaves out",
     .flag = &settings.list_below_cutoff},
    {"covered", NULL, NULL, "Print only the names of the functions that ran",
     .flag = &settings.covered},
    {"text", NULL, NULL, "Print the shown functions in the text profile format",
     .flag = &settings.as_text},
    {"counts", NULL, NULL, "Add each shown function's counters", .flag = &settings.counts},
    {"ic-targets", NULL, NULL, "Add the targets of indirect calls",
     .flag = &settings.values[PT_VALUE_CALL_TARGET]},
    {"memop-sizes", NULL, NULL, "Add the sizes passed to memcpy and its like",
     .flag = &settings.values[PT_VALUE_MEMORY_SIZE]},
    {"show-vtables", NULL, NULL, "Add the vtables seen at virtual calls",
     .flag = &settings.values[PT_VALUE_VTABLE]},
    {"topn", NULL, "N", "List the N functions with the largest counts",
     .number = &settings.top_count},
    {"hot-func-list", NULL, NULL, "List the functions that a compiler takes to be hot",
     .flag = &settings.hot_functions},
    {"profile-summary-cutoff-hot", NULL, "N",
     "Hot counters make up N millionths of the total (default 990000)",
     .number = &settings.hot_cutoff},
    {"detailed-summary", NULL, NULL, "Show how the total is spread over the counters",
     .flag = &settings.detailed_summary},
    {"detailed-summary-cutoffs", NULL, "N,...", "The rows of that summary, in millionths",
     .list = &given.cutoffs, .comma_separated = true},
    {"binary-ids", NULL, NULL, "Show the build ids of the profiled binaries",
     .flag = &settings.binary_ids},
    {"profile-version", NULL, NULL, "Show the format version", .flag = &settings.version},
    {"temporal-profile-traces", NULL, NULL, "Show the temporal traces", .flag = &settings.traces},
    {"debug-info", NULL, "FILE", "Show the instrumented functions in FILE's debug info instead",
     .text = &given.debug_info},
    {"show-format", NULL, "FORMAT", "With --debug-info, yaml describes each function",
     .choice = &settings.format, .choices = (const char *const[]){"text", "json", "yaml", NULL}},
    {"show-prof-sym-list", NULL, NULL, "With --debug-info, list the functions' names",
     .flag = &settings.symbol_list},
    PT_CORRELATION_WARNINGS_OPTION(&settings.max_warnings),
    {"instr", NULL, NULL, "Read an instrumentation profile (the default)", .choice = &given.kind},
    {"sample", .unsupported = PT_ONLY_INSTRUMENTATION},
    {"memory", .unsupported = PT_ONLY_INSTRUMENTATION},
    {"json", .unsupported = "it is for sample profiles, and " PT_ONLY_INSTRUMENTATION},
    {"show-sec-info-only",
     .unsupported = "it is for sample profiles, and " PT_ONLY_INSTRUMENTATION},
    {"show-composite-info-only",
     .unsupported = "it is for sample profiles, and " PT_ONLY_INSTRUMENTATION},
    {"profiled-binary", .unsupported = "it is for memprof profiles, and " PT_ONLY_INSTRUMENTATION},
    {0},
};

static int compare_cutoffs(const void *left, const void *right) {
    return PT_COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static pt_error *parse_cutoffs(pt_cutoff_list *cutoffs) {
    for (size_t i = 0; i < given.cutoffs.count; i++) {
        uint64_t cutoff;
        if (!pt_parse_u64(pt_string_of(given.cutoffs.items[i]), 0, &cutoff) || cutoff > UINT32_MAX)
            return pt_error_new(PT_ERROR_USAGE,
                                "--detailed-summary-cutoffs takes millionths, such as 990000, "
                                "not '%s'",
                                given.cutoffs.items[i]);
        PT_TRY_ALLOC(PT_PUSH(cutoffs, (uint32_t)cutoff));
    }
    PT_SORT(cutoffs, compare_cutoffs);
    return NULL;
}

/* What is wrong with the command line, or NULL. */
static const char *find_misuse(const pt_words *arguments) {
    if (arguments->count > 1 || (arguments->count == 0 && !given.debug_info))
        return "show takes one profile, or --debug-info=FILE";
    if (settings.format == PT_SHOW_JSON)
        return "JSON output is not supported: it is for sample profiles";
    if (settings.format == PT_SHOW_YAML && !given.debug_info)
        return "YAML output is not supported for instr profiles, only for --debug-info";
    if (settings.symbol_list && !given.debug_info)
        return "--show-prof-sym-list needs --debug-info: only sample profiles hold such a list";
    if (settings.hot_cutoff > PT_CUTOFF_SCALE)
        return "--profile-summary-cutoff-hot takes at most 1000000";
    return NULL;
}

static pt_error *run(const pt_words *arguments) {
    const char *misuse = find_misuse(arguments);
    if (misuse)
        return pt_error_new(PT_ERROR_USAGE, "%s", misuse);
    if (settings.all_functions && *settings.function)
        pt_warn("-function argument ignored: showing all functions");
    pt_error *error = parse_cutoffs(&settings.cutoffs);
    if (!error)
        error = pt_run_show(arguments->items[0], given.debug_info, &settings, given.output,
                            &pt_console);
    PT_VECTOR_FREE(&settings.cutoffs);
    return error;
}

const pt_command pt_command_show = {
    .name = "show",
    .summary = "Print what a profile holds",
    .usage = "[options] PROFILE",
    .description = "Prints the totals of a raw, indexed or text profile of any version. Choose\n"
                   "functions with --all-functions or --function to see their details too.",
    .tables = (const pt_option *const[]){options, NULL},
    .run = run,
};
