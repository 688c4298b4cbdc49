/* What the program says on standard error, one line each, in the form that LLVM's tools use. */
#ifndef PT_CLI_FRAME_MESSAGES_H
#define PT_CLI_FRAME_MESSAGES_H

#include "base/messenger.h"

/* Prints the messages of a job. On a terminal, a long merge also shows how far it is. */
extern const pt_messenger pt_console;

/*
 * Prints "error: FILE: CAUSE" and any advice, and frees `error`. Returns the exit status: 0 for
 * NULL, 2 for a missed threshold, and otherwise 1. Commands return their errors, and leave this to
 * dispatch.
 */
int pt_exit_status(pt_error *error);

PT_PRINTF(1) void pt_warn(const char *format, ...);
PT_PRINTF(1) void pt_note(const char *format, ...);

#endif
