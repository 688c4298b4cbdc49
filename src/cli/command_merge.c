#include "base/output.h"
#include "cli/commands.h"
#include "cli/correlation_options.h"
#include "cli/merge_messages.h"
#include "cli/merge_steps.h"
#include "cli/messages.h"

static pt_error *print_input_list(const pt_input_list *list) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    for (size_t i = 0; i < list->files.count; i++) {
        pt_put_u64(&output, list->files.items[i].weight);
        pt_putf(&output, ",%s\n", list->files.items[i].path);
    }
    return pt_output_finish(&output);
}

static int fail_merge(pt_error *error, size_t input_count) {
    bool skippable = error->path && error->code != PT_ERROR_INCOMPATIBLE && input_count > 1;
    pt_exit_status(error);
    if (skippable)
        pt_note("no profile was written; --failure-mode=all skips bad files and merges the rest");
    return 1;
}

static pt_error *add_up(const pt_merge_settings *settings, const pt_input_list *list,
                        pt_profile *merged, pt_merge_outcome *outcome) {
    PT_SCOPED(pt_correlation_finish) pt_correlation_setup correlation = {0};
    PT_TRY(pt_correlation_start(&correlation));
    pt_merge_options options = pt_merge_options_of(settings);
    options.correlator = correlation.correlator;
    pt_progress progress;
    pt_progress_start(&progress, &options);
    pt_error *error = pt_merge(list->files.items, list->files.count, &options, merged, outcome);
    pt_progress_end(&progress);
    return error;
}

static int merge_inputs(const pt_merge_settings *settings, const pt_input_list *list) {
    PT_SCOPED(pt_profile_free) pt_profile merged = {0};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    size_t count = list->files.count;
    pt_error *error = add_up(settings, list, &merged, &outcome);
    if (error)
        return fail_merge(error, count);

    pt_warn_of_outcome(&outcome, list->files.items);
    size_t skipped = outcome.skipped.count;
    if (skipped == count && settings->failure_mode == PT_FAIL_IF_ALL)
        return pt_fail("no profile can be merged");
    if (pt_exit_status(pt_write_merged(settings, &merged)))
        return 1;
    if (skipped)
        pt_warn("%zu of %zu input%s %s skipped", skipped, count, pt_plural(count),
                skipped == 1 ? "was" : "were");
    return 0;
}

static int run_merge(const pt_words *paths) {
    pt_merge_settings *settings = &pt_merge_flags;
    PT_SCOPED(pt_input_list_free) pt_input_list list = {0};
    if (pt_exit_status(pt_list_merge_inputs(settings, paths, &list)))
        return 1;
    if (list.files.count == 0)
        return pt_fail("no input files specified; 'merge --help' shows how to name them");
    if (settings->dump_input_list)
        return pt_exit_status(print_input_list(&list));
    return pt_exit_status(pt_check_merge_settings(settings)) || merge_inputs(settings, &list);
}

const pt_command pt_command_merge = {
    .name = "merge",
    .summary = "Add up profiles of any LLVM version into one",
    .usage = "[options] -o OUTPUT FILE|FOLDER...",
    .description = "Reads raw, indexed and text profiles, in any mix of versions. The output is\n"
                   "labelled for the compiler that made the inputs. The same inputs give the same\n"
                   "bytes in any order and with any number of threads.\n",
    .tables = (const pt_option *const[]){pt_merge_option_table, pt_correlation_options, NULL},
    .run = run_merge,
};
