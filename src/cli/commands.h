/* Each command is defined in its own command_NAME.c. */
#ifndef PT_CLI_COMMANDS_H
#define PT_CLI_COMMANDS_H

#include "cli/frame/options.h"

extern const pt_command pt_command_check;
extern const pt_command pt_command_cov;
extern const pt_command pt_command_flags;
extern const pt_command pt_command_merge;
extern const pt_command pt_command_offload;
extern const pt_command pt_command_order;
extern const pt_command pt_command_overlap;
extern const pt_command pt_command_report;
extern const pt_command pt_command_run;
extern const pt_command pt_command_show;
extern const pt_command pt_command_test;
extern const pt_command pt_command_tests;

/* The whole program, with the commands above as its subcommands. */
extern const pt_command pt_program;

/* Why the options for other kinds of profile are refused. */
#define PT_ONLY_INSTRUMENTATION "proftally reads instrumentation profiles only"

#endif
