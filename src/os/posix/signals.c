/* A file of its own, so that libproftally, which leaves signals to its host, links none of it. */
#include "os/posix/ending.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <unistd.h>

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
    pt_describe_ending(status, ending);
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

void pt_die_of_signal(int number) {
    /* A core file of this process would overwrite the command's. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    fflush(NULL);
    signal(number, SIG_DFL);
    raise(number);
}
