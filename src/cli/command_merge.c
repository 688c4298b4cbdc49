#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/merge_options.h"

static pt_error *run_merge(const pt_words *paths) {
    pt_merge_settings *settings = &pt_merge_flags;
    PT_SCOPED(pt_input_list_free) pt_input_list list = {0};
    PT_TRY(pt_list_merge_inputs(settings, paths, &list));
    if (list.files.count == 0)
        return pt_no_inputs_error();
    return settings->dump_input_list ? pt_write_input_list(&list, "-")
                                     : pt_merge_files(settings, &list, &pt_console);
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
