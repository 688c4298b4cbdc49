/*
 * Usage: signals WAY...   Sets a handler for SIGBUS or blocks it in the way that is named,
 * truncates p.profraw, and then has `count` run instrumented code. Exits with 0 if all is as it
 * should be. The other signals are blocked too, unless ALONE is set.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

void work(void);

static const char *way;
static atomic_int has_counted;

static int is(const char *name) { return strcmp(way, name) == 0; }

static void count(void) {
    if (truncate("p.profraw", 0) != 0 && errno != ENOENT) /* counts in memory need no file yet */
        _exit(2);
    work();
    has_counted = 1;
}

static void *count_in_thread(void *unused) { return count(), unused; }
static void count_in_handler(int number) { count(); }
static void count_in_timer(union sigval value) {
    if (value.sival_int == 42)
        count();
}
static void wrong(int number) { _exit(3); }

/* Counts in a handler that runs while the call has its mask in force. */
static void wait_with(sigset_t *mask) {
    sigset_t usr1;
    sigemptyset(&usr1), sigaddset(&usr1, SIGUSR1), sigprocmask(SIG_BLOCK, &usr1, NULL);
    signal(SIGUSR1, count_in_handler), raise(SIGUSR1), sigdelset(mask, SIGUSR1);
    if (is("sigsuspend"))
        sigsuspend(mask);
    else if (is("ppoll"))
        ppoll(NULL, 0, NULL, mask);
    else if (is("pselect"))
        pselect(0, NULL, NULL, NULL, NULL, mask);
    else if (is("epoll_pwait"))
        epoll_pwait(epoll_create1(0), &(struct epoll_event){0}, 1, -1, mask);
    else if (is("syscall_ppoll"))
        syscall(SYS_ppoll, NULL, 0, NULL, mask, 8);
    else
        _exit(4);
}

static void count_with_mask(sigset_t *all) {
    pthread_t thread;
    if (is("sigprocmask")) {
        sigprocmask(SIG_BLOCK, all, NULL), count();
    } else if (is("syscall_mask")) {
        syscall(SYS_rt_sigprocmask, SIG_BLOCK, all, NULL, 8), count();
    } else if (is("sighold")) {
        sighold(SIGBUS), count();
    } else if (is("pthread_sigmask")) {
        pthread_sigmask(SIG_SETMASK, all, NULL);
        pthread_create(&thread, NULL, count_in_thread, NULL), pthread_join(thread, NULL);
    } else if (is("sa_mask")) {
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count_in_handler, .sa_mask = *all},
                  NULL);
        raise(SIGUSR1);
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 32)
    } else if (is("attributes")) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes), pthread_attr_setsigmask_np(&attributes, all);
        pthread_create(&thread, &attributes, count_in_thread, NULL), pthread_join(thread, NULL);
        pthread_attr_destroy(&attributes);
#endif
    } else if (is("sigsetmask")) {
        sigsetmask(*(int *)all), count();
    } else if (is("swapcontext")) {
        static char stack[1 << 18];
        static ucontext_t here, there;
        getcontext(&there);
        there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        there.uc_link = &here, there.uc_sigmask = *all;
        makecontext(&there, count, 0), swapcontext(&here, &there);
#endif
    } else if (is("timer")) {
        timer_t timer;
        struct sigevent event = {.sigev_notify = SIGEV_THREAD, .sigev_value.sival_int = 42};
        event.sigev_notify_function = count_in_timer;
        timer_create(CLOCK_MONOTONIC, &event, &timer);
        /* On i386, AddressSanitizer takes the structure for larger than it is. */
        timer_settime(timer, 0, (struct itimerspec[2]){{.it_value.tv_nsec = 1}}, NULL);
        while (!has_counted)
            usleep(100);
    } else {
        wait_with(all);
    }
}

/* The host still reads what it set. */
static void count_with_handler(void (*handler)(int)) {
    struct sigaction action;
    count();
    if (sigaction(SIGBUS, NULL, &action) != 0 || action.sa_handler != handler)
        _exit(5);
}

/* Has the command run with SIGBUS ignored and blocked. A failure to run changes
 * nothing. */
static void execute(char **words, const sigset_t *all) {
    pid_t child = 0;
    sigprocmask(SIG_SETMASK, all, NULL), signal(SIGBUS, SIG_IGN);
    execl("/missing", "a", "b", "c", "d", "e", "f", "g", NULL), execv("/missing", words);
    if (is("posix_spawn"))
        posix_spawn(&child, words[0], NULL, NULL, words, environ);
    else if (is("vfork") && !(child = vfork()))
        execv(words[0], words);
    else if (is("execle") && !(child = fork()))
        execle(words[0], words[0], "-e", words[1], "-e", words[1], words[2], NULL, environ);
    else if (is("execvp") && !(child = fork()))
        execvp(words[0], words);
    waitpid(child, NULL, 0);
    count_with_handler(SIG_IGN);
}

int try_way(char **words) {
    sigset_t all;
    sigfillset(&all);
    if (getenv("ALONE"))
        sigemptyset(&all), sigaddset(&all, SIGBUS);
    way = words[0];
    if (words[1])
        execute(words + 1, &all);
    else if (is("sigaction"))
        sigaction(SIGBUS, &(struct sigaction){.sa_handler = wrong}, NULL),
            count_with_handler(wrong);
    else if (is("signal"))
        signal(SIGBUS, wrong), count_with_handler(wrong);
#ifdef __GLIBC__
    else if (is("sysv_signal"))
        sysv_signal(SIGBUS, wrong), count_with_handler(wrong);
#endif
    else if (is("sigset"))
        sigset(SIGBUS, wrong), count_with_handler(wrong);
    else if (is("sigignore"))
        sigignore(SIGBUS), count_with_handler(SIG_IGN);
    else if (is("syscall_action"))
        syscall(SYS_rt_sigaction, SIGBUS, (long[5]){(long)wrong}, NULL, 8),
            count_with_handler(wrong);
    else if (is("own_handler"))
        signal(SIGBUS, count_in_handler), raise(SIGBUS);
    else if (is("inherited"))
        count();
    else
        count_with_mask(&all);
    return !has_counted;
}
