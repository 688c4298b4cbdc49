/* Passing a command on to the program that this one hides on PATH. */
#ifndef PT_OS_NEXT_PROGRAM_H
#define PT_OS_NEXT_PROGRAM_H

#include "base/error.h"

/*
 * Replaces this process with the first program called `name` on PATH that is no copy of proftally,
 * and has not had the command already. Returns NULL if there is none.
 */
pt_error *pt_become_next_program(const char *name, char **argv);

/* Turns standard input into a file, so that the next program can read it again after the rewind. */
pt_error *pt_keep_standard_input(void);
void pt_rewind_standard_input(void);

#endif
