/* POSIX leaves a program only the name that it was started by. */
#include "os/system/processes.h"

#include <stddef.h>

char *pt_ask_for_own_program(void) { return NULL; }
