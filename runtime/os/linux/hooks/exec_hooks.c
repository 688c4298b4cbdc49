/* Lets a program that the host executes inherit SIGBUS as the host set it: blocked, or ignored. */
#include "os/linux/hooks/hooks.h"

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

/*
 * execl and its like take any number of arguments, so the hook passes on a list as long as the
 * host's: the words up to the null pointer, and the environment that execle has after it.
 */
static long execute_list(uintptr_t real, long path, va_list arguments, bool has_environment) {
    va_list counted;
    va_copy(counted, arguments);
    size_t count = 2 + has_environment;
    while (va_arg(counted, long))
        count++;
    va_end(counted);
    size_t padded = count < 8 ? 8 : pt_round_up(count, 4); /* to fill the registers, and to align */
    long *words = __builtin_alloca(padded * sizeof *words);
    for (size_t i = 0; i < padded; i++)
        words[i] = !i ? path : i < count ? va_arg(arguments, long) : 0;
    return call_uncovered((uintptr_t)pt_call_with_words,
                          (long[6]){(long)real, (long)words, (long)padded}, 0);
}

#define DEFINE_LIST_HOOK(name, unused, has_environment)                                            \
    static uintptr_t real_##name;                                                                  \
    static long hook_##name(long path, ...) {                                                      \
        va_list arguments;                                                                         \
        va_start(arguments, path);                                                                 \
        long result = execute_list(real_##name, path, arguments, has_environment);                 \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

#define LIST_EXECUTORS(X) X(execl, , false) X(execlp, , false) X(execle, , true)

LIST_EXECUTORS(DEFINE_LIST_HOOK)

void pt_list_exec_hooks(pt_hook_list *list) { EXECUTORS(PT_LIST_HOOK) LIST_EXECUTORS(PT_LIST_HOOK) }
