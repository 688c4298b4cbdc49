/*
 * Prints the signal mask that it reads after many ways of setting one.
 * A build without the runtime says what is right.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#define BIT(number) (1U << ((number) - 1))

static sigset_t set_of(uint32_t bits) {
    sigset_t set = {0};
    memcpy(&set, &bits, sizeof bits);
    return set;
}

static void change(int how, uint32_t bits) {
    sigset_t set = set_of(bits), old;
    sigprocmask(how, &set, &old);
    printf("was %x\n", *(uint32_t *)&old);
}

/* Also checks that the kernel would let a fault through. */
static void show(const char *place) {
    sigset_t now;
    pthread_sigmask(SIG_BLOCK, NULL, &now);
    printf("%s: %x\n", place, *(uint32_t *)&now);
#ifndef LACKS_PROC
    char line[200];
    FILE *status = fopen("/proc/thread-self/status", "r");
    while (fgets(line, sizeof line, status))
        if (getenv("GUARDED") && !strncmp(line, "SigBlk:", 7) &&
            strtoull(line + 7, NULL, 16) & BIT(SIGBUS))
            printf("SIGBUS is blocked\n");
    fclose(status);
#endif
}

static sigjmp_buf back;
static void in_handler(int number) { show("handler"); }
static void jump_back(int number) { show("before the jump"), siglongjmp(back, 1); }
static void *in_thread(void *unused) { return show("thread"), unused; }
static void in_fiber(void) { show("fiber"); }

static void travel(uint32_t outer, uint32_t inner) {
    struct sigaction action = {.sa_handler = in_handler, .sa_mask = set_of(inner)};
    pthread_t thread;
    change(SIG_SETMASK, outer);
    sigaction(SIGUSR1, &action, NULL), sigaction(SIGUSR1, NULL, &action);
    printf("action: %x\n", *(uint32_t *)&action.sa_mask);
    raise(SIGUSR1), show("returned");
    if (!sigsetjmp(back, 1))
        change(SIG_SETMASK, inner), show("inner"), siglongjmp(back, 1);
    show("jumped");
    pthread_create(&thread, NULL, in_thread, NULL), pthread_join(thread, NULL);
#ifdef __GLIBC__
    static char stack[1 << 18];
    static ucontext_t here, there;
    getcontext(&there);
    there.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    there.uc_link = &here, there.uc_sigmask = set_of(inner);
    makecontext(&there, in_fiber, 0), swapcontext(&here, &there), show("swapped");
#endif
}

/* As a program does that maps files, and blocks every signal but the one that it handles. */
static void fault_twice(uint32_t mask) {
    int file = fileno(tmpfile());
    ftruncate(file, 1); /* with large pages, qemu maps no empty file */
    volatile char *page = mmap(NULL, 1, PROT_READ, MAP_SHARED, file, 0);
    ftruncate(file, 0);
    change(SIG_SETMASK, mask);
    for (int i = 0; i < 2; i++)
        if (!sigsetjmp(back, 1))
            (void)*page;
    show("faulted");
}

static void jump_quietly(int number) { siglongjmp(back, 1); }

int main(void) {
    const uint32_t all = INT32_MAX & ~BIT(SIGUSR1);
    const uint32_t masks[] = {0, BIT(SIGBUS), BIT(SIGBUS) | BIT(SIGSEGV), BIT(SIGINT), all};
    for (size_t outer = 0; outer < 5; outer++)
        for (size_t inner = 0; inner < 5; inner++)
            travel(masks[outer], masks[inner]);
    signal(SIGBUS, jump_back), fault_twice(0);
    signal(SIGBUS, jump_quietly), fault_twice(all & ~BIT(SIGBUS));

    srand(1);
    for (int i = 0; i < 2000; i++) {
        const uint32_t choices[] = {(uint32_t)rand(), BIT(SIGBUS), BIT(SIGSTKFLT),
                                    BIT(1 + rand() % 31)};
        change(rand() % 3, choices[rand() % 4]);
    }
    show("at last");
#ifndef LACKS_PROC /* qemu looks at the request first, and so hides a bad address from the hook */
    long result = syscall(SYS_rt_sigprocmask, SIG_BLOCK, 8, NULL, 8);
    printf("a bad address: %ld %d\n", result, errno);
#endif
}
