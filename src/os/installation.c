#include "os/installation.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define OWN_PROGRAM "/proc/self/exe"

pt_error *pt_installed_path(const char *relative_path, pt_arena *arena, const char **path) {
    PT_SCOPED(pt_free_pointer) char *root = realpath(OWN_PROGRAM, NULL);
    if (!root)
        return pt_error_system(errno, OWN_PROGRAM);
    for (int level = 0; level < 2; level++) { /* drops "/bin/proftally" */
        char *slash = strrchr(root, '/');
        if (slash)
            *slash = '\0';
    }

    size_t size = strlen(root) + strlen(relative_path) + 2;
    char *joined = pt_arena_alloc(arena, size);
    PT_TRY_ALLOC(joined);
    snprintf(joined, size, "%s/%s", root, relative_path);
    if (access(joined, F_OK) != 0)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_NOT_FOUND, "missing from this installation of proftally"),
            joined);
    *path = joined;
    return NULL;
}
