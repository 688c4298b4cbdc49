/* What Cargo says about the workspace and its own settings. */
#ifndef PT_WORKFLOW_CARGO_WORKSPACE_H
#define PT_WORKFLOW_CARGO_WORKSPACE_H

#include "workflow/cargo/command.h"
#include "workflow/run/json.h"

typedef struct {
    const char *source; /* the crate's root file */
    bool is_product;    /* a library or program; otherwise a test, bench, example or build script */
} pt_cargo_target;

/* Paths are absolute and have no links. */
typedef struct {
    const char *folder;
    bool is_selected; /* by the command */
    pt_cargo_target *targets;
    size_t target_count;
} pt_cargo_package;

typedef enum {
    PT_NOT_INSTRUMENTED,
    PT_INSTRUMENTED_FOR_COVERAGE,
    PT_INSTRUMENTED_FOR_PGO,
} pt_instrumentation;

typedef struct {
    PT_VECTOR(pt_cargo_package) packages; /* the members; none if Cargo finds no workspace */
    const char *target_folder;
    const char *build_folder; /* NULL unless intermediate files have a folder of their own */

    pt_instrumentation instrumentation;  /* by the user's rustflags */
    const char *rustc_wrapper, *rustdoc; /* the user's, or NULL */
    const char *triple;                  /* from pt_cargo_triple */
    pt_bytes settings;                   /* all of them, as JSON; empty if Cargo does not tell */
    pt_arena arena;
} pt_cargo_workspace;

/* Runs Cargo to fill a zeroed `workspace`. Free it after a failure too. */
pt_error *pt_cargo_ask(const pt_cargo_command *command, pt_cargo_workspace *workspace);
void pt_cargo_workspace_free(pt_cargo_workspace *workspace);

/* The first target that the command or the settings choose, or NULL for rustc's own. */
const char *pt_cargo_triple(const pt_cargo_command *command, const cJSON *config);

/* A relative path in a settings file starts from the folder that holds its `.cargo`. */
const char *pt_locate_configured(const char *path, pt_arena *arena);

/* What one or more of rustc's options ask for. */
pt_instrumentation pt_instrumentation_in(const char *flags);

#endif
