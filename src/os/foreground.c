#include "os/foreground.h"

#include "os/process.h"
#include "os/threads.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static void wait_and_forward(pid_t child, const sigset_t *signals, pt_child_ending *ending) {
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
        ending->interrupted |= received != SIGUSR1 && received != SIGUSR2;
    }
    ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    ending->exit_code = ending->signal ? EXIT_SIGNAL_BASE + ending->signal : WEXITSTATUS(status);
}

/* `error` says why the command did not start, or is NULL. */
static pt_error *name_command(pt_error *error, const char *name, pt_child_ending *ending) {
    if (error && error->error_number == ENOENT) {
        ending->exit_code = EXIT_NOT_FOUND;
        if (!strchr(name, '/')) {
            pt_error_free(error);
            error = pt_error_new(PT_ERROR_NOT_FOUND, "command not found");
        }
    }
    return pt_error_in_file(error, name);
}

pt_error *pt_run_in_foreground(const char *const *command, const char *const *variables,
                               pt_child_ending *ending) {
    *ending = (pt_child_ending){.exit_code = EXIT_CANNOT_RUN};

    pt_wait_for_lingering_threads(); /* one of them could take a signal */
    static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t signals;
    sigset_t original_mask;
    sigemptyset(&signals);
    for (size_t i = 0; i < PT_COUNT_OF(awaited); i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, the status would be lost */
    sigprocmask(SIG_BLOCK, &signals, &original_mask);

    pid_t child = 0;
    pt_error *error = pt_spawn(
        command, &(pt_spawn_options){.variables = variables, .signal_mask = &original_mask},
        &child);
    if (!error)
        wait_and_forward(child, &signals, ending);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);

    return name_command(error, command[0], ending);
}

pt_error *pt_become(const char *const *command, const char *const *variables,
                    pt_child_ending *ending) {
    *ending = (pt_child_ending){.exit_code = EXIT_CANNOT_RUN};
    for (; *variables; variables++)
        PT_TRY_ALLOC(putenv((char *)*variables) == 0);
    execvp(command[0], (char *const *)command);
    return name_command(pt_error_system(errno, NULL), command[0], ending);
}
