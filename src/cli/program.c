#include "cli/commands.h"

const pt_command pt_program = {
    .name = "proftally",
    .summary = "Collect, merge and report LLVM instrumentation profiles of any version",
    .usage = "COMMAND [options]",
    .subcommands =
        (const pt_command *const[]){&pt_command_run, &pt_command_report, &pt_command_tests,
                                    &pt_command_test, &pt_command_flags, &pt_command_merge,
                                    &pt_command_show, &pt_command_overlap, &pt_command_order,
                                    &pt_command_check, &pt_command_cov, &pt_command_offload, NULL},
};
