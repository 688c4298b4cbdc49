/*
 * Usage: late_host WAY   A host without the runtime, which has done something about signals before
 * it loads ./libwork.so. That counts before and after p.profraw is truncated.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d\n", __LINE__), exit(1)))

static const char *way;
static void (*_Atomic work)(void);
static atomic_int has_started, may_count;
static int ends[2];
static sigset_t all;

static int is(const char *name) { return strcmp(way, name) == 0; }

static void *load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    work = dlsym(library, "work");
    return library;
}

static void count(int unused) { truncate("p.profraw", 0), work(); }

/* No wait may end early, and the thread still reads its mask as it set it. */
static void *wait_and_count(void *unused) {
    sigset_t now;
    int watch = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    epoll_ctl(watch, EPOLL_CTL_ADD, ends[0], &event);
    has_started = 1;
    if (is("poll"))
        CHECK(poll(&(struct pollfd){ends[0], POLLIN}, 1, -1) == 1);
    else if (is("epoll"))
        CHECK(epoll_wait(watch, &event, 1, 1000000) == 1);
    else if (is("read"))
        CHECK(read(ends[0], &event, 1) == 1);
    else if (is("sigwait"))
        CHECK(sigwaitinfo(&all, NULL) == SIGUSR1);
    else if (is("write"))
        CHECK(write(ends[1], calloc(1, 1 << 20), 1 << 20) == 1 << 20);
    while (!may_count)
        continue;
    pthread_sigmask(SIG_BLOCK, NULL, &now);
    CHECK(sigismember(&now, SIGBUS));
    count(0);
    return unused;
}

static void load_beside_thread(void) {
    pthread_t thread;
    sigset_t old;
    char bytes[4096];
    pipe(ends);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    pthread_create(&thread, NULL, wait_and_count, NULL);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    while (!has_started)
        usleep(100);
    usleep(20000); /* so that it is likely to be waiting; it need not be */
    load("./libwork.so");
    may_count = 1;
    for (long left = is("write") ? 1 << 20 : 0; left;)
        left -= read(ends[0], bytes, sizeof bytes);
    write(ends[1], "", 1), pthread_kill(thread, SIGUSR1), pthread_join(thread, NULL);
    CHECK(setuid(getuid()) == 0); /* libc has its own signal back */
}

static void *suspend(void *unused) {
    sigset_t most = all;
    sigdelset(&most, SIGUSR1), sigprocmask(SIG_BLOCK, &all, NULL);
    has_started = 1;
    return sigsuspend(&most), unused;
}

/* The hooks outlast the library and its file, also for a thread that is in one. */
static void unload_and_overwrite(void) {
    pthread_t thread;
    char line[4096];
    system("cp libwork.so libgone.so");
    void *library = load("./libgone.so");
    signal(SIGUSR1, count), pthread_create(&thread, NULL, suspend, NULL);
    while (!has_started)
        usleep(100);
    dlclose(library);
    for (FILE *maps = fopen("/proc/self/maps", "r"); fgets(line, sizeof line, maps);)
        CHECK(!strstr(line, "libgone"));
    truncate("libgone.so", 0);
    signal(SIGBUS, _exit);
    if (!fork())
        _exit(signal(SIGBUS, SIG_DFL) != _exit);
    int status;
    CHECK(wait(&status) > 0 && status == 0);
    load("./libwork.so");
    pthread_kill(thread, SIGUSR1), pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
    way = argv[1];
    sigfillset(&all);
    if (is("handler")) {
        sigaction(SIGUSR1, &(struct sigaction){.sa_handler = count, .sa_mask = all}, NULL);
        load("./libwork.so"), raise(SIGUSR1);
    } else if (is("unload")) {
        unload_and_overwrite();
    } else {
        load_beside_thread();
    }
}
