#include "os/installation.h"

#include "os/file.h"
#include "os/process.h"

#include <stdio.h>

static const char *started_as;

void pt_note_own_name(const char *name) { started_as = name; }

char *pt_own_program(void) {
    char *path = pt_ask_for_own_program();
    if (path || !started_as)
        return path;
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *found = pt_find_in_path(started_as, &arena);
    return found ? pt_realpath(found) : NULL;
}

pt_error *pt_installed_program(const char *relative_path, pt_arena *arena, const char **path) {
    const char *name = pt_arena_format(arena, "%s%s", relative_path, pt_system.program_suffix);
    PT_TRY_ALLOC(name);
    return pt_installed_path(name, arena, path);
}

pt_error *pt_installed_path(const char *relative_path, pt_arena *arena, const char **path) {
    PT_SCOPED(pt_free_pointer) char *root = pt_own_program();
    if (!root)
        return pt_error_new(PT_ERROR_NOT_FOUND, "cannot find where proftally is installed");
    /* The tools in libexec are links to the program, or on Windows copies of it. */
    char *tool = strstr(root, "/libexec/proftally/");
    if (tool && !strchr(tool + strlen("/libexec/proftally/"), '/'))
        *strrchr(root, '/') = '\0';
    for (int level = 0; level < 2; level++) { /* drops "/bin/proftally" */
        char *slash = strrchr(root, '/');
        if (slash)
            *slash = '\0';
    }

    size_t size = strlen(root) + strlen(relative_path) + 2;
    char *joined = pt_arena_alloc(arena, size);
    PT_TRY_ALLOC(joined);
    snprintf(joined, size, "%s/%s", root, relative_path);
    if (!pt_exists(joined))
        return pt_error_in_file(
            pt_error_new(PT_ERROR_NOT_FOUND, "missing from this installation of proftally"),
            joined);
    *path = joined;
    return NULL;
}
