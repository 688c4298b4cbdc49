#include "cli/child.h"

#include "base/vector.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

typedef PT_VECTOR(const char *) environment;

static bool is_replaced(const char *variable, const char *const *replacements) {
    size_t name_size = strcspn(variable, "=") + 1;
    for (; *replacements; replacements++)
        if (strncmp(variable, *replacements, name_size) == 0)
            return true;
    return false;
}

static pt_error *make_environment(const char *const *variables, environment *all) {
    for (char **variable = environ; *variable; variable++)
        if (!is_replaced(*variable, variables))
            PT_TRY_ALLOC(PT_PUSH(all, *variable));
    for (; *variables; variables++)
        PT_TRY_ALLOC(PT_PUSH(all, *variables));
    PT_TRY_ALLOC(PT_PUSH(all, NULL));
    return NULL;
}

/* Returns 0 or an error number. The child starts with the signal mask `mask`. */
static int spawn(const char *const *command, const environment *variables, const sigset_t *mask,
                 pid_t *child) {
    posix_spawnattr_t attributes;
    int error_number = posix_spawnattr_init(&attributes);
    if (error_number)
        return error_number;
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    error_number = posix_spawnp(child, command[0], NULL, &attributes, (char *const *)command,
                                (char *const *)variables->items);
    posix_spawnattr_destroy(&attributes);
    return error_number;
}

static void wait_and_forward(pid_t child, const sigset_t *signals, child_result *result) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        siginfo_t sender;
        int received = sigwaitinfo(signals, &sender);
        if (received <= 0 || received == SIGCHLD)
            continue;
        /* The terminal sends Ctrl-C to the child as well, and a second one often means "force". */
        bool from_keyboard = sender.si_code == SI_KERNEL && received != SIGHUP;
        if (!from_keyboard)
            kill(child, received);
        result->interrupted |= received != SIGUSR1 && received != SIGUSR2;
    }
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->exit_code = result->signal ? EXIT_SIGNAL_BASE + result->signal : WEXITSTATUS(status);
}

pt_error *child_run(const char *const *command, const char *const *variables,
                    child_result *result) {
    *result = (child_result){.exit_code = EXIT_CANNOT_RUN};
    PT_SCOPED(pt_vector_release) environment all = {0};
    PT_TRY(make_environment(variables, &all));

    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigset_t original_mask;
    sigemptyset(&signals);
    for (size_t i = 0; i < PT_COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, the status would be lost */
    sigprocmask(SIG_BLOCK, &signals, &original_mask);

    pid_t child;
    int error_number = spawn(command, &all, &original_mask, &child);
    if (!error_number)
        wait_and_forward(child, &signals, result);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);

    if (error_number == ENOENT)
        result->exit_code = EXIT_NOT_FOUND;
    if (error_number == ENOENT && !strchr(command[0], '/'))
        return pt_error_in_file(pt_error_new(PT_ERROR_NOT_FOUND, "command not found"), command[0]);
    return error_number ? pt_error_system(error_number, command[0]) : NULL;
}

int child_exit_alike(const child_result *result) {
    if (result->signal) {
        /* A core file of this process would overwrite the command's. */
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        fflush(NULL);
        signal(result->signal, SIG_DFL);
        raise(result->signal);
    }
    return result->exit_code;
}
