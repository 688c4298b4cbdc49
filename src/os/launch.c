#include "os/launch.h"

#include "base/path.h"
#include "base/text.h"
#include "os/system/files.h"
#include "os/system/processes.h"

#include <errno.h>
#include <stdio.h>

char *pt_find_in_path(const char *name, pt_arena *arena) {
    return pt_find_in_path_if(name, NULL, NULL, arena);
}

char *pt_find_in_path_if(const char *name, bool (*accepts)(const char *path, void *context),
                         void *context, pt_arena *arena) {
    static const char *const suffixes[] = {"", ".exe", ".com", ".bat", ".cmd"};
    const char *variable = pt_folder_of(pt_string_of(name)).size ? NULL : getenv("PATH");
    pt_string folders = pt_string_of(variable ? variable : "");
    PT_SCOPED(pt_output_free) pt_output path = {0};
    do {
        pt_string folder;
        pt_split(folders, pt_system.list_separator, &folder, &folders);
        if (pt_system.is_windows && pt_consume_prefix(&folder, "\""))
            folder.size -= pt_ends_with(folder, "\"");
        if (pt_system.is_windows && variable && !folder.size) /* elsewhere it means "." */
            continue;
        for (size_t i = 0; i < (pt_system.is_windows ? PT_COUNT_OF(suffixes) : 1); i++) {
            path.size = 0;
            pt_putf(&path, "%.*s%s%s%s%c", PT_STRING_ARGS(folder), folder.size ? "/" : "", name,
                    suffixes[i], '\0');
            if (!path.error_number && pt_may_run(path.data) &&
                (!accepts || accepts(path.data, context)))
                return pt_arena_string(arena, pt_string_of(path.data));
        }
    } while (folders.size);
    return NULL;
}

static bool is_replaced(const char *variable, const char *const *replacements) {
    size_t name_size = strcspn(variable, "=") + 1;
    for (; replacements && *replacements; replacements++)
        if ((pt_system.is_windows ? pt_strncasecmp : strncmp)(variable, *replacements, name_size) ==
            0)
            return true;
    return false;
}

char *pt_find_here(const char *name, pt_arena *arena) {
    char path[PT_PATH_LIMIT];
    bool has_folder = pt_folder_of(pt_string_of(name)).size;
    return snprintf(path, sizeof path, "%s%s", has_folder ? "" : "./", name) < PT_PATH_LIMIT
               ? pt_find_in_path(path, arena)
               : NULL;
}

char *pt_find_command(const char *name, pt_arena *arena) {
    char *path = pt_system.is_windows ? pt_find_here(name, arena) : NULL;
    return path ? path : pt_find_in_path(name, arena);
}

static pt_error *find_program(pt_launch *launch) {
    const char **name = &launch->command.items[0];
    const char *path =
        (launch->looks_here ? pt_find_command : pt_find_in_path)(*name, &launch->arena);
    if (!path)
        return pt_error_system(pt_exists(*name) ? ENOEXEC : ENOENT, NULL);
    *name = path;
    return NULL;
}

pt_error *pt_prepare_launch(pt_launch *launch, const char *const *command,
                            const char *const *variables) {
    for (const char *const *variable = pt_environment(); *variable; variable++)
        if (!is_replaced(*variable, variables))
            PT_TRY_ALLOC(PT_PUSH(&launch->environment, *variable));
    for (; variables && *variables; variables++)
        if (!is_replaced(*variables, variables + 1))
            PT_TRY_ALLOC(PT_PUSH(&launch->environment, *variables));
    PT_TRY_ALLOC(PT_PUSH(&launch->environment, NULL));
    do
        PT_TRY_ALLOC(PT_PUSH(&launch->command, *command));
    while (*command++);
    return pt_system.is_windows ? find_program(launch) : NULL;
}

void pt_launch_free(pt_launch *launch) {
    PT_VECTOR_FREE(&launch->command);
    PT_VECTOR_FREE(&launch->environment);
    pt_arena_free(&launch->arena);
}
