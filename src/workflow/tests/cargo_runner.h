/*
 * A Cargo project may start its programs through a runner of its own, such as an emulator. Cargo
 * takes just one, so the variable for the target gives it ours, which then starts the project's.
 */
#ifndef PT_WORKFLOW_TESTS_CARGO_RUNNER_H
#define PT_WORKFLOW_TESTS_CARGO_RUNNER_H

#include "workflow/run/folder.h"

/*
 * `settings` are Cargo's, as JSON. If a runner applies to the command, this appends to `changed`,
 * without a NULL, and to `variables`.
 */
pt_error *pt_replace_cargo_runner(const char *const *command, pt_bytes settings,
                                  const char *quick_wrapper, const pt_run_files *run,
                                  pt_arena *arena, pt_words *changed, pt_words *variables);

#endif
