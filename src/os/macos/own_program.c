#include "os/system/files.h"
#include "os/system/processes.h"

#include <mach-o/dyld.h>

char *pt_ask_for_own_program(void) {
    char path[PT_PATH_LIMIT];
    return _NSGetExecutablePath(path, &(uint32_t){sizeof path}) == 0 ? pt_realpath(path) : NULL;
}
