/* Windows starts a program with one line of text, and one block of variables, both in UTF-16. */
#ifndef PT_OS_WINDOWS_COMMAND_LINE_H
#define PT_OS_WINDOWS_COMMAND_LINE_H

#include <stdbool.h>
#include <wchar.h>

/* The shell runs these, and the command line is then the shell's. */
bool pt_is_batch_file(const char *path);

/* Release both with free. On failure they give NULL and set errno. */
wchar_t *pt_make_command_line(const char *const *command);
wchar_t *pt_make_environment_block(const char *const *environment);

#endif
