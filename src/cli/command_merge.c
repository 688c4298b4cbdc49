#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/merge_run.h"

static int add_up(const pt_merge_settings *settings, const pt_input_list *list,
                  proftally_profile **merged, size_t *skipped) {
    PT_SCOPED(pt_merge_run_end) pt_merge_run run = {0};
    size_t count = list->files.count;
    if (pt_exit_status(pt_merge_run_start(&run, settings, list->files.items, count)))
        return 1;
    proftally_error *error = proftally_merge(run.inputs, count, &run.options, merged);
    pt_progress_end(&run.progress);
    *skipped = run.skipped;
    return pt_merge_status(error, count);
}

static int run_merge(const pt_words *paths) {
    pt_merge_settings *settings = &pt_merge_flags;
    PT_SCOPED(pt_input_list_free) pt_input_list list = {0};
    if (pt_exit_status(pt_list_merge_inputs(settings, paths, &list)))
        return 1;
    if (list.files.count == 0)
        return pt_fail(PT_NO_INPUTS);
    if (settings->dump_input_list)
        return pt_exit_status(pt_print_input_list(&list));
    proftally_profile *merged = NULL;
    size_t skipped = 0;
    return pt_exit_status(pt_check_merge_settings(settings)) ||
           add_up(settings, &list, &merged, &skipped) ||
           pt_conclude_merge(settings, merged, skipped, list.files.count);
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
