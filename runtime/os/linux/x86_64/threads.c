/* Gives each thread a number, and with it a GS base, before it runs any of the host's code. */
#include "os/linux/hooks/watch.h"

#include "os/linux/system_call.h"

#include <elf.h>

/* libc's own signals start at 32. */
enum { CANCEL_SIGNAL = PT_IS_GLIBC ? 32 : 33, SETXID_SIGNAL = CANCEL_SIGNAL + 1 };

/* The host's signals. Blocking libc's own while it waits for a lock could hang setuid. */
#define HOST_SIGNALS                                                                               \
    (~(PT_SIGNAL_BIT(32) | PT_SIGNAL_BIT(CANCEL_SIGNAL) | PT_SIGNAL_BIT(SETXID_SIGNAL) |           \
       PT_SIGNAL_BIT(SIGKILL) | PT_SIGNAL_BIT(SIGSTOP) | PT_SIGNAL_BIT(SIGSEGV) |                  \
       PT_SIGNAL_BIT(SIGBUS) | PT_SIGNAL_BIT(SIGSYS) | PT_SIGNAL_BIT(SIGTRAP)))

static void set_base(uintptr_t base) { __asm__ volatile("wrgsbase %0" : : "r"(base) : "memory"); }

uintptr_t pt_os_displacement(const pt_host *host, unsigned thread) {
    return host->watch->first_displacement + thread * host->watch->displacement_step;
}

/* PT_MOST_THREADS or more if the base is not one of ours. */
static uintptr_t own_number(const pt_watch *watch) {
    uintptr_t offset = pt_os_own_displacement() - watch->first_displacement;
    return offset % watch->displacement_step ? PT_MOST_THREADS : offset / watch->displacement_step;
}

/*
 * One base serves every module, so it must lead from each to free addresses. Libraries lie just
 * below the loader, and above that is a large gap up to the stack. Bases span the middle half of
 * its size. They are positive, as a debugger cannot restore a negative one.
 */
static void choose_displacements(pt_watch *watch) {
    const uintptr_t least_gap = (uintptr_t)1 << 29;
    const uintptr_t for_program_alone = (uintptr_t)1 << 40;
    uintptr_t stack = (uintptr_t)__builtin_frame_address(0);
    uintptr_t loader = pt_auxiliary_value(AT_BASE);
    pt_range page;
    if (!loader && !pt_os_allocate_pages(&page, 1)) { /* where a static program's mappings begin */
        loader = (uintptr_t)page.begin;
        pt_os_release(&page);
    }
    uintptr_t gap = stack > loader + least_gap ? stack - loader : for_program_alone;
    watch->first_displacement = pt_whole_pages(gap / 4);
    watch->displacement_step = pt_whole_pages(gap / 2 / PT_MOST_THREADS);
}

void pt_start_threads(pt_watch *watch) {
    choose_displacements(watch);
    watch->thread_limit = 1;
    watch->threads[0].id = (int)PT_CALL(gettid);
}

/* The first thread keeps a base of 0 for as long as it can, as the host expects. */
const char *pt_os_displace_thread(pt_host *host) {
    pt_watch *watch = host->watch;
    if (!watch->first_thread_is_displaced && !pt_os_own_displacement())
        set_base(watch->first_displacement);
    watch->first_thread_is_displaced = true;
    return own_number(watch) < watch->thread_limit ? NULL : "the GS register is in use";
}

unsigned pt_os_thread_limit(const pt_host *host) {
    return host->watch ? host->watch->thread_limit : 0;
}

/* Nothing of ours runs when a thread ends. The kernel is asked, when the answer is needed. */
bool pt_os_thread_is_live(pt_host *host, unsigned number) {
    pt_thread *thread = &host->watch->threads[number];
    if (thread->id > 0 && PT_CALL(tgkill, host->process_number, thread->id, 0) == -ESRCH)
        thread->id = PT_THREAD_FREE;
    return thread->id != PT_THREAD_FREE;
}

static pt_thread *take_number(pt_host *host) {
    pt_watch *watch = host->watch;
    unsigned limit = watch->thread_limit;
    for (unsigned tried = 0; tried < limit; tried++) {
        unsigned number = (watch->next_to_probe + tried) % limit;
        if (!pt_os_thread_is_live(host, number)) {
            watch->next_to_probe = number;
            return &watch->threads[number];
        }
    }
    return limit < PT_MOST_THREADS ? &watch->threads[watch->thread_limit++] : NULL;
}

/* Leaves NULL in `*result` if the watch has ended. */
static void announce_thread(pt_host *host, const void *result) {
    pt_watch *watch = host->watch;
    if (!watch->is_active)
        return;
    const char *reason =
        pt_os_is_sandboxed(host) ? "the program has a seccomp filter" : pt_os_displace_thread(host);
    pt_thread *thread = reason ? NULL : take_number(host);
    if (!thread) {
        host->events->hazard(host->process, NULL, reason ? reason : "over 256 threads run at once");
        return;
    }
    thread->id = PT_THREAD_STARTING;
    thread->creator = pt_thread_pointer();
    host->events->new_thread(host->process, (unsigned)(thread - watch->threads));
    *(pt_thread **)result = watch->is_active ? thread : NULL;
}

pt_thread *pt_announced_thread(pt_watch *watch) {
    for (pt_thread *thread = watch->threads; thread < watch->threads + watch->thread_limit;
         thread++)
        if (thread->creator == pt_thread_pointer())
            return thread;
    return NULL;
}

/* Not inlined, so that run_thread keeps no frame on the host's stack. */
static __attribute__((noinline)) void enter_thread(pt_thread *thread) {
    pt_host *host = &pt_own_host;
    set_base(pt_os_displacement(host, (unsigned)(thread - host->watch->threads)));
    thread->id = (int)PT_CALL(gettid);
    uint64_t mask = 0;
    PT_CALL(rt_sigprocmask, SIG_BLOCK, NULL, &mask, PT_SIGNAL_SET_SIZE);
    /* Any other mask is one that the thread's attributes asked for. */
    if (((mask ^ (thread->signal_mask | HOST_SIGNALS)) & ~PT_SIGNAL_BIT(CANCEL_SIGNAL)) == 0)
        mask = thread->signal_mask;
    if (mask & PT_SIGNAL_BIT(SIGBUS)) /* as libc gives its own threads */
        *pt_mask_in(&mask) = pt_open_own_mask((pt_mask)mask);
    pt_os_restore_signals(mask, PT_OK);
}

static void *run_thread(void *context) {
    pt_thread *thread = context;
    enter_thread(thread);
    return thread->routine(thread->argument);
}

int pt_create_thread(pt_thread_creator *create, void *handle, const void *attributes,
                     void *(*routine)(void *), void *argument) {
    pt_host *host = &pt_own_host;
    pt_thread *thread = NULL;
    pt_tick_if_due();
    if (pt_is_watching())
        pt_call_locked(host, announce_thread, (const void *)&thread);
    if (!thread)
        return create(handle, attributes, routine, argument);

    /* The thread inherits this mask, so that no handler counts while it has our base. */
    uint64_t held = HOST_SIGNALS;
    uint64_t mask = 0;
    PT_CALL(rt_sigprocmask, SIG_BLOCK, &held, &mask, PT_SIGNAL_SET_SIZE);
    thread->signal_mask = mask;
    thread->routine = routine;
    thread->argument = argument;
    int error = create(handle, attributes, run_thread, thread);
    /* The thread may have ended by now, and its number be another's. */
    atomic_compare_exchange_strong(&thread->creator, &(uintptr_t){pt_thread_pointer()}, 0);
    if (error)
        thread->id = PT_THREAD_FREE;
    pt_os_restore_signals(mask, PT_OK);
    return error;
}

void pt_os_stop_watching(pt_host *host) {
    pt_watch *watch = host->watch;
    if (!watch || !watch->is_active)
        return;
    watch->is_active = false;
    watch->tick_due = 0;
    host->knows_filters = false;
    if (own_number(watch) < watch->thread_limit)
        set_base(0);
}

/* The child's only thread is the one that forked. */
void pt_watch_in_child(pt_host *host) {
    pt_watch *watch = host->watch;
    if (!watch || !watch->thread_limit)
        return;
    watch->inspector = 0;
    watch->fork_count = 0;
    uintptr_t own = watch->first_thread_is_displaced ? own_number(watch) : 0;
    for (unsigned number = 0; number < watch->thread_limit; number++) {
        pt_thread *thread = &watch->threads[number];
        thread->id = number == own ? (int)host->process_number : PT_THREAD_FREE;
        thread->creator = 0;
    }
    const char *reason = watch->has_missed_hazard
                             ? "a fork handler ran first, and did more than count"
                         : watch->load_count ? "the program forked while it loaded a library"
                                             : NULL;
    if (reason && watch->is_active)
        host->events->hazard(host->process, NULL, reason);
}
