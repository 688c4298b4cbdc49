/*
 * Changing the code pays only in a run that lasts, so a timer says when one has. It counts a
 * thread's processor time: the kernel looks at that on the way back to user code, and so the signal
 * never interrupts a system call. It is a signal that glibc hides from programs, and it is handled
 * on a stack of its own, as the thread may be running a fiber with a tiny one.
 */
#include "os/linux/x86_64/watch.h"

#include "os/linux/system_call.h"

#include <sys/mman.h>
#include <time.h>

/* A host's handler that asks for a signal stack without providing one would run here too. */
enum { SIGNAL_STACK_SIZE = 256 << 10, NANOSECONDS_PER_SECOND = 1000000000 };

/* struct sigaction as the kernel has it. */
typedef struct {
    pt_signal_handler *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} kernel_action;

/* Time in the kernel is left out, as no counter is updated there. Id 0 is the calling process. */
static int clock_of(int id, bool is_thread) {
    enum { USER_TIME = 1, OF_THREAD = 4 };
    return (int)(~(unsigned)id << 3 | USER_TIME | (is_thread ? OF_THREAD : 0));
}

uint64_t pt_os_processor_time(void) {
    struct timespec time = {0};
    PT_CALL(clock_gettime, clock_of(0, false), &time);
    return (uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec;
}

void pt_call_on_stack(void (*function)(void), uint8_t *top);
__asm__(".text\n"
        ".hidden pt_call_on_stack\n"
        ".type pt_call_on_stack, @function\n"
        "pt_call_on_stack:\n"
        ".cfi_startproc\n"
        "push %rbp\n"
        ".cfi_def_cfa_offset 16\n"
        ".cfi_offset %rbp, -16\n"
        "mov %rsp, %rbp\n"
        ".cfi_def_cfa_register %rbp\n"
        "mov %rsi, %rsp\n"
        "call *%rdi\n"
        "leave\n"
        ".cfi_def_cfa %rsp, 8\n"
        "ret\n"
        ".cfi_endproc\n");

static void report_tick(void) {
    pt_visit visit = pt_os_enter(&pt_own_host);
    if (pt_own_host.watch->is_active)
        pt_own_host.events->tick(pt_own_host.process);
    pt_os_leave(&visit);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    pt_watch *watch = pt_own_host.watch;
    const pt_thread *thread = info->si_value.sival_ptr;
    if (info->si_code != SI_TIMER ||
        !pt_range_has((pt_range){(uint8_t *)watch->threads, sizeof watch->threads},
                      (uintptr_t)thread)) {
        if (watch->libc_tick_handler)
            watch->libc_tick_handler(number, info, context);
        return;
    }
    /* The host may have set a signal stack that is just large enough for its own handlers. */
    pt_range stack = thread->signal_stack;
    if (pt_range_has(stack, (uintptr_t)__builtin_frame_address(0)))
        report_tick();
    else
        pt_call_on_stack(report_tick, stack.begin + stack.size);
}

/* If glibc puts its own handler here later, that one ignores the ticks. */
pt_status pt_catch_ticks(pt_watch *watch) {
    kernel_action action = {0}; /* libc has given our SIGBUS handler the code that returns */
    PT_CHECK(pt_status_of(PT_CALL(rt_sigaction, SIGBUS, NULL, &action, PT_SIGNAL_SET_SIZE)));
    enum { HAS_RESTORER = 0x04000000 };
    if (!(action.flags & HAS_RESTORER))
        return ENOTSUP;
    action.handler = on_signal;
    action.flags = HAS_RESTORER | SA_SIGINFO | SA_RESTART | SA_ONSTACK;
    action.mask = ~(PT_SIGNAL_BIT(SIGBUS) | PT_SIGNAL_BIT(SIGSYS));
    kernel_action old = {0};
    PT_CHECK(
        pt_status_of(PT_CALL(rt_sigaction, PT_TICK_SIGNAL, &action, &old, PT_SIGNAL_SET_SIZE)));
    if (!(old.flags & SA_SIGINFO))
        return PT_OK;
    /* Before 2.34 glibc has a handler from the start, which unwinds the thread's own stack. */
    watch->libc_tick_handler = old.handler;
    action.flags &= ~(unsigned long)SA_ONSTACK;
    action.mask = old.mask;
    return pt_status_of(PT_CALL(rt_sigaction, PT_TICK_SIGNAL, &action, NULL, PT_SIGNAL_SET_SIZE));
}

void pt_delete_timer(pt_thread *thread) {
    if (thread->has_timer)
        PT_CALL(timer_delete, thread->timer);
    thread->has_timer = false;
}

static void set_timer(pt_thread *thread, uint64_t nanoseconds) {
    if (!nanoseconds) {
        pt_delete_timer(thread);
        return;
    }
    if (!thread->has_timer && thread->id > 0 && thread->signal_stack.size) {
        struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = PT_TICK_SIGNAL};
        event.sigev_value.sival_ptr = thread;
        event._sigev_un._tid = thread->id;
        thread->has_timer =
            PT_CALL(timer_create, clock_of(thread->id, true), &event, &thread->timer) == 0;
    }
    struct itimerspec time = {.it_value = {(time_t)(nanoseconds / NANOSECONDS_PER_SECOND),
                                           (long)(nanoseconds % NANOSECONDS_PER_SECOND)}};
    if (thread->has_timer)
        PT_CALL(timer_settime, thread->timer, 0, &time, NULL);
}

void pt_os_request_ticks(pt_host *host, uint64_t nanoseconds) {
    pt_watch *watch = host->watch;
    watch->tick_interval = nanoseconds;
    for (unsigned number = 0; number < watch->thread_limit; number++)
        set_timer(&watch->threads[number], nanoseconds);
}

void pt_prepare_for_ticks(const pt_watch *watch, pt_thread *thread) {
    if (!thread->signal_stack.size && pt_os_allocate(&thread->signal_stack, SIGNAL_STACK_SIZE))
        return;
    stack_t own = {.ss_sp = thread->signal_stack.begin, .ss_size = thread->signal_stack.size};
    stack_t hosts = {.ss_flags = SS_DISABLE};
    PT_CALL(sigaltstack, &own, &hosts);
    if (!(hosts.ss_flags & SS_DISABLE))
        PT_CALL(sigaltstack, &hosts, NULL);
    set_timer(thread, watch->tick_interval);
}
