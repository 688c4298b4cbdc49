#include "os/process.h"

#include "base/output.h"
#include "base/text.h"
#include "base/vector.h"
#include "os/file.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_replaced(const char *variable, const char *const *replacements) {
    size_t name_size = strcspn(variable, "=") + 1;
    for (; *replacements; replacements++)
        if (strncmp(variable, *replacements, name_size) == 0)
            return true;
    return false;
}

static pt_error *make_environment(const char *const *variables, pt_words *all) {
    for (char **variable = environ; *variable; variable++)
        if (!is_replaced(*variable, variables))
            PT_TRY_ALLOC(PT_PUSH(all, *variable));
    for (; *variables; variables++)
        PT_TRY_ALLOC(PT_PUSH(all, *variables));
    PT_TRY_ALLOC(PT_PUSH(all, NULL));
    return NULL;
}

/* Returns 0 or an error number, as all of posix_spawn's calls do. */
static int spawn_with(posix_spawnattr_t *attributes, posix_spawn_file_actions_t *actions,
                      const char *const *command, const pt_spawn_options *options,
                      const pt_words *variables, pid_t *child) {
    if (options->signal_mask) {
        posix_spawnattr_setsigmask(attributes, options->signal_mask);
        posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK);
    }
    int failure = 0;
    if (options->input)
        failure = posix_spawn_file_actions_adddup2(actions, *options->input, STDIN_FILENO);
    if (options->output && !failure)
        failure = posix_spawn_file_actions_adddup2(actions, *options->output, STDOUT_FILENO);
    if (options->errors && !failure)
        failure = posix_spawn_file_actions_adddup2(actions, *options->errors, STDERR_FILENO);
    return failure ? failure
                   : posix_spawnp(child, command[0], actions, attributes, (char *const *)command,
                                  (char *const *)variables->items);
}

pt_error *pt_spawn(const char *const *command, const pt_spawn_options *options, pid_t *child) {
    PT_SCOPED(pt_vector_release) pt_words variables = {0};
    PT_TRY(make_environment(options->variables ? options->variables : (const char *[]){NULL},
                            &variables));
    PT_SCOPED(posix_spawnattr_destroy) posix_spawnattr_t attributes = {0};
    PT_SCOPED(posix_spawn_file_actions_destroy) posix_spawn_file_actions_t actions = {0};
    PT_TRY_ALLOC(posix_spawnattr_init(&attributes) == 0 &&
                 posix_spawn_file_actions_init(&actions) == 0);
    int failure = spawn_with(&attributes, &actions, command, options, &variables, child);
    return failure ? pt_error_system(failure, NULL) : NULL;
}

static void close_descriptor(const int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
}

/* Leaves the file's position at its start. */
static pt_error *fill(int descriptor, pt_bytes contents) {
    for (size_t done = 0; done < contents.size;) {
        ssize_t written =
            pwrite(descriptor, contents.data + done, contents.size - done, (off_t)done);
        if (written < 0)
            return pt_error_system(errno, NULL);
        done += (size_t)written;
    }
    return NULL;
}

static pt_error *load_printed(const char *name, int descriptor, pt_arena *arena, pt_bytes *text) {
    pt_file file = {
        .path = name, .size = (uint64_t)lseek(descriptor, 0, SEEK_END), .descriptor = descriptor};
    return pt_file_load(&file, 0, file.size, arena, text);
}

/* Without `errors`, the command has our standard error. */
static pt_error *run_and_load(const char *const *command, pt_bytes input, pt_arena *arena,
                              pt_bytes *output, pt_bytes *errors, bool *succeeded) {
    /* Files in memory rather than pipes, so that neither side can wait for the other. */
    PT_SCOPED(close_descriptor) int given = memfd_create("input", MFD_CLOEXEC);
    PT_SCOPED(close_descriptor) int printed = memfd_create("output", MFD_CLOEXEC);
    PT_SCOPED(close_descriptor) int complaints = memfd_create("errors", MFD_CLOEXEC);
    if (given < 0 || printed < 0 || complaints < 0)
        return pt_error_system(errno, NULL);
    PT_TRY(fill(given, input));

    pid_t child = 0;
    pt_spawn_options options = {
        .input = &given, .output = &printed, .errors = errors ? &complaints : NULL};
    PT_TRY(pt_spawn(command, &options, &child));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    *succeeded = status == 0;

    PT_TRY(load_printed(command[0], printed, arena, output));
    return errors ? load_printed(command[0], complaints, arena, errors) : NULL;
}

pt_error *pt_run_filter(const char *const *command, pt_bytes input, pt_arena *arena,
                        pt_bytes *output, bool *succeeded) {
    return run_and_load(command, input, arena, output, NULL, succeeded);
}

pt_error *pt_run_capturing(const char *const *command, pt_arena *arena, pt_bytes *output,
                           pt_bytes *errors, bool *succeeded) {
    return run_and_load(command, (pt_bytes){0}, arena, output, errors, succeeded);
}

pt_error *pt_replace_standard_input(pt_bytes contents) {
    PT_SCOPED(close_descriptor) int file = memfd_create("input", MFD_CLOEXEC);
    if (file < 0 || dup2(file, STDIN_FILENO) < 0)
        return pt_error_system(errno, NULL);
    return fill(file, contents);
}

char *pt_find_in_path(const char *name, pt_arena *arena) {
    return pt_find_in_path_if(name, NULL, NULL, arena);
}

char *pt_find_in_path_if(const char *name, bool (*accepts)(const char *path, void *context),
                         void *context, pt_arena *arena) {
    const char *variable = getenv("PATH");
    pt_string folders = pt_string_of(strchr(name, '/') || !variable ? "" : variable);
    PT_SCOPED(pt_output_free) pt_output path = {0};
    do {
        pt_string folder;
        pt_split(folders, ':', &folder, &folders);
        path.size = 0;
        pt_putf(&path, "%.*s%s%s%c", PT_STRING_ARGS(folder), folder.size ? "/" : "", name, '\0');
        if (!path.error_number && access(path.data, X_OK) == 0 &&
            (!accepts || accepts(path.data, context)))
            return pt_arena_string(arena, pt_string_of(path.data));
    } while (folders.size);
    return NULL;
}
