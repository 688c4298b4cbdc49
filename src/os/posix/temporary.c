#include "os/system/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int pt_open_scratch(void) {
    char *folder = pt_temporary_folder();
    if (!folder)
        return -1;
    char path[PT_PATH_LIMIT];
    snprintf(path, sizeof path, "%s/proftally.XXXXXX", folder);
    free(folder);
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

bool pt_replace(const char *replacement, const char *path) {
    return rename(replacement, path) == 0;
}
