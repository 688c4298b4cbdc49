#include "os/system/files.h"
#include "os/system/processes.h"

char *pt_ask_for_own_program(void) { return pt_realpath("/proc/self/exe"); }
