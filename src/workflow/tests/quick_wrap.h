/*
 * What the program proftally-test does. Runners start it once for each test, so it links only libc
 * and starts in a fraction of proftally's time. It leaves all else to `proftally test`.
 *
 *     proftally-test named NAME ORIGIN COMMAND...
 *     proftally-test ctest NAME COMMAND...
 *     proftally-test cargo PROGRAM ARGUMENT...
 */
#ifndef PT_WORKFLOW_TESTS_QUICK_WRAP_H
#define PT_WORKFLOW_TESTS_QUICK_WRAP_H

#include "os/foreground.h"

#define PT_QUICK_WRAPPER "libexec/proftally/proftally-test"

/*
 * Set if a Cargo project has a runner of its own. It holds the variable that has taken that one's
 * place, as NAME or with its former value as NAME=VALUE, and then the runner's words.
 */
#define PT_CARGO_RUNNER_VARIABLE "PROFTALLY_CARGO_RUNNER"
enum { PT_RUNNER_WORD_END = '\x1f' };

/* `words` follow the program's name, and end with NULL. */
pt_error *pt_wrap_quickly(const char *const *words, pt_child_ending *ending);

#endif
