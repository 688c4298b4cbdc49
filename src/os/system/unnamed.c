/* For systems on which a file cannot be reached without a name. */
#include "os/system/files.h"

#include <errno.h>

int pt_open_unnamed(const char *path) {
    (void)path;
    errno = ENOSYS;
    return -1;
}

bool pt_name_unnamed(int descriptor, const char *path) {
    (void)descriptor;
    (void)path;
    errno = ENOSYS;
    return false;
}
