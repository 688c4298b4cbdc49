#include "os/system/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int pt_open_scratch(void) { return memfd_create("scratch", MFD_CLOEXEC); }

/*
 * ext4 starts writing a file to disk when it is renamed over another, which takes longer than a
 * small merge. Exchanging the names is just as atomic, and leaves the writing for later.
 */
bool pt_replace(const char *replacement, const char *path) {
    if (renameat2(AT_FDCWD, replacement, AT_FDCWD, path, RENAME_EXCHANGE) != 0)
        return rename(replacement, path) == 0;
    unlink(replacement);
    return true;
}

bool pt_plain_alias(const char *folder, int descriptor, char alias[PT_PATH_LIMIT]) {
    (void)folder;
    snprintf(alias, PT_PATH_LIMIT, "/proc/%d/fd/%d", getpid(), descriptor);
    return pt_exists(alias);
}
