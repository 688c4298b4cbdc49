/*
 * Child processes. A command is a list of words that ends with NULL; PATH is searched for the
 * first.
 */
#ifndef PT_OS_PROCESS_H
#define PT_OS_PROCESS_H

#include "os/launch.h"
#include "os/system/processes.h"

/* Runs a command on `input` and loads what it prints. `*succeeded` is whether it exited with 0. */
pt_error *pt_run_filter(const char *const *command, pt_bytes input, pt_arena *arena,
                        pt_bytes *output, bool *succeeded);

/*
 * The same without input, and with what it prints on standard error in `errors`. `variables` is
 * NULL, or a list of NAME=VALUE texts for its environment.
 */
pt_error *pt_run_capturing(const char *const *command, const char *const *variables,
                           pt_arena *arena, pt_bytes *output, pt_bytes *errors, bool *succeeded);

/* From now on, standard input is a file with these contents. */
pt_error *pt_replace_standard_input(pt_bytes contents);

#endif
