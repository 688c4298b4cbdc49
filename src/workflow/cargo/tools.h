/*
 * The programs that Cargo and rustdoc call during a run. Each is proftally under another name, and
 * ends as the program that it stands in for. `arguments` ends with NULL.
 */
#ifndef PT_WORKFLOW_CARGO_TOOLS_H
#define PT_WORKFLOW_CARGO_TOOLS_H

#include "base/arena.h"
#include "base/messenger.h"
#include "os/foreground.h"

#define PT_RUSTC_WRAPPER "proftally-rustc"
#define PT_RUSTDOC_WRAPPER "proftally-rustdoc"
#define PT_DOCTEST_RUNNER "proftally-doctest"

/* `arguments` start with the real rustc. */
pt_error *pt_wrap_rustc(const char *const *arguments, pt_child_ending *ending);

pt_error *pt_wrap_rustdoc(const char *const *arguments, const pt_messenger *messenger,
                          pt_child_ending *ending);

/* `arguments` are the user's own runner, if there is one, and the doctest's binary. */
pt_error *pt_run_doctest(const char *const *arguments, pt_child_ending *ending);

/* The installed path of one of the three. */
pt_error *pt_cargo_tool_path(const char *name, pt_arena *arena, const char **path);

#endif
