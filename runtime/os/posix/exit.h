#ifndef PT_OS_POSIX_EXIT_H
#define PT_OS_POSIX_EXIT_H

#include "os/host.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *library);

/* Has this module finish when the process exits, after all destructors. It must stay loaded. */
PT_INTERNAL void pt_finish_at_exit(bool is_program);

#endif
