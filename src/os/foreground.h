/* Runs a user's command as if the user had run it directly. */
#ifndef PT_OS_FOREGROUND_H
#define PT_OS_FOREGROUND_H

#include "base/error.h"
#include "os/system/processes.h"

/*
 * Searches PATH for `command[0]`, and waits for it while passing signals on. Both lists end with
 * NULL; `variables` holds NAME=VALUE texts that add to or replace the environment's. `ending` is
 * set on failure too. Call it while no other thread runs.
 */
pt_error *pt_run_in_foreground(const char *const *command, const char *const *variables,
                               pt_child_ending *ending);

/* The same, doing `chore` meanwhile. */
pt_error *pt_run_in_foreground_with(const char *const *command, const char *const *variables,
                                    const pt_chore *chore, pt_child_ending *ending);

/* The same, but this process becomes the command. Returns only if that cannot start. */
pt_error *pt_become(const char *const *command, const char *const *variables,
                    pt_child_ending *ending);

#endif
