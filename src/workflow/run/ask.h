/* Questions to compilers and build tools. `arguments` follow `launcher`, and end with NULL. */
#ifndef PT_WORKFLOW_RUN_ASK_H
#define PT_WORKFLOW_RUN_ASK_H

#include "base/arena.h"
#include "base/error.h"

/* If the command fails, the error is `failure` and the first thing that it complained of. */
pt_error *pt_ask(const pt_words *launcher, const char *const *arguments, const char *failure,
                 pt_arena *arena, pt_bytes *output);

/* `*output` is empty if the command fails. */
pt_error *pt_ask_quietly(const pt_words *launcher, const char *const *arguments, pt_arena *arena,
                         pt_bytes *output);

/* The Rust compiler that Cargo would take, going by the environment. */
const char *pt_rustc_program(void);

/* What `rustc -vV` tells. Zero, with an empty `host`, where it does not. */
typedef struct {
    const char *host; /* its own target */
    unsigned minor_version, llvm_release;
    bool is_nightly;
} pt_rustc_version;

/* `launcher` starts rustc or rustdoc. NULL stands for pt_rustc_program. */
pt_error *pt_ask_rustc_version(const pt_words *launcher, pt_arena *arena,
                               pt_rustc_version *version);

#endif
