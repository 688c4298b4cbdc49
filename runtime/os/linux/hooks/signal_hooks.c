/* Keeps the runtime's SIGBUS handler in place and able to run, while the host sees what it set. */
#include "os/linux/hooks/hooks.h"

#include <time.h>

/* After vfork, a child that resets its signals must not change what its parent remembers. */
static bool is_kept_for_host(long number) {
    return (int)number == SIGBUS && pt_os_process_number() == pt_own_host.process_number;
}

/* ---- Actions ---- */

static long guard_action(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    const struct sigaction *action = (const struct sigaction *)arguments[1];
    struct sigaction *old = (struct sigaction *)arguments[2];
    if (is_kept_for_host(arguments[0])) {
        pt_swap_bus_action(&pt_own_host, action, old);
        return 0;
    }
    struct sigaction opened;
    if (action) {
        opened = *action;
        pt_open_mask_to_faults(pt_signals_in(&opened.sa_mask));
        arguments[1] = (long)&opened;
    }
    int result = (int)pt_call_real(real, arguments);
    if (result == 0 && old)
        pt_show_mask_as_set(pt_signals_in(&old->sa_mask));
    return result;
}

#define BSD SA_RESTART
#define SYSTEM_V (SA_RESETHAND | SA_NODEFER)

static long set_handler(uintptr_t real, const long *arguments, unsigned flags) {
    struct sigaction action = {.sa_handler = (sighandler_t)arguments[1], .sa_flags = (int)flags};
    if (!is_kept_for_host(arguments[0]) || action.sa_handler == SIG_ERR)
        return pt_call_real(real, arguments);
    pt_swap_bus_action(&pt_own_host, &action, &action);
    return (long)action.sa_handler;
}

static long ignore(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    if (!is_kept_for_host(arguments[0]))
        return pt_call_real(real, arguments);
    pt_swap_bus_action(&pt_own_host, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    return 0;
}

/* sigset sets a handler and unblocks the signal, or else blocks it. */
static long set_or_hold(uintptr_t real, const long *arguments, int unused) {
    (void)unused;
    if (!is_kept_for_host(arguments[0]))
        return pt_call_real(real, arguments);
    struct sigaction action = {.sa_handler = (sighandler_t)arguments[1]};
    bool holds = action.sa_handler == SIG_HOLD;
    uint64_t mask = PT_SIGNAL_BIT(SIGBUS);
    pt_swap_bus_action(&pt_own_host, holds ? NULL : &action, &action);
    PT_CALL(rt_sigprocmask, holds ? SIG_BLOCK : SIG_UNBLOCK, &mask, &mask, PT_SIGNAL_SET_SIZE);
    pt_show_mask_as_set(&mask);
    return (long)(mask & PT_SIGNAL_BIT(SIGBUS) ? SIG_HOLD : action.sa_handler);
}

/* ---- Masks ---- */

/* For a function that takes a mask as this argument. */
static long open_mask(uintptr_t real, long *arguments, int position) {
    sigset_t opened;
    if (arguments[position]) {
        opened = *(const sigset_t *)arguments[position];
        pt_open_mask_to_faults(pt_signals_in(&opened));
        arguments[position] = (long)&opened;
    }
    return pt_call_real(real, arguments);
}

static long guard_mask(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    int result = (int)((int)arguments[0] == SIG_UNBLOCK ? pt_call_real(real, arguments)
                                                        : open_mask(real, arguments, 1));
    if (result == 0 && arguments[2])
        pt_show_mask_as_set((pt_any_u64 *)arguments[2]);
    return result;
}

/* BSD's masks are plain numbers. */
static long change_short_mask(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    uint64_t mask = (unsigned)arguments[0];
    pt_open_mask_to_faults(&mask);
    arguments[0] = (long)mask;
    mask = (unsigned)pt_call_real(real, arguments);
    pt_show_mask_as_set(&mask);
    return (long)mask;
}

/* ---- Timers. libc runs their functions in threads that have every signal blocked. ---- */

typedef void timer_function(union sigval value);
static timer_function *_Atomic timer_functions[32];

static __attribute__((noinline)) void run_timer_function(union sigval value, unsigned index) {
    pt_open_thread_to_faults();
    timer_functions[index](value);
}

/* An entry for each of the functions, which passes on its index in octal. */
#define EIGHT(X, high)                                                                             \
    X(high##0) X(high##1) X(high##2) X(high##3) X(high##4) X(high##5) X(high##6) X(high##7)
#define EACH_TIMER(X) EIGHT(X, 00) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03)
#define DEFINE_TIMER_ENTRY(index)                                                                  \
    static void timer_entry_##index(union sigval value) { run_timer_function(value, index); }
#define CHOOSE_TIMER_ENTRY(index)                                                                  \
    if (i == (index))                                                                              \
        return timer_entry_##index;

EACH_TIMER(DEFINE_TIMER_ENTRY)

static timer_function *entry_for(timer_function *function) {
    for (size_t i = 0; i < sizeof timer_functions / sizeof timer_functions[0]; i++) {
        timer_function *found = NULL;
        if (atomic_compare_exchange_strong(&timer_functions[i], &found, function) ||
            found == function) {
            EACH_TIMER(CHOOSE_TIMER_ENTRY)
        }
    }
    return function;
}

static long create_timer(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    struct sigevent event;
    if (arguments[1] && ((const struct sigevent *)arguments[1])->sigev_notify == SIGEV_THREAD) {
        event = *(const struct sigevent *)arguments[1];
        event.sigev_notify_function = entry_for(event.sigev_notify_function);
        arguments[1] = (long)&event;
    }
    return pt_call_real(real, arguments);
}

// clang-format off
#ifdef __i386__ /* glibc's and musl's names for the functions with 64-bit times */
#define LONG_TIME_FUNCTIONS(X)                                                                     \
    X(__ppoll64, open_mask, 3)            X(__ppoll64_chk, open_mask, 3)                           \
    X(__pselect64, open_mask, 5)          X(__epoll_pwait2_time64, open_mask, 4)                   \
    X(__ppoll_time64, open_mask, 3)       X(__pselect_time64, open_mask, 5)
#else
#define LONG_TIME_FUNCTIONS(X)
#endif
#define SIGNAL_FUNCTIONS(X)                                                                        \
    X(sigaction, guard_action, 0)                                                                    \
    X(signal, set_handler, BSD)           X(bsd_signal, set_handler, BSD)                          \
    X(sysv_signal, set_handler, SYSTEM_V) X(__sysv_signal, set_handler, SYSTEM_V)                  \
    X(sigignore, ignore, 0)               X(sigset, set_or_hold, 0)                                \
    X(sigprocmask, guard_mask, 0)        X(pthread_sigmask, guard_mask, 0)                       \
    X(sigblock, change_short_mask, 0)     X(sigsetmask, change_short_mask, 0)                      \
    X(sigsuspend, open_mask, 0)           X(pselect, open_mask, 5)                                 \
    X(ppoll, open_mask, 3)                X(__ppoll_chk, open_mask, 3)                             \
    X(epoll_pwait, open_mask, 4)          X(epoll_pwait2, open_mask, 4)                            \
    X(pthread_attr_setsigmask_np, open_mask, 1)                                                    \
    X(timer_create, create_timer, 0)      LONG_TIME_FUNCTIONS(X)
// clang-format on

SIGNAL_FUNCTIONS(PT_DEFINE_HOOK)

void pt_list_signal_hooks(pt_hook_list *list){SIGNAL_FUNCTIONS(PT_LIST_HOOK)}

uintptr_t pt_real_sigaction(void) {
    return real_sigaction;
}
