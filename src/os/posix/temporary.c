#include "os/system/files.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int pt_open_scratch(void) {
    char *folder = pt_temporary_folder();
    if (!folder)
        return -1;
    char path[PT_PATH_LIMIT];
    snprintf(path, sizeof path, "%s/proftally.XXXXXX", folder);
    free(folder);
    int descriptor = mkstemp(path);
    if (descriptor >= 0) {
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
        unlink(path);
    }
    return descriptor;
}

bool pt_replace(const char *replacement, const char *path) {
    return rename(replacement, path) == 0;
}

/* A link, named after the folder so that later runs use it again. */
bool pt_plain_alias(const char *folder, int descriptor, char alias[PT_PATH_LIMIT]) {
    pt_file_status status;
    char *parent = pt_fstat(descriptor, &status) ? pt_temporary_folder() : NULL;
    if (!parent)
        return false;
    snprintf(alias, PT_PATH_LIMIT, "%s/proftally-%u-%" PRIx64 "-%" PRIx64, parent,
             (unsigned)geteuid(), status.device, status.inode);
    free(parent);
    pt_file_status found;
    if (!pt_stat(alias, &found) || found.device != status.device || found.inode != status.inode) {
        unlink(alias);
        if (symlink(folder, alias) != 0)
            return false;
    }
    struct stat link; /* another user could turn theirs elsewhere */
    return *alias == '/' && !strchr(alias, '%') && lstat(alias, &link) == 0 &&
           link.st_uid == geteuid();
}
