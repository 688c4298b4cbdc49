/* A command and its environment, in the form that the system starts them from. */
#ifndef PT_OS_LAUNCH_H
#define PT_OS_LAUNCH_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    /* By pt_find_command. That suits what the user typed, and not git: a checkout could bring its
     * own. */
    bool looks_here;
    pt_words command, environment; /* each ends with NULL */
    pt_arena arena;
} pt_launch;

/* `variables` may be NULL. If the program is missing, the error is ENOENT and names no file. */
pt_error *pt_prepare_launch(pt_launch *launch, const char *const *command,
                            const char *const *variables);

void pt_launch_free(pt_launch *launch);

/* The program of this name on PATH, or at this path; or NULL. On Windows it may lack its suffix. */
char *pt_find_in_path(const char *name, pt_arena *arena);

/* The same among the files that `accepts` is true of. */
char *pt_find_in_path_if(const char *name, bool (*accepts)(const char *path, void *context),
                         void *context, pt_arena *arena);

/* The same without PATH: a bare name is in the current folder. */
char *pt_find_here(const char *name, pt_arena *arena);

/* The file that a shell would run. That of Windows looks in the current folder first. */
char *pt_find_command(const char *name, pt_arena *arena);

#endif
