#include "os/system/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int pt_open_unnamed(const char *path) {
    const char *slash = strrchr(path, '/');
    char folder[PT_PATH_LIMIT];
    if (snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path) >=
        PT_PATH_LIMIT)
        return -1;
    /* It can be given a name only through /proc. */
    return pt_may_run("/proc/self/fd") ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
}

bool pt_name_unnamed(int descriptor, const char *path) {
    char self[32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, self, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
