#include "base/path.h"
#include "cli/cargo_tools.h"
#include "cli/commands.h"
#include "cli/frame/dispatch.h"
#include "cli/llvm_names.h"
#include "os/installation.h"
#include "os/system/files.h"
#include "os/system/machine.h"
#include "os/threads.h"

#include <stdio.h>

static const pt_command llvm_profdata = {
    .name = "llvm-profdata",
    .summary = "Merge and inspect instrumentation profiles (proftally under LLVM's name)",
    .usage = "COMMAND [options]",
    .subcommands = (const pt_command *const[]){&pt_command_merge, &pt_command_show,
                                               &pt_command_overlap, &pt_command_order, NULL},
};

int main(int argc, char **argv) {
    if (argc < 1)
        return 1;
    pt_tune_heap();
    pt_let_threads_linger();
    pt_prepare_streams();
    pt_note_own_name(argv[0]);
    char name[PT_NAME_LIMIT + 1];
    snprintf(name, sizeof name, "%.*s", PT_STRING_ARGS(pt_program_name_of(argv[0])));
    if (pt_find_cargo_tool(name))
        return pt_run_cargo_tool(pt_find_cargo_tool(name), argc, argv);
    if (strstr(name, "llvm-profdata"))
        return pt_stand_in_for_llvm(&llvm_profdata, argc, argv);
    if (strstr(name, "llvm-cov")) {
        pt_command llvm_cov = pt_command_cov;
        llvm_cov.name = "llvm-cov";
        return pt_stand_in_for_llvm(&llvm_cov, argc, argv);
    }
    return pt_dispatch(&pt_program, argc, argv);
}
