/* Keeps the runtime's SIGBUS handler in place and able to run, while the host sees what it set. */
#include "os/unix/hooks/guard.h"

#include <time.h>

typedef void plain_handler(int number);

/* After vfork, a child that resets its signals must not change what its parent remembers. */
bool pt_is_kept_for_host(long number) {
    return (int)number == SIGBUS && pt_os_process_number() == pt_own_host.process_number;
}

/* ---- Actions ---- */

static long guard_action(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    const struct sigaction *action = (const struct sigaction *)arguments[1];
    struct sigaction *old = (struct sigaction *)arguments[2];
    if (pt_is_kept_for_host(arguments[0])) {
        pt_swap_bus_action(&pt_own_host, action, old);
        return 0;
    }
    struct sigaction opened;
    if (action) {
        opened = *action;
        *pt_mask_in(&opened.sa_mask) = pt_open_mask(*pt_mask_in(&opened.sa_mask));
        arguments[1] = (long)&opened;
    }
    int result = (int)pt_call_real(real, arguments);
    if (result == 0 && old)
        *pt_mask_in(&old->sa_mask) = pt_mask_as_set(*pt_mask_in(&old->sa_mask));
    return result;
}

#define BSD SA_RESTART
#define SYSTEM_V (SA_RESETHAND | SA_NODEFER)

static long set_handler(uintptr_t real, const long *arguments, unsigned flags) {
    struct sigaction action = {.sa_handler = (plain_handler *)arguments[1], .sa_flags = (int)flags};
    if (!pt_is_kept_for_host(arguments[0]) || action.sa_handler == SIG_ERR)
        return pt_call_real(real, arguments);
    pt_swap_bus_action(&pt_own_host, &action, &action);
    return (long)action.sa_handler;
}

static long ignore(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    if (!pt_is_kept_for_host(arguments[0]))
        return pt_call_real(real, arguments);
    pt_swap_bus_action(&pt_own_host, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    return 0;
}

/* ---- Masks ---- */

long pt_guard_mask(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    sigset_t opened;
    pt_mask flipped = 0;
    bool changes = arguments[1] && pt_is_mask_change(arguments[0]);
    if (changes) {
        opened = *(const sigset_t *)arguments[1];
        pt_mask signals = *pt_mask_in(&opened);
        flipped = pt_open_mask_change((int)arguments[0], &signals);
        *pt_mask_in(&opened) = signals;
        arguments[1] = (long)&opened;
    }
    int result = (int)pt_call_real(real, arguments);
    pt_any_u32 *old = pt_mask_in((void *)arguments[2]);
    if (result == 0 && old)
        *old = changes ? *old ^ flipped : pt_mask_as_set(*old);
    return result;
}

/* BSD's masks are plain numbers. */
static long change_short_mask(uintptr_t real, long *arguments, int how) {
    pt_mask signals = (pt_mask)arguments[0];
    pt_mask flipped = pt_open_mask_change(how, &signals);
    arguments[0] = (long)signals;
    return (long)((pt_mask)pt_call_real(real, arguments) ^ flipped);
}

static long read_short_mask(uintptr_t real, const long *arguments, int unused) {
    (void)unused;
    return (long)pt_mask_as_set((pt_mask)pt_call_real(real, arguments));
}

/* Gives whether the signal was blocked. */
static bool change_one(int how, int number) {
    pt_mask signals = (pt_mask)PT_SIGNAL_BIT(number);
    pt_mask flipped = pt_open_mask_change(how, &signals);
    return (pt_change_mask(how, signals) ^ flipped) & PT_SIGNAL_BIT(number);
}

static long hold_or_release(uintptr_t real, const long *arguments, int how) {
    int number = (int)arguments[0];
    if (number < 1 || number > 31)
        return pt_call_real(real, arguments);
    change_one(how, number);
    return 0;
}

/* sigset sets a handler and unblocks the signal, or else blocks it. */
static long set_or_hold(uintptr_t real, const long *arguments, int unused) {
    (void)unused;
    if (!pt_is_kept_for_host(arguments[0]))
        return pt_call_real(real, arguments);
    struct sigaction action = {.sa_handler = (plain_handler *)arguments[1]};
    bool holds = action.sa_handler == SIG_HOLD;
    pt_swap_bus_action(&pt_own_host, holds ? NULL : &action, &action);
    bool was_held = change_one(holds ? SIG_BLOCK : SIG_UNBLOCK, SIGBUS);
    return (long)(was_held ? SIG_HOLD : action.sa_handler);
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
    pt_report_unguarded("the program has too many functions for timers");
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
#define SIGNAL_FUNCTIONS(X)                                                                        \
    X(sigaction, guard_action, 0)                                                                  \
    X(signal, set_handler, BSD)                X(bsd_signal, set_handler, BSD)                     \
    X(sysv_signal, set_handler, SYSTEM_V)      X(__sysv_signal, set_handler, SYSTEM_V)             \
    X(sigignore, ignore, 0)                    X(sigset, set_or_hold, 0)                           \
    X(sigprocmask, pt_guard_mask, 0)           X(pthread_sigmask, pt_guard_mask, 0)                \
    X(sigblock, change_short_mask, SIG_BLOCK)  X(sigsetmask, change_short_mask, SIG_SETMASK)       \
    X(sighold, hold_or_release, SIG_BLOCK)     X(sigrelse, hold_or_release, SIG_UNBLOCK)           \
    X(siggetmask, read_short_mask, 0)          X(timer_create, create_timer, 0)
// clang-format on

SIGNAL_FUNCTIONS(PT_DEFINE_HOOK)

uintptr_t pt_real_sigaction(void) { return real_sigaction; }
uintptr_t pt_real_sigmask(void) { return real_pthread_sigmask; }

void pt_list_signal_hooks(pt_hook_list *list) { SIGNAL_FUNCTIONS(PT_LIST_HOOK) }
