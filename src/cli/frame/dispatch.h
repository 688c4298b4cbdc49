#ifndef PT_CLI_FRAME_DISPATCH_H
#define PT_CLI_FRAME_DISPATCH_H

#include "cli/frame/options.h"

/* Finds the subcommand that `argv` names, parses its options and runs it. Returns the status. */
int pt_dispatch(const pt_command *program, int argc, char **argv);

/* Hears of an error before it is printed, and of whether the command had begun its work. */
typedef void pt_failure_hook(const pt_error *error, bool has_begun, char **argv);

int pt_dispatch_with_hook(const pt_command *program, int argc, char **argv, pt_failure_hook *hook);

#endif
