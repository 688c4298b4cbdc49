/* The hooks on functions that start threads and processes, or that could otherwise be a hazard. */
#include "os/linux/hooks/hooks.h"

#include "os/linux/hooks/filter.h"

#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

/* ---- Functions that are only looked at. The hook then jumps to them, and leaves no frame. ---- */

enum {
    /* Otherwise a function's kind is the number of the system call that it makes. */
    ANY_SYSTEM_CALL = -1,
    LIBC_CLONE = -2,
    THREAD_SETUP = -3,
    DLOPEN = -4,
    DLCLOSE = -5,
    OTHER_LOADER = -6,
    LOOKUP = -7,
    /* Private counters are safe without the rest. */
    SET_CONTEXT = -8,
    SWAP_CONTEXT = -9,
    CHROOT = -10,
    COMMON = -11,
    TAKES_MASK = -17, /* plus the argument's position */
};

static const struct {
    char name[28];
    int kind;
} observed[] = {
    /* These matter whatever the counters' mode. */
    {"syscall", ANY_SYSTEM_CALL},
    {"prctl", SYS_prctl},
    {"dlopen", DLOPEN},
    {"dlclose", DLCLOSE},
    {"dlsym", LOOKUP},
    {"dlvsym", LOOKUP},
    {"setcontext", SET_CONTEXT},
    {"swapcontext", SWAP_CONTEXT},
    {"chroot", CHROOT},
    {"sigsuspend", TAKES_MASK},
    {"pthread_attr_setsigmask_np", TAKES_MASK + 1},
    {"ppoll", TAKES_MASK + 3},
    {"__ppoll_chk", TAKES_MASK + 3},
    {"epoll_pwait", TAKES_MASK + 4},
    {"epoll_pwait2", TAKES_MASK + 4},
    {"pselect", TAKES_MASK + 5},
#ifdef __i386__ /* glibc's and musl's names for the functions with 64-bit times */
    {"__ppoll64", TAKES_MASK + 3},
    {"__ppoll64_chk", TAKES_MASK + 3},
    {"__ppoll_time64", TAKES_MASK + 3},
    {"__epoll_pwait2_time64", TAKES_MASK + 4},
    {"__pselect64", TAKES_MASK + 5},
    {"__pselect_time64", TAKES_MASK + 5},
#endif
    /* So do these, but a sanitizer's detours could not tell libc's own calls from the host's. */
    {"clone", LIBC_CLONE},
    {"__clone", LIBC_CLONE},
    {"__clone3", SYS_clone3},
    {"_Fork", SYS_fork},
    /* glibc calls one of these two in the loader for every thread, also for its own helpers. */
    {"_dl_allocate_tls", THREAD_SETUP},
    {"_dl_allocate_tls_init", THREAD_SETUP},
    {"arch_prctl", SYS_arch_prctl},
    {"modify_ldt", SYS_modify_ldt},
    {"mmap", SYS_mmap},
    {"mmap64", SYS_mmap},
    {"mprotect", SYS_mprotect},
    {"pkey_mprotect", SYS_mprotect},
    {"dlmopen", OTHER_LOADER},
    {"_dl_open", OTHER_LOADER},
    /* These are only chances for a tick. */
    {"malloc", COMMON},
    {"calloc", COMMON},
    {"realloc", COMMON},
    {"read", COMMON},
    {"write", COMMON},
    {"fread", COMMON},
    {"fwrite", COMMON},
    {"fgets", COMMON},
};
static bool is_optional(int kind) { return kind <= SET_CONTEXT && kind >= TAKES_MASK; }

enum { OBSERVED_COUNT = sizeof observed / sizeof observed[0] };
_Static_assert(OBSERVED_COUNT == PT_ENTRY_COUNT, "each has an entry");
__attribute__((used)) static uintptr_t pt_observed_targets[OBSERVED_COUNT];

static void report_hazard(const char *reason) { pt_report_hazard(NULL, reason); }

static void before_clone(unsigned long flags) {
    if (flags & CLONE_VM && flags & CLONE_VFORK) /* the child runs in its parent's place */
        return;
    if (flags & CLONE_THREAD && pt_own_watch.is_static && pt_announced_thread(&pt_own_watch))
        return;
    report_hazard("the program starts a thread or process past libc's own calls");
    if (!(flags & CLONE_THREAD))
        pt_report_bare_fork();
}

static void pass_chroot(pt_host *host, const void *unused) {
    (void)unused;
    host->events->before_chroot(host->process);
}

static void before_new_root(void) {
    if (!pt_own_host.is_sandboxed && pt_os_process_number() == pt_own_host.process_number)
        pt_call_each_locked(pass_chroot, NULL);
}

/* Without a filter, the call only asks what the kernel can do. */
static void before_filter(unsigned long filter) {
    if (filter)
        pt_before_seccomp((const void *)filter);
}

static void before_prctl(const unsigned long *arguments) {
    enum { DISPATCH_SYSTEM_CALLS = 59, DENY_WRITABLE_CODE = 65 };
    int option = (int)arguments[0];
    if (option == PR_SET_SECCOMP && (int)arguments[1] == PT_STRICT_MODE)
        pt_before_seccomp(NULL);
    else if (option == PR_SET_SECCOMP)
        before_filter(arguments[2]);
    else if (option == DISPATCH_SYSTEM_CALLS || option == DENY_WRITABLE_CODE)
        report_hazard("the program restricts itself");
}

static void before_system_call(long number, const unsigned long *arguments) {
    enum { FIRST_GS_OR_FS_CODE = 0x1001, LAST_GS_OR_FS_CODE = 0x1004 };
    int first = (int)arguments[0];
    if (number == SYS_clone)
        before_clone(arguments[0]);
    else if (number == SYS_clone3 && arguments[0] && arguments[1])
        before_clone(*(const unsigned long *)arguments[0]);
    else if (number == SYS_fork)
        before_clone(0);
    else if (number == SYS_chroot || number == SYS_pivot_root)
        before_new_root();
    else if (number == SYS_prctl)
        before_prctl(arguments);
    else if (number == SYS_seccomp && first == PT_SET_STRICT_MODE && !(int)arguments[1])
        pt_before_seccomp(NULL);
    else if (number == SYS_seccomp && first == PT_SET_FILTER)
        before_filter(arguments[2]);
    else if (number == SYS_modify_ldt ||
             (number == SYS_arch_prctl && first >= FIRST_GS_OR_FS_CODE &&
              first <= LAST_GS_OR_FS_CODE))
        report_hazard("the program uses the GS register");
    else if ((number == SYS_mmap || number == SYS_mprotect) && arguments[2] & PROT_EXEC)
        report_hazard("the program makes or changes code as it runs");
}

static atomic_bool exports_are_redirected;

static void redirect_exports(pt_host *host, const void *unused) {
    (void)unused;
    if (exports_are_redirected)
        return;
    pt_hook_list hooks;
    pt_list_hooks(&hooks, host->watch->is_active);
    if ((pt_os_is_sandboxed(host) ||
         !pt_redirect_exports(pt_binaries_of(host->watch), host->watch->binary_count, &hooks)) &&
        host->events)
        host->events->hazard(host->process, NULL, "new libraries' calls to libc cannot be watched");
    exports_are_redirected = true;
}

void pt_hook_later_lookups(void) {
    if (!exports_are_redirected && !pt_is_early_child())
        pt_call_locked(&pt_own_host, redirect_exports, NULL);
}

/* dlsym can find a later definition than the one that leads to the hook. */
static void before_lookup(const char *name) {
    pt_hook_later_lookups();
    for (size_t i = 0; name && i < OBSERVED_COUNT; i++)
        if (!is_optional(observed[i].kind) && strcmp(name, observed[i].name) == 0)
            report_hazard("the program looks up a function that the runtime must watch");
}

static void before_thread_setup(void) {
    pt_thread *thread = pt_announced_thread(&pt_own_watch);
    if (thread)
        thread->creator = 0;
    else
        report_hazard("libc starts a thread that the program's pthread_create did not ask for");
}

static void open_argument(unsigned long *argument) {
    *argument = (uintptr_t)pt_opened_for_wait((const void *)*argument);
}

static void before_system_wait(long number, unsigned long *arguments) {
    enum { EPOLL_PWAIT2 = 441 };
    if (number == SYS_rt_sigsuspend)
        open_argument(&arguments[0]);
    else if (number == SYS_ppoll)
        open_argument(&arguments[3]);
    else if (number == SYS_epoll_pwait || number == EPOLL_PWAIT2)
        open_argument(&arguments[4]);
}

/* Returns the function to go on to. */
__attribute__((used)) static uintptr_t pt_observe_call(unsigned index, unsigned long *arguments,
                                                       uintptr_t caller) {
    switch (observed[index].kind) {
    case ANY_SYSTEM_CALL:
        before_system_call((int)arguments[0], arguments + 1);
        before_system_wait((int)arguments[0], arguments + 1);
        return pt_guard_system_call(pt_observed_targets[index], arguments);
    case LIBC_CLONE:
        /* libpthread's call has been preceded by one for THREAD_SETUP. */
        if (!pt_is_in_thread_library(caller))
            before_clone((unsigned)arguments[2]);
        break;
    case THREAD_SETUP:
        before_thread_setup();
        break;
    case SYS_fork:
        if (!pt_own_watch.is_static || !pt_is_in_static_fork(caller))
            before_clone(0);
        break;
    case DLOPEN:
        pt_hook_later_lookups();
        return pt_before_dlopen(pt_observed_targets[index], (const char *)arguments[0],
                                (int)arguments[1], caller);
    case DLCLOSE:
        pt_hook_later_lookups();
        pt_before_dlclose((const void *)arguments[0]);
        break;
    case OTHER_LOADER:
        report_hazard("the program loads libraries past dlopen, or is static and loads any");
        break;
    case SET_CONTEXT:
    case SWAP_CONTEXT:
        /* A copy would need a frame on a stack that may never be returned to. */
        pt_open_saved_mask(
            &((ucontext_t *)arguments[observed[index].kind == SWAP_CONTEXT])->uc_sigmask);
        break;
    case CHROOT:
        before_new_root();
        break;
    case LOOKUP:
        before_lookup((const char *)arguments[1]);
        break;
    case COMMON:
        pt_tick_if_due();
        break;
    case TAKES_MASK ... TAKES_MASK + 5:
        open_argument(&arguments[observed[index].kind - TAKES_MASK]);
        break;
    default:
        before_system_call(observed[index].kind, arguments);
    }
    return pt_observed_targets[index];
}

/* ---- Functions that are wrapped ---- */

enum { PTHREAD_CREATE, THRD_CREATE, WRAPPED_COUNT };
static uintptr_t wrapped_targets[WRAPPED_COUNT];

static int hook_pthread_create(void *handle, const void *attributes, void *(*routine)(void *),
                               void *argument) {
    return pt_create_thread((pt_thread_creator *)wrapped_targets[PTHREAD_CREATE], handle,
                            attributes, routine, argument);
}

/* A C11 thread returns an int, in the register that a pointer would be in. Success is 0. */
static int create_c11_thread(void *handle, const void *attributes, void *(*routine)(void *),
                             void *argument) {
    (void)attributes;
    return ((int (*)(void *, void *(*)(void *), void *))wrapped_targets[THRD_CREATE])(
        handle, routine, argument);
}

static int hook_thrd_create(void *handle, void *(*routine)(void *), void *argument) {
    return pt_create_thread(create_c11_thread, handle, NULL, routine, argument);
}

void pt_list_thread_hooks(pt_hook_list *list) {
    pt_add_hook(list, "pthread_create", (uintptr_t)hook_pthread_create,
                &wrapped_targets[PTHREAD_CREATE], 0);
    pt_add_hook(list, "thrd_create", (uintptr_t)hook_thrd_create, &wrapped_targets[THRD_CREATE], 0);
}

void pt_list_hooks(pt_hook_list *list, bool for_private_counters) {
    list->count = 0;
    list->are_in_place = list->has_unbound_call = false;
    for (size_t i = 0; i < OBSERVED_COUNT; i++) {
        int kind = observed[i].kind;
        if (!for_private_counters && kind == (pt_has_sanitizer() ? LIBC_CLONE : THREAD_SETUP))
            break;
        pt_add_hook(list, observed[i].name, (uintptr_t)pt_hook_entries + i * PT_ENTRY_SIZE,
                    &pt_observed_targets[i],
                    (is_optional(kind) ? PT_HOOK_OPTIONAL : 0) |
                        (kind == COMMON ? PT_HOOK_KEEPS_ADDRESS : 0));
    }
    if (for_private_counters && (PT_IS_GLIBC || pt_own_watch.is_static))
        pt_list_thread_hooks(list);
    pt_list_signal_hooks(list);
    pt_list_exec_hooks(list);
}
