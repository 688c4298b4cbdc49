/* One call of rustc or rustdoc by Cargo, and the flags that we add to it. */
#ifndef PT_WORKFLOW_CARGO_INVOCATION_H
#define PT_WORKFLOW_CARGO_INVOCATION_H

#include "workflow/cargo/runtime.h"
#include "workflow/cargo/workspace.h"

typedef enum {
    PT_OF_DEPENDENCY,
    PT_OF_MEMBER,
    PT_OF_SCRATCH, /* a package that a test has written into the target folder, as trybuild does */
} pt_origin;

typedef struct {
    pt_words command;   /* to run; ours to add to. Without the final NULL */
    pt_words variables; /* likewise */
    pt_words launcher;  /* the start of `command`, up to its first option */
    pt_words options;   /* the rest, with the lines of each @FILE; ends with NULL */

    const char *crate_name, *output_folder, *name_suffix, *target, *sysroot;
    pt_words libraries; /* the paths in --extern */
    pt_instrumentation instrumentation;
    pt_origin origin;

    pt_cargo_runtime runtime; /* after pt_find_runtime */
    pt_rustc_version version; /* after pt_ask_compiler */
    pt_arena arena;
} pt_invocation;

/* Fills a zeroed `call`. `program` may be NULL if `arguments` start with it. */
pt_error *pt_invocation_read(pt_invocation *call, const char *program,
                             const char *const *arguments);
void pt_invocation_free(pt_invocation *call);

/* Sets `runtime`, and adds the folder where whatever links an instrumented library finds it. */
pt_error *pt_find_runtime(pt_invocation *call);

pt_error *pt_ask_compiler(pt_invocation *call);

/* Whether we instrument this build, rather than the user's flags. */
bool pt_build_is_ours(void);

/* Adds an option, unless it is empty or the user's flags have it. */
pt_error *pt_add_option(pt_invocation *call, const char *option);

/* Adds those of the runtime's flags that start with `start`. */
pt_error *pt_add_runtime_flags(pt_invocation *call, const char *start);

/* Adds -Cinstrument-coverage, unless it is there or `rustc` has no runtime for the target. */
pt_error *pt_add_instrumentation(pt_invocation *call, const pt_words *rustc);

/* Sets cfg(coverage), and on a nightly compiler cfg(coverage_nightly). */
pt_error *pt_add_coverage_cfg(pt_invocation *call);

/* Ends `command` and `variables` with NULL. */
pt_error *pt_invocation_finish(pt_invocation *call);

/*
 * Keeps a binary in the folder of the enclosing run, if there is one. `*name` is then what it is
 * kept under, and otherwise NULL.
 */
pt_error *pt_keep_binary(const char *path, pt_arena *arena, const char **name);

#endif
