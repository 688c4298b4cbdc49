/* The runtime's lock, and signals. */
#include "os/unix/host_state.h"
#include "os/unix/masks.h"

#include <time.h>

__attribute__((used)) PT_LOCAL pt_host pt_own_host; /* an ELF note names it */

/* Another copy's hooks may have taken the place of these two already. */
static void copy_setters(pt_host *other, void *newcomer) {
    pt_host *host = newcomer;
    if (other->watch) {
        host->set_action = other->set_action;
        host->set_mask = other->set_mask;
    }
}

void pt_prepare_host(pt_host *host) {
    host->set_action = sigaction;
    host->set_mask = pthread_sigmask;
    pt_for_each_host(copy_setters, host);
}

/* Neither macOS's sandbox nor Capsicum kills by default: they make calls fail. */
bool pt_os_is_sandboxed(pt_host *host) {
    (void)host;
    return false;
}

bool pt_os_may_report(pt_host *host) { return !pt_os_is_sandboxed(host); }

/* libc's calls are cancellation points, and a thread must not end half way through the runtime. */
static bool hold_cancellation(void) {
    int state = PTHREAD_CANCEL_DISABLE;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state == PTHREAD_CANCEL_ENABLE;
}

static void restore_cancellation(bool was_enabled) {
    if (was_enabled)
        pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, &(int){0});
}

/* What pt_os_hold_write_signals has to give back. */
enum { HELD_PIPE = 1, HELD_FILE_SIZE = 2, HELD_CANCELLATION = 4 };

static sigset_t change_write_signals(int how, uint64_t which) {
    sigset_t signals;
    sigset_t old;
    sigemptyset(&signals);
    if (which & HELD_PIPE)
        sigaddset(&signals, SIGPIPE);
    if (which & HELD_FILE_SIZE)
        sigaddset(&signals, SIGXFSZ);
    pthread_sigmask(how, &signals, &old);
    return old;
}

uint64_t pt_os_hold_write_signals(void) {
    pt_os_ignore_races(true);
    sigset_t old = change_write_signals(SIG_BLOCK, HELD_PIPE | HELD_FILE_SIZE);
    return (sigismember(&old, SIGPIPE) ? 0U : HELD_PIPE) |
           (sigismember(&old, SIGXFSZ) ? 0U : HELD_FILE_SIZE) |
           (hold_cancellation() ? HELD_CANCELLATION : 0U);
}

void pt_os_restore_signals(uint64_t mask, pt_status result_of_writing) {
    pt_discard_signal_of(result_of_writing);
    change_write_signals(SIG_UNBLOCK, mask);
    pt_os_ignore_races(false);
    restore_cancellation(mask & HELD_CANCELLATION);
}

/* A mutex could be neither taken in a signal handler, nor reset in a child. */
pt_visit pt_os_enter(pt_host *host) {
    /* Blocking one of these would turn a fault that the host handles into its death. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    pt_os_ignore_races(true); /* a sanitizer sees our calls to libc, but not this lock */
    bool could_be_cancelled = hold_cancellation();
    sigset_t held;
    sigset_t mask;
    sigfillset(&held);
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&held, faults[i]);
    host->set_mask(SIG_BLOCK, &held, &mask);
    enum { FIRST_PAUSE = 1000, LONGEST_PAUSE = 1000000 }; /* nanoseconds */
    for (struct timespec pause = {.tv_nsec = FIRST_PAUSE}; atomic_exchange(&host->lock, 1);) {
        PT_CALL(nanosleep, &pause, NULL);
        pause.tv_nsec *= pause.tv_nsec < LONGEST_PAUSE ? 2 : 1;
    }
    host->lock_holder = pt_thread_pointer();
    host->holders_mask = mask;
    host->holder_could_be_cancelled = could_be_cancelled;
    return (pt_visit){.host = host};
}

void pt_os_leave(const pt_visit *visit) {
    pt_host *host = visit->host;
    sigset_t mask = host->holders_mask;
    bool could_be_cancelled = host->holder_could_be_cancelled;
    host->lock_holder = 0;
    host->lock = 0;
    host->set_mask(SIG_SETMASK, &mask, NULL);
    pt_os_ignore_races(false);
    restore_cancellation(could_be_cancelled);
}

void pt_call_locked(pt_host *host, pt_locked_function *function, const void *context) {
    pt_visit visit = pt_os_enter(host);
    function(host, context);
    pt_os_leave(&visit);
}

pt_mask pt_change_mask(int how, pt_mask signals) {
    sigset_t change;
    sigset_t old;
    sigemptyset(&change);
    *pt_mask_in(&change) = signals;
    pt_own_host.set_mask(how, &change, &old);
    return *pt_mask_in(&old);
}

void pt_send_to_this_thread(siginfo_t *info) {
    pt_change_mask(SIG_BLOCK, PT_BUS);
    PT_RESULT_OF(raise(info->si_signo));
}

/* Where the kernel does not say that a signal was for one thread, it goes to the process. */
static bool was_for_thread(const siginfo_t *info) {
#if defined(SI_LWP)
    return info->si_code == SI_LWP;
#elif defined(SI_TKILL)
    return info->si_code == SI_TKILL;
#else
    return (void)info, false;
#endif
}

void pt_keep_pending(siginfo_t *info) {
    pt_change_mask(SIG_BLOCK, PT_BUS);
    PT_RESULT_OF(was_for_thread(info) ? raise(SIGBUS) : kill(getpid(), SIGBUS));
}
