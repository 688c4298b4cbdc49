#include "coverage/select/build_folder.h"

#include "base/path.h"
#include "os/file.h"

#include <stdio.h>

/* Cargo's CACHEDIR.TAG is no mark, since a cache of any size may have one, such as ~/.cache. */
static bool is_build_folder(pt_string folder) {
    static const char *const marks[] = {"CMakeCache.txt", "build.ninja", "meson-info",
                                        "config.status", ".rustc_info.json"};
    for (size_t i = 0; i < PT_COUNT_OF(marks); i++) {
        char path[PT_PATH_LIMIT];
        snprintf(path, sizeof path, "%.*s/%s", PT_STRING_ARGS(folder), marks[i]);
        if (pt_exists(path))
            return true;
    }
    return false;
}

pt_string pt_find_build_folder(pt_string path, size_t floor) {
    for (; path.size > floor; path.size = PT_MAX(pt_folder_of(path).size, 1) - 1)
        if (is_build_folder(path))
            return path;
    return (pt_string){0};
}
