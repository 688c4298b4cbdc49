/* Keeps the runtime's SIGBUS handler in place and able to run, while the host sees what it set. */
#include "os/linux/hooks/hooks.h"

#include <string.h>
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

/* ---- Masks ---- */

static bool is_change(long how) {
    return (int)how == SIG_BLOCK || (int)how == SIG_UNBLOCK || (int)how == SIG_SETMASK;
}

static long guard_mask(uintptr_t real, long *arguments, int unused) {
    (void)unused;
    sigset_t opened;
    pt_mask flipped = 0;
    bool changes = arguments[1] && is_change(arguments[0]);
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
    if (!is_kept_for_host(arguments[0]))
        return pt_call_real(real, arguments);
    struct sigaction action = {.sa_handler = (sighandler_t)arguments[1]};
    bool holds = action.sa_handler == SIG_HOLD;
    pt_swap_bus_action(&pt_own_host, holds ? NULL : &action, &action);
    bool was_held = change_one(holds ? SIG_BLOCK : SIG_UNBLOCK, SIGBUS);
    return (long)(was_held ? SIG_HOLD : action.sa_handler);
}

/* A wait can last or be cancelled, so its hook keeps no frame, and the opened mask is kept here. */
const void *pt_opened_for_wait(const void *set) {
    PT_LARGE static _Alignas(
        8) _Atomic uint64_t kept[64 + sizeof(sigset_t) / 8]; /* libc reads on */
    uint64_t mask = set ? *(const pt_any_u64 *)set : 0;
    *pt_mask_in(&mask) = pt_open_mask((pt_mask)mask);
    if (!set || mask == *(const pt_any_u64 *)set)
        return set;
    for (size_t i = 0; i < 64; i++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&kept[i], &found, mask) || found == mask)
            return &kept[i];
    }
    pt_report_unguarded("the program waits with too many masks that block SIGBUS");
    return set;
}

/* ---- The same through `syscall`, with the kernel's structures ---- */

static uintptr_t real_syscall;

/* Its callers may count on EFAULT. The kernel reads a mask before it refuses a request like this.
 */
static bool is_readable(long address) {
    return PT_CALL(rt_sigprocmask, -1, address, NULL, PT_SIGNAL_SET_SIZE) != -EFAULT;
}

static long call_kernel(long number, long a, long b, long c) {
    return ((long (*)(long, ...))real_syscall)(number, a, b, c, (long)PT_SIGNAL_SET_SIZE);
}

static long set_kernels_mask(long how, const sigset_t *set, sigset_t *old) {
    return call_kernel(SYS_rt_sigprocmask, how, (long)set, (long)old);
}

static long guard_kernels_mask(long number, long how, const uint64_t *set, uint64_t *old) {
    (void)number;
    sigset_t whole = {0};
    *(pt_any_u64 *)&whole = set ? *set : 0;
    return guard_mask((uintptr_t)set_kernels_mask,
                      (long[6]){how, set ? (long)&whole : 0, (long)old}, 0);
}

static long guard_kernels_action(long number, long signal, const pt_kernel_action *action,
                                 pt_kernel_action *old) {
    pt_kernel_action opened = action ? *action : (pt_kernel_action){0};
    if (!is_kept_for_host(signal)) {
        opened.mask[0] = pt_open_mask(opened.mask[0]);
        long result = call_kernel(number, signal, action ? (long)&opened : 0, (long)old);
        if (result == 0 && old)
            old->mask[0] = pt_mask_as_set(old->mask[0]);
        return result;
    }
    struct sigaction whole = {.sa_sigaction = opened.handler,
                              .sa_flags = (int)opened.flags,
                              .sa_restorer = opened.restorer};
    memcpy(&whole.sa_mask, opened.mask, sizeof opened.mask);
    pt_swap_bus_action(&pt_own_host, action ? &whole : NULL, &whole);
    if (old) {
        *old = (pt_kernel_action){
            whole.sa_sigaction, (unsigned)whole.sa_flags, whole.sa_restorer, {0}};
        memcpy(old->mask, &whole.sa_mask, sizeof old->mask);
    }
    return 0;
}

uintptr_t pt_guard_system_call(uintptr_t real, const unsigned long *arguments) {
    long number = (int)arguments[0];
    bool is_mask = number == SYS_rt_sigprocmask && (!arguments[2] || is_change((long)arguments[1]));
    if ((!is_mask && number != SYS_rt_sigaction) || arguments[4] != PT_SIGNAL_SET_SIZE ||
        (!pt_own_host.is_sandboxed && arguments[2] && !is_readable((long)arguments[2])))
        return real;
    real_syscall = real;
    return is_mask ? (uintptr_t)guard_kernels_mask : (uintptr_t)guard_kernels_action;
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
    X(sigprocmask, guard_mask, 0)              X(pthread_sigmask, guard_mask, 0)                   \
    X(sigblock, change_short_mask, SIG_BLOCK)  X(sigsetmask, change_short_mask, SIG_SETMASK)       \
    X(sighold, hold_or_release, SIG_BLOCK)     X(sigrelse, hold_or_release, SIG_UNBLOCK)           \
    X(siggetmask, read_short_mask, 0)          X(timer_create, create_timer, 0)
// clang-format on

SIGNAL_FUNCTIONS(PT_DEFINE_HOOK)

void pt_list_signal_hooks(pt_hook_list *list){SIGNAL_FUNCTIONS(PT_LIST_HOOK)}

uintptr_t pt_real_sigaction(void) {
    return real_sigaction;
}
