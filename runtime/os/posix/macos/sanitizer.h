#ifndef PT_OS_POSIX_MACOS_SANITIZER_H
#define PT_OS_POSIX_MACOS_SANITIZER_H

#include "os/os.h"

/* Until this is called, pt_os_ignore_races does nothing. Takes the loader's lock. */
PT_INTERNAL void pt_find_sanitizer(void);

#endif
