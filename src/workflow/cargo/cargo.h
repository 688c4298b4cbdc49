/*
 * Coverage for a Cargo command that nobody has set up.
 *
 * Cargo takes rustflags from only one of several places, so setting any would drop the project's
 * own. Instead we stand in for rustc and rustdoc (tools.h), and add our flags for the workspace's
 * packages alone. The build has a target folder of its own, and stays warm between runs.
 *
 * That folder also collects the binaries of other features and older sources, and a warm build says
 * nothing of what it uses. So each compilation leaves a note of its inputs (unit.h). The binaries
 * that ran, with all that they were built from, are then the build, whether it was cold or warm.
 *
 * A build whose own flags instrument it keeps those flags and its target folder. One for PGO is not
 * touched at all.
 */
#ifndef PT_WORKFLOW_CARGO_CARGO_H
#define PT_WORKFLOW_CARGO_CARGO_H

#include "workflow/cargo/workspace.h"
#include "workflow/run/folder.h"

typedef enum {
    PT_CARGO_AUTO,   /* for cargo test, nextest run, run and bench */
    PT_CARGO_ALWAYS, /* for any command, which may start Cargo itself */
    PT_CARGO_NEVER,
} pt_cargo_mode;

typedef struct {
    bool is_active;     /* otherwise the command runs as it is */
    bool instruments;   /* false if the user's flags do */
    pt_words command;   /* ends with NULL */
    pt_words variables; /* NAME=VALUE */
    pt_words folders;   /* where Cargo puts what it builds */
    pt_cargo_command parsed;
    pt_cargo_workspace workspace;
    pt_arena arena;
} pt_cargo_build;

/* Fills a zeroed `build`. Free it after a failure too. */
pt_error *pt_cargo_prepare(pt_cargo_build *build, const char *const *command, pt_cargo_mode mode);
void pt_cargo_build_free(pt_cargo_build *build);

/*
 * After the command: removes the profiles of build scripts, adds those that procedural macros wrote
 * while the build was compiled, and appends its binaries. `*is_exact` is false if some may be
 * missing, as when a profile has no build id, or a program was built beforehand without us.
 */
pt_error *pt_cargo_collect(const pt_cargo_build *build, const pt_run_files *files,
                           const pt_words *noted, unsigned threads, pt_arena *arena,
                           pt_words *binaries, bool *is_exact);

/* Lists to append globs to. */
typedef struct {
    pt_words *selected, *unselected; /* packages */
    pt_words *tests;                 /* with benches, examples and build scripts */
    pt_words *generated;
    pt_arena *arena;
} pt_cargo_sources;

pt_error *pt_cargo_classify_sources(const pt_cargo_build *build, const pt_cargo_sources *globs);

#endif
