/* Lets a program that the host executes inherit SIGBUS as the host set it: blocked, or ignored. */
#include "os/unix/hooks/guard.h"

#ifndef PT_PLAIN_POSIX
#include "os/linux/hooks/processor.h"
#endif

#include <stdarg.h>

static long call_uncovered(uintptr_t real, const long *arguments, int unused) {
    (void)unused;
    pt_uncovered uncovered = pt_uncover_bus_signal(&pt_own_host);
    long result = pt_call_real(real, arguments);
    pt_cover_bus_signal(&pt_own_host, uncovered);
    return result;
}

// clang-format off
#define EXECUTORS(X)                                                                               \
    X(execve, call_uncovered, 0)      X(execv, call_uncovered, 0)                                  \
    X(execvp, call_uncovered, 0)      X(execvpe, call_uncovered, 0)                                \
    X(fexecve, call_uncovered, 0)     X(execveat, call_uncovered, 0)                               \
    X(posix_spawn, call_uncovered, 0) X(posix_spawnp, call_uncovered, 0)                           \
    X(system, call_uncovered, 0)      X(popen, call_uncovered, 0)
// clang-format on

EXECUTORS(PT_DEFINE_HOOK)

typedef enum { PLAIN_LIST, SEARCHES_PATH, HAS_ENVIRONMENT } list_kind;

/*
 * execl and its like take any number of arguments, so the hook passes on a list as long as the
 * host's: the words up to the null pointer, and the environment that execle has after it.
 */
static long execute_list(uintptr_t real, long path, va_list arguments, list_kind kind) {
    va_list counted;
    va_copy(counted, arguments);
    size_t count = 2 + (kind == HAS_ENVIRONMENT);
    while (va_arg(counted, long))
        count++;
    va_end(counted);
    size_t padded = count < 8 ? 8 : pt_round_up(count, 4); /* to fill the registers, and to align */
    long *words = __builtin_alloca(padded * sizeof *words);
    for (size_t i = 0; i < padded; i++)
        words[i] = !i ? path : i < count ? va_arg(arguments, long) : 0;
#ifdef PT_PLAIN_POSIX /* which has no machine code for such a call, and goes by the hooks above */
    (void)real;
    char *const *list = (char *const *)words + 1;
    if (kind == HAS_ENVIRONMENT)
        return execve((const char *)path, list, (char *const *)words[count - 1]);
    return (kind == SEARCHES_PATH ? execvp : execv)((const char *)path, list);
#else
    return call_uncovered((uintptr_t)pt_call_with_words,
                          (long[6]){(long)real, (long)words, (long)padded}, 0);
#endif
}

#define DEFINE_LIST_HOOK(name, unused, kind)                                                       \
    static uintptr_t real_##name;                                                                  \
    static long hook_##name(long path, ...) {                                                      \
        va_list arguments;                                                                         \
        va_start(arguments, path);                                                                 \
        long result = execute_list(real_##name, path, arguments, kind);                            \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

#define LIST_EXECUTORS(X)                                                                          \
    X(execl, , PLAIN_LIST) X(execlp, , SEARCHES_PATH) X(execle, , HAS_ENVIRONMENT)

LIST_EXECUTORS(DEFINE_LIST_HOOK)

void pt_list_exec_hooks(pt_hook_list *list) { EXECUTORS(PT_LIST_HOOK) LIST_EXECUTORS(PT_LIST_HOOK) }
