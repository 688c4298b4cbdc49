#include "os/system/processes.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

enum { EXIT_SIGNAL_BASE = 128 };

static void describe(int status, pt_child_ending *ending) {
    ending->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    ending->exit_code = ending->signal ? EXIT_SIGNAL_BASE + ending->signal : WEXITSTATUS(status);
}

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
    describe(status, ending);
    return 0;
}

static const int awaited[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
enum { AWAITED_COUNT = sizeof awaited / sizeof awaited[0] };

/* The handler runs only inside pselect, so nothing else uses these meanwhile. */
static volatile pid_t attended_child;
static volatile sig_atomic_t was_interrupted;

static bool is_from_keyboard(int signal, const siginfo_t *sender) {
#ifdef SI_KERNEL
    return sender->si_code == SI_KERNEL && signal != SIGHUP;
#else
    return (signal == SIGINT || signal == SIGQUIT) &&
           (sender->si_pid == 0 || tcgetpgrp(STDIN_FILENO) == getpgrp());
#endif
}

static void forward(int signal, siginfo_t *sender, void *context) {
    (void)context;
    if (signal == SIGCHLD)
        return;
    /* The terminal sends Ctrl-C to the child as well, and a second one often means "force". */
    if (!is_from_keyboard(signal, sender))
        kill(attended_child, signal);
    if (signal != SIGUSR1 && signal != SIGUSR2)
        was_interrupted = true;
}

/* The handlers come only after the child has started, so that it inherits what we ignore. */
static void wait_and_forward(pid_t child, sigset_t mask, const pt_chore *chore,
                             pt_child_ending *ending) {
    attended_child = child;
    was_interrupted = false;
    struct sigaction action = {.sa_flags = SA_SIGINFO}, earlier[AWAITED_COUNT];
    action.sa_sigaction = forward;
    sigfillset(&action.sa_mask);
    for (int i = 0; i < AWAITED_COUNT; i++) {
        sigaction(awaited[i], &action, &earlier[i]);
        sigdelset(&mask, awaited[i]);
    }
    const struct timespec pause = {.tv_nsec = PT_CHORE_MILLISECONDS * 1000000L};
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0)
        if (pselect(0, NULL, NULL, NULL, chore ? &pause : NULL, &mask) == 0 && chore)
            chore->call(chore->context);
    for (int i = 0; i < AWAITED_COUNT; i++)
        sigaction(awaited[i], &earlier[i], NULL);
    describe(status, ending);
    ending->interrupted = was_interrupted;
}

int pt_attend_child(const char *const *command, const char *const *environment,
                    const pt_chore *chore, pt_child_ending *ending) {
    posix_spawnattr_t attributes;
    int failure = posix_spawnattr_init(&attributes);
    if (failure)
        return failure;
    sigset_t signals, original_mask;
    sigemptyset(&signals);
    for (int i = 0; i < AWAITED_COUNT; i++)
        sigaddset(&signals, awaited[i]);
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, the status would be lost */
    sigprocmask(SIG_BLOCK, &signals, &original_mask);
    posix_spawnattr_setsigmask(&attributes, &original_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    pid_t child = 0;
    failure = posix_spawnp(&child, command[0], NULL, &attributes, (char *const *)command,
                           (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    if (!failure)
        wait_and_forward(child, original_mask, chore, ending);
    sigprocmask(SIG_SETMASK, &original_mask, NULL);
    return failure;
}

int pt_exec(const char *const *command, const char *const *environment) {
    char **own = environ;
    environ = (char **)environment;
    execvp(command[0], (char *const *)command);
    environ = own;
    return errno;
}

void pt_die_of_signal(int number) {
    /* A core file of this process would overwrite the command's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    fflush(NULL);
    signal(number, SIG_DFL);
    raise(number);
}

const char *const *pt_environment(void) { return (const char *const *)environ; }

bool pt_set_variable(const char *name, const char *value) {
    return (value ? setenv(name, value, true) : unsetenv(name)) == 0;
}

int pt_process_id(void) { return getpid(); }

void pt_prepare_streams(void) {}
