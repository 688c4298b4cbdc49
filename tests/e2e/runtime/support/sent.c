/*
 * Usage: sent WAY early|late [default]   Blocks SIGBUS, is sent one before or during a wait, and
 * prints what it saw. A wait that ends for no reason is made again, but not for ever.
 */
#define _GNU_SOURCE
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *way;
static sigset_t none, bus;
static volatile sig_atomic_t handled, was_blocked, is_done;

static int is(const char *name) { return strcmp(way, name) == 0; }

static int blocks_bus(void) {
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, SIGBUS);
}

static void on_bus(int number) { handled++, was_blocked = blocks_bus(), is_done = 1; }
static void on_other(int number) { is_done = 1; }

static void wait_once(void) {
    sigset_t others;
    sigfillset(&others), sigdelset(&others, SIGBUS);
    if (is("sigsuspend"))
        sigsuspend(&none);
    else if (is("ppoll"))
        ppoll(NULL, 0, NULL, &none);
    else if (is("pselect"))
        pselect(0, NULL, NULL, NULL, NULL, &none);
    else if (is("epoll_pwait"))
        epoll_pwait(epoll_create1(0), &(struct epoll_event){0}, 1, -1, &none);
    else if (is("sigpause"))
        sigpause(SIGBUS);
    else if (is("others_blocked"))
        sigsuspend(&others);
    else if (is("still_blocked"))
        sigsuspend(&bus);
    else if (is("sigwait"))
        is_done = sigwaitinfo(&bus, NULL) == SIGBUS;
    else if (is("signalfd"))
        is_done = read(signalfd(-1, &bus, 0), (char[128]){0}, 128) == 128;
}

int main(int argc, char **argv) {
    way = argv[1];
    sigemptyset(&none), sigemptyset(&bus), sigaddset(&bus, SIGBUS);
    signal(SIGBUS, argv[3] ? SIG_DFL : on_bus), signal(SIGUSR1, on_other);
    sigset_t blocked = bus;
    if (is("others_blocked"))
        sigfillset(&blocked);
    sigaddset(&blocked, SIGUSR1), sigprocmask(SIG_BLOCK, &blocked, NULL);

    int is_early = strcmp(argv[2], "early") == 0;
    if (is_early)
        kill(getpid(), SIGBUS);
    pid_t parent = getpid();
    if (!fork()) {
        if (!is_early)
            usleep(20000), kill(parent, SIGBUS);
        if (is("still_blocked"))
            usleep(20000), kill(parent, SIGUSR1);
        _exit(0);
    }
    /* The runtime cannot see into these three, and may end the first wait early. */
    int most_waits = is("sigpause") || is("others_blocked") || is("still_blocked") ? 2 : 1;
    for (int waits = 0; !is_done; waits++) {
        if (waits == most_waits)
            return 3;
        wait_once();
    }
    wait(NULL);
    sigset_t pending;
    sigpending(&pending);
    printf("handled %d, blocked in the handler %d and after it %d, pending %d\n", handled,
           was_blocked, blocks_bus(), sigismember(&pending, SIGBUS));
}
