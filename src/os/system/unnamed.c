/* For systems on which a file cannot be reached without a name. */
#include "os/system/files.h"

#include <errno.h>

static bool refuse(void) {
    errno = ENOSYS;
    return false;
}

int pt_open_unnamed(const char *folder) {
    (void)folder;
    refuse();
    return -1;
}

bool pt_name_unnamed(int descriptor, const char *path) {
    (void)descriptor;
    (void)path;
    return refuse();
}

bool pt_path_of_descriptor(int descriptor, char *path, size_t size) {
    (void)descriptor;
    (void)size;
    *path = '\0';
    return refuse();
}
