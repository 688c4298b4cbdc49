/* What the program says on standard error, one line each, in the form that LLVM's tools use. */
#ifndef PT_CLI_FRAME_MESSAGES_H
#define PT_CLI_FRAME_MESSAGES_H

#include "base/error.h"

/* Prints "error: FILE: CAUSE" and frees `error`. Returns the exit status: 1, or 0 for NULL. */
int pt_exit_status(pt_error *error);

/* Prints "warning: FILE: CAUSE" and leaves `error` to the caller. */
void pt_warn_of(const pt_error *error);

/* Returns 1, the exit status. */
PT_PRINTF(1) int pt_fail(const char *format, ...);
PT_PRINTF(1) void pt_warn(const char *format, ...);
PT_PRINTF(1) void pt_note(const char *format, ...);

/* "" for one and "s" for other counts. */
static inline const char *pt_plural(uint64_t count) { return count == 1 ? "" : "s"; }

#endif
