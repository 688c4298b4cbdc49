/* `@file` arguments, split as GNU tools and LLVM split them. */
#ifndef PT_CLI_FRAME_RESPONSE_FILE_H
#define PT_CLI_FRAME_RESPONSE_FILE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"

/* Appends `word`, or if it is `@` and the name of a file, the words in that file. */
pt_error *pt_expand_argument(const char *word, pt_arena *arena, pt_words *words);

#endif
