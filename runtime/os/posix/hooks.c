/* The hooks guard SIGBUS, as Linux's do, and notice forks that run no handlers. */
#include "os/posix/hooks.h"

/* For a function that takes a mask as this argument, and has it in force while it waits. */
static long open_wait(uintptr_t real, long *arguments, int position) {
    sigset_t opened;
    if (arguments[position]) {
        opened = *(const sigset_t *)arguments[position];
        *pt_mask_in(&opened) = pt_open_mask(*pt_mask_in(&opened));
        arguments[position] = (long)&opened;
    }
    return pt_call_real(real, arguments);
}

#ifdef __APPLE__ /* whose headers give some functions other names */
#define WAITS(X)                                                                                   \
    X(sigsuspend, open_wait, 0)                                                                    \
    X(pselect, open_wait, 5) X(pselect$1050, open_wait, 5) X(pselect$DARWIN_EXTSN, open_wait, 5)
#else
#define WAITS(X) X(sigsuspend, open_wait, 0) X(pselect, open_wait, 5) X(ppoll, open_wait, 3)
#endif

WAITS(PT_DEFINE_HOOK)

static void before_fork_without_handlers(long unused) {
    (void)unused;
    if (pt_os_process_number() == pt_own_host.process_number)
        pt_report_bare_fork();
}

static void before_context(long next) { pt_open_saved_mask(&((ucontext_t *)next)->uc_sigmask); }

#ifdef __FreeBSD__
static void before_rfork(long flags) {
    if (flags & RFPROC && !((unsigned)flags & (RFMEM | RFSPAWN)))
        before_fork_without_handlers(0);
}
#define OTHER_FORKS(X) X(rfork, before_rfork, first) X(pdfork, before_fork_without_handlers, first)
#else
#define OTHER_FORKS(X)
#endif

/* These may return twice on one stack, so their hooks end in a jump, and leave no frame there. */
#if __has_attribute(musttail)
#define JUMP __attribute__((musttail)) return
#else
#define JUMP return
#endif

#define DEFINE_OBSERVER(name, observer, argument)                                                  \
    static uintptr_t real_##name;                                                                  \
    static long hook_##name(long first, long second) {                                             \
        observer(argument);                                                                        \
        JUMP((long (*)(long, long))real_##name)(first, second);                                    \
    }

// clang-format off
#define OBSERVED(X)                                                                                \
    X(setcontext, before_context, first)          X(swapcontext, before_context, second)           \
    X(_Fork, before_fork_without_handlers, first) OTHER_FORKS(X)
// clang-format on

OBSERVED(DEFINE_OBSERVER)

static void list_hooks(pt_hook_list *list) {
    pt_list_signal_hooks(list);
    pt_list_exec_hooks(list);
    WAITS(PT_LIST_HOOK)
    OBSERVED(PT_LIST_HOOK)
}

static void guard_bus_signal(pt_host *host) {
    static struct pt_watch watch;
    list_hooks(&watch.hooks);
    if (!pt_lead_to_hooks(&watch.hooks)) {
        pt_report_unguarded(PT_LACKS_HOOKS);
        return;
    }
    host->set_action = (pt_action_setter *)pt_real_sigaction();
    host->set_mask = (__typeof__(host->set_mask))pt_real_sigmask();
    host->watch = &watch;
    pt_open_thread_to_faults();
    pt_open_older_actions(host);
    pt_install_bus_handler(host);
    if (pt_has_started_threads()) /* whose masks nothing shows */
        pt_report_unguarded(PT_HAS_OLDER_THREAD);
}

const char *pt_os_watch(pt_host *host) {
    int error_number = errno;
    if (!host->is_follower) /* one set of hooks serves all the libraries */
        guard_bus_signal(host);
    errno = error_number;
    return "private counters need Linux";
}
