/* proftally under the names llvm-profdata and llvm-cov. */
#ifndef PT_CLI_LLVM_NAMES_H
#define PT_CLI_LLVM_NAMES_H

#include "cli/frame/options.h"

/*
 * Like pt_dispatch, but a command, an option or a kind of profile that only LLVM's own tool handles
 * goes to the next program on PATH that has the name in `argv[0]`, if there is one.
 */
int pt_stand_in_for_llvm(const pt_command *tool, int argc, char **argv);

#endif
