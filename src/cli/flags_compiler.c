/* Finds out which compiler --cc names. */
#include "cli/flags.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* "ccache clang" is two words, as in $CC; the path of an existing program is one, spaces or not. */
static pt_error *split_command(char *text, pt_words *command) {
    char *rest = NULL;
    if (access(text, X_OK) == 0)
        PT_TRY_ALLOC(PT_PUSH(command, text));
    else
        for (char *word = strtok_r(text, " \t", &rest); word; word = strtok_r(NULL, " \t", &rest))
            PT_TRY_ALLOC(PT_PUSH(command, word));
    if (!command->count)
        return pt_error_new(PT_ERROR_USAGE, "--cc needs the name of a compiler");
    static const char *const list_macros[] = {"-dM", "-E", "-x", "c", "/dev/null", NULL};
    for (size_t i = 0; i < sizeof list_macros / sizeof list_macros[0]; i++)
        PT_TRY_ALLOC(PT_PUSH(command, list_macros[i]));
    return NULL;
}

/* Returns 0 or an errno value. */
static int spawn_into_pipe(const pt_words *command, pid_t *child, int *output) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (!error) {
        error = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        if (!error)
            error = posix_spawnp(child, command->items[0], &actions, NULL,
                                 (char *const *)command->items, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    close(ends[1]);
    if (error)
        close(ends[0]);
    *output = ends[0];
    return error;
}

static unsigned read_release(int descriptor) {
    FILE *macros = fdopen(descriptor, "r");
    if (!macros) {
        close(descriptor);
        return 0;
    }
    uint64_t release = 0;
    char line[256];
    while (fgets(line, sizeof line, macros)) {
        pt_string text = {line, strlen(line)};
        if (pt_consume_prefix(&text, "#define __clang_major__ "))
            pt_parse_u64(pt_trim(text), 10, &release);
    }
    fclose(macros);
    return (unsigned)release;
}

pt_error *pt_clang_release_of(const char *compiler, unsigned *release) {
    PT_SCOPED(pt_free_pointer) char *text = strdup(compiler);
    PT_TRY_ALLOC(text);
    PT_SCOPED(pt_vector_release) pt_words command = {0};
    PT_TRY(split_command(text, &command));
    pid_t child = 0;
    int output = -1;
    int error = spawn_into_pipe(&command, &child, &output);
    if (error)
        return pt_error_system(error, compiler);
    *release = read_release(output);
    int status = 0;
    if (waitpid(child, &status, 0) == child && status != 0)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_USAGE, "does not work as a C compiler; --cc names one"),
            compiler);
    return NULL;
}
