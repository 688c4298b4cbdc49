/* The names under which Cargo and rustdoc call proftally during a run. */
#ifndef PT_CLI_CARGO_TOOLS_H
#define PT_CLI_CARGO_TOOLS_H

#include "cli/frame/options.h"

/* NULL if `name` is none of them. */
const pt_command *pt_find_cargo_tool(const char *name);

/* Returns the exit status. None of the arguments is an option of ours. */
int pt_run_cargo_tool(const pt_command *tool, int argc, char **argv);

#endif
