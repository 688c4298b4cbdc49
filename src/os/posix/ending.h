#ifndef PT_OS_POSIX_ENDING_H
#define PT_OS_POSIX_ENDING_H

#include "os/system/processes.h"

#include <sys/wait.h>

/* `status` is from waitpid. */
static inline void pt_describe_ending(int status, pt_child_ending *ending) {
    enum { EXIT_SIGNAL_BASE = 128 };
    ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    ending->exit_code = ending->signal ? EXIT_SIGNAL_BASE + ending->signal : WEXITSTATUS(status);
}

#endif
