/*
 * Where to look for a program that ran, but is not under the current folder. Our runtime notes each
 * binary's path. LLVM's does not, and watching the command would change how it runs. So we look
 * wherever the command could have learnt of a program: its words, the scripts that they name, and
 * the environment. A profile is paired by its build id or its functions, so a wrong guess only
 * costs time.
 */
#ifndef PT_WORKFLOW_RUN_STRAYS_H
#define PT_WORKFLOW_RUN_STRAYS_H

#include "workflow/run/words.h"

/* These append binaries, and folders to search throughout. All paths are absolute. */
pt_error *pt_guess_places(const char *const *command, pt_arena *arena, pt_words *places);

/* The whole checkout, and the build trees that are beside it or linked from it. */
pt_error *pt_add_surroundings(pt_arena *arena, pt_words *places);

/* Only the build trees that a whole word of the command leads into, as in `make -C DIR`. */
pt_error *pt_add_named_build_trees(const char *const *command, pt_arena *arena, pt_words *places);

/* Whether the file is a program or shared library that can be read. */
bool pt_is_linked_binary(const char *path);

/*
 * The top folder of the CMake, Meson or autotools build that made `binary`, or else `binary`. NULL
 * if out of memory.
 */
const char *pt_build_tree_or_binary(const char *binary, pt_arena *arena);

#endif
