/* The runtime's lock, and what the host allows. */
#include "os/linux/hooks/hooks.h"
#include "os/linux/system_call.h"

#include <sys/prctl.h>

__attribute__((used)) PT_LOCAL pt_host pt_own_host; /* the note in modules.c names it */

/* Blocking one of these would turn a fault that the host handles into its death. */
#define FAULTS                                                                                     \
    (PT_SIGNAL_BIT(SIGSEGV) | PT_SIGNAL_BIT(SIGBUS) | PT_SIGNAL_BIT(SIGILL) |                      \
     PT_SIGNAL_BIT(SIGFPE) | PT_SIGNAL_BIT(SIGTRAP) | PT_SIGNAL_BIT(SIGSYS))

static uint64_t hold_signals(uint64_t held) {
    uint64_t mask = 0;
    PT_CALL(rt_sigprocmask, SIG_BLOCK, &held, &mask, PT_SIGNAL_SET_SIZE);
    return mask;
}

pt_mask pt_change_mask(int how, pt_mask signals) {
    uint64_t old = 0;
    PT_CALL(rt_sigprocmask, how, &(uint64_t){signals}, &old, PT_SIGNAL_SET_SIZE);
    return (pt_mask)old;
}

uint64_t pt_os_hold_write_signals(void) {
    return hold_signals(PT_SIGNAL_BIT(SIGPIPE) | PT_SIGNAL_BIT(SIGXFSZ));
}

void pt_os_restore_signals(uint64_t mask, pt_status result_of_writing) {
    pt_discard_signal_of(result_of_writing);
    PT_CALL(rt_sigprocmask, SIG_SETMASK, &mask, NULL, PT_SIGNAL_SET_SIZE);
}

enum { FREE, TAKEN, AWAITED };
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

pt_visit pt_os_enter(pt_host *host) {
    pt_visit visit = {.host = host, .holds_signals = !host->is_sandboxed};
    visit.signal_mask = visit.holds_signals ? hold_signals(~FAULTS) : 0;
    unsigned expected = FREE;
    if (!atomic_compare_exchange_strong(&host->lock, &expected, TAKEN))
        while (atomic_exchange(&host->lock, AWAITED) != FREE)
            PT_CALL(futex, &host->lock, FUTEX_WAIT_PRIVATE, AWAITED, NULL);
    host->lock_holder = pt_thread_pointer();
    return visit;
}

void pt_os_leave(const pt_visit *visit) {
    pt_host *host = visit->host;
    host->lock_holder = 0;
    if (atomic_exchange(&host->lock, FREE) == AWAITED)
        PT_CALL(futex, &host->lock, FUTEX_WAKE_PRIVATE, 1);
    if (visit->holds_signals)
        pt_os_restore_signals(visit->signal_mask, PT_OK);
}

void pt_call_locked(pt_host *host, pt_locked_function *function, const void *context) {
    pt_visit visit = pt_os_enter(host);
    pt_call_on_stack(host, context, function, host->stack_top);
    pt_os_leave(&visit);
}

/* libc's second name for it, which neither a sanitizer nor a test's mock stands in for. */
int __sigaction(int, const struct sigaction *, struct sigaction *);

#ifdef __GLIBC__
static pt_action_setter *find_action_setter(void) { return __sigaction; }
#else
#pragma weak __sigaction
static pt_action_setter *find_action_setter(void) {
    uintptr_t found = (uintptr_t)__sigaction;
#if defined(PT_MUSL) && defined(PT_HAS_HOOKS)
    /* musl hides that name. A static link has it once it has this function, which calls it. */
    __asm__("" : : "r"(bsd_signal));
    pt_binary loader = pt_binary_at(pt_musl_address());
    found = loader.span ? pt_find_function(&loader, "sigaction") : found;
#endif
    return found ? (pt_action_setter *)found : sigaction;
}
#endif

void pt_prepare_host(pt_host *host) {
    /* With room for a signal frame, as the runtime may touch a truncated file. */
    PT_LARGE static _Alignas(16) uint8_t stack[64 << 10];
    host->stack_top = stack + sizeof stack;
#ifdef PT_HAS_HOOKS
    if (host->events && !host->is_program && !host->came_with_program)
        host->resident = pt_find_resident();
#else
    host->unguarded = "the runtime has no hooks for this processor";
#endif
    host->seccomp_mode = PT_CALL(prctl, PR_GET_SECCOMP);
    host->no_new_privileges = host->seccomp_mode ? PT_CALL(prctl, PR_GET_NO_NEW_PRIVS) : 0;
    host->set_action = find_action_setter();
}

/*
 * A watched host is seen to install its filter. Otherwise the kernel is asked. In a container there
 * is a filter from the start, and only the step that must come before a second one shows.
 */
bool pt_os_is_sandboxed(pt_host *host) {
    if (!host->is_sandboxed && !host->knows_filters)
        host->is_sandboxed = host->seccomp_mode
                                 ? PT_CALL(prctl, PR_GET_NO_NEW_PRIVS) != host->no_new_privileges
                                 : PT_CALL(prctl, PR_GET_SECCOMP) != 0;
    return host->is_sandboxed;
}

bool pt_os_may_report(pt_host *host) { return !pt_os_is_sandboxed(host) || host->may_report; }
