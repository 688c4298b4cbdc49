#ifndef PT_CLI_FRAME_DISPATCH_H
#define PT_CLI_FRAME_DISPATCH_H

#include "cli/frame/options.h"

/* Finds the subcommand that `argv` names, parses its options and runs it. Returns the status. */
int pt_dispatch(const pt_command *program, int argc, char **argv);

#endif
