/* What the order of an ELF loader's list tells of this module. */
#ifndef PT_OS_POSIX_LOAD_ORDER_H
#define PT_OS_POSIX_LOAD_ORDER_H

#include "os/os.h"

/* Whether it is sure never to be unloaded. */
PT_INTERNAL bool pt_stays_loaded(void);

#endif
