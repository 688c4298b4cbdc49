/* Which runtime a Cargo build links: ours where we can build it, and otherwise rustc's. */
#ifndef PT_WORKFLOW_CARGO_RUNTIME_H
#define PT_WORKFLOW_CARGO_RUNTIME_H

#include "workflow/runtime/flags.h"

/*
 * Fills zeroed `flags` for a target, or for rustc's own if `triple` is NULL. There are none if our
 * runtime is not for that target, or no C compiler for it is at hand. `rustc` may be NULL.
 */
pt_error *pt_cargo_runtime_flags(pt_flags *flags, const pt_words *rustc, const char *triple);

typedef struct {
    pt_words flags;
    const char *layout_flag; /* from pt_rust_layout_flag; empty without `flags` */
} pt_cargo_runtime;

/*
 * The same for the stand-ins. Cargo starts one for each crate, so the first to ask leaves the
 * answer in the folder of the run for the others.
 */
pt_error *pt_recall_cargo_runtime(pt_cargo_runtime *runtime, const pt_words *rustc,
                                  const char *triple, pt_arena *arena);

#endif
