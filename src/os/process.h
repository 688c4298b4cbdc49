/*
 * Child processes. A command is a list of words that ends with NULL; PATH is searched for the
 * first.
 */
#ifndef PT_OS_PROCESS_H
#define PT_OS_PROCESS_H

#include "base/arena.h"
#include "base/error.h"

#include <signal.h>
#include <sys/types.h>

/* What a child does not inherit. Any may be NULL. */
typedef struct {
    const char *const *variables; /* NAME=VALUE texts to add or replace; ends with NULL */
    const sigset_t *signal_mask;
    const int *input, *output, *errors; /* descriptors */
} pt_spawn_options;

/* Starts a command. If it cannot, the error is a PT_ERROR_SYSTEM that names no file. */
pt_error *pt_spawn(const char *const *command, const pt_spawn_options *options, pid_t *child);

/* Runs a command on `input` and loads what it prints. `*succeeded` is whether it exited with 0. */
pt_error *pt_run_filter(const char *const *command, pt_bytes input, pt_arena *arena,
                        pt_bytes *output, bool *succeeded);

/* The same without input, and with what it prints on standard error in `errors`. */
pt_error *pt_run_capturing(const char *const *command, pt_arena *arena, pt_bytes *output,
                           pt_bytes *errors, bool *succeeded);

/* The file that a shell would run for `name`, or NULL. */
char *pt_find_in_path(const char *name, pt_arena *arena);

/* The same among the files that `accepts` is true of. */
char *pt_find_in_path_if(const char *name, bool (*accepts)(const char *path, void *context),
                         void *context, pt_arena *arena);

/* From now on, standard input is a file with these contents. */
pt_error *pt_replace_standard_input(pt_bytes contents);

#endif
