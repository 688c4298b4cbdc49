#include "os/system/files.h"
#include "os/system/processes.h"

#include <sys/types.h>

#include <sys/sysctl.h>

char *pt_ask_for_own_program(void) {
    const int question[] = {CTL_KERN, KERN_PROC, KERN_PROC_PATHNAME, -1};
    char path[PT_PATH_LIMIT];
    size_t size = sizeof path;
    return sysctl(question, 4, path, &size, NULL, 0) == 0 ? pt_realpath(path) : NULL;
}
