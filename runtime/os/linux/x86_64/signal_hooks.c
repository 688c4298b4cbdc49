/* Keeps the runtime's SIGBUS handler in place and able to run, while the host sees what it set. */
#include "os/linux/x86_64/watch.h"

typedef int action_setter(int, const struct sigaction *, struct sigaction *);
typedef sighandler_t handler_setter(int, sighandler_t);
typedef int mask_setter(int, const sigset_t *, sigset_t *);

enum { SIGACTION, SIGNAL, SYSV_SIGNAL, SIGPROCMASK, PTHREAD_SIGMASK };
static uintptr_t targets[PT_SIGNAL_HOOK_COUNT];

/* After vfork, a child that resets its signals must not change what its parent remembers. */
static bool is_kept_for_host(int number) {
    return number == SIGBUS && pt_os_process_number() == pt_own_host.process_number;
}

static int hook_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    if (is_kept_for_host(number)) {
        pt_swap_bus_action(&pt_own_host, action, old);
        return 0;
    }
    struct sigaction opened;
    if (action) {
        opened = *action;
        pt_open_mask_to_faults(pt_signals_in(&opened.sa_mask));
    }
    int result = ((action_setter *)targets[SIGACTION])(number, action ? &opened : NULL, old);
    if (result == 0 && old)
        pt_show_mask_as_set(pt_signals_in(&old->sa_mask));
    return result;
}

static sighandler_t set_handler(size_t function, int number, sighandler_t handler, unsigned flags) {
    if (!is_kept_for_host(number) || handler == SIG_ERR)
        return ((handler_setter *)targets[function])(number, handler);
    struct sigaction action = {.sa_handler = handler, .sa_flags = (int)flags};
    pt_swap_bus_action(&pt_own_host, &action, &action);
    return action.sa_handler;
}

static sighandler_t hook_signal(int number, sighandler_t handler) {
    return set_handler(SIGNAL, number, handler, SA_RESTART);
}

static sighandler_t hook_sysv_signal(int number, sighandler_t handler) {
    return set_handler(SYSV_SIGNAL, number, handler, SA_RESETHAND | SA_NODEFER);
}

static int change_mask(size_t function, int how, const sigset_t *mask, sigset_t *old) {
    sigset_t opened;
    if (mask) {
        opened = *mask;
        if (how != SIG_UNBLOCK)
            pt_open_mask_to_faults(pt_signals_in(&opened));
    }
    int result = ((mask_setter *)targets[function])(how, mask ? &opened : NULL, old);
    if (result == 0 && old)
        pt_show_mask_as_set(pt_signals_in(old));
    return result;
}

static int hook_sigprocmask(int how, const sigset_t *mask, sigset_t *old) {
    return change_mask(SIGPROCMASK, how, mask, old);
}

static int hook_pthread_sigmask(int how, const sigset_t *mask, sigset_t *old) {
    return change_mask(PTHREAD_SIGMASK, how, mask, old);
}

void pt_list_signal_hooks(pt_import imports[PT_SIGNAL_HOOK_COUNT]) {
    imports[SIGACTION] = (pt_import){.name = "sigaction", .hook = (uintptr_t)hook_sigaction};
    imports[SIGNAL] = (pt_import){.name = "signal", .hook = (uintptr_t)hook_signal};
    imports[SYSV_SIGNAL] =
        (pt_import){.name = "__sysv_signal", .hook = (uintptr_t)hook_sysv_signal};
    imports[SIGPROCMASK] = (pt_import){.name = "sigprocmask", .hook = (uintptr_t)hook_sigprocmask};
    imports[PTHREAD_SIGMASK] =
        (pt_import){.name = "pthread_sigmask", .hook = (uintptr_t)hook_pthread_sigmask};
    for (size_t i = 0; i < PT_SIGNAL_HOOK_COUNT; i++)
        imports[i].target = &targets[i];
}
