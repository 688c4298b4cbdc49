#include "os/posix/ending.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

int pt_run_child(const char *const *command, const char *const *environment, const int streams[3],
                 pt_child_ending *ending) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int i = 0; i < 3 && !failure; i++)
        failure = streams[i] == i ? 0 : posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    pid_t child = 0;
    if (!failure)
        failure = posix_spawnp(&child, command[0], &actions, NULL, (char *const *)command,
                               (char *const *)environment);
    posix_spawn_file_actions_destroy(&actions);
    if (failure)
        return failure;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    pt_describe_ending(status, ending);
    return 0;
}

int pt_exec(const char *const *command, const char *const *environment) {
    char **own = environ;
    environ = (char **)environment;
    execvp(command[0], (char *const *)command);
    environ = own;
    return errno;
}

const char *const *pt_environment(void) { return (const char *const *)environ; }

bool pt_set_variable(const char *name, const char *value) {
    return (value ? setenv(name, value, true) : unsetenv(name)) == 0;
}

int pt_process_id(void) { return getpid(); }

void pt_prepare_streams(void) {}
