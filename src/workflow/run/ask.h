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

#endif
