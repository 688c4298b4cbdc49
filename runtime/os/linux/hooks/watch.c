/* Puts the hooks in place, and starts the watch if counters can be private. */
#include "os/linux/hooks/hooks.h"

#include "os/elf/binary.h"
#include "os/linux/system_call.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/*
 * libc knows, unless it is old or was passed over. The folder has a link for each thread, and two
 * more; but qemu has threads of its own there.
 */
static void count_threads(pt_watch *watch) {
    struct stat status = {.st_nlink = 3};
    bool is_known = (pt_os_has_one_thread() && !watch->may_have_cloned) ||
                    (PT_CALL(newfstatat, AT_FDCWD, "/proc/self/task", &status, 0) == 0 &&
                     (status.st_nlink == 3 || !pt_is_under_qemu()));
    watch->has_older_threads = is_known ? status.st_nlink != 3 : pt_has_started_threads();
    watch->is_only_thread = !watch->has_older_threads && (is_known || watch->is_static);
}

static const char *check_system(pt_watch *watch) {
    enum { HAS_GS_INSTRUCTIONS = 2 }; /* valgrind and emulators leave it out */
    if (!(pt_auxiliary_value(AT_HWCAP2) & HAS_GS_INSTRUCTIONS))
        return "the processor, kernel or emulator does not let programs set the GS register";
    pt_binary kernel_code = pt_binary_at(pt_auxiliary_value(AT_SYSINFO_EHDR));
    watch->read_clock =
        (__typeof__(watch->read_clock))pt_find_function(&kernel_code, "__vdso_clock_gettime");
    if (!watch->read_clock)
        return "the kernel offers no clock without a system call";
    if (pt_os_own_displacement())
        return "the GS register is in use";
    if (!watch->is_only_thread)
        return "threads were running before the runtime started, or /proc is missing";
    return NULL;
}

/* The link defines these in a program. */
extern const char __preinit_array_start[] PT_WEAK_HIDDEN, __preinit_array_end[] PT_WEAK_HIDDEN;

static pt_hook hook_for(pt_hook_list *hooks, const char *name) {
    PT_FOR_EACH_HOOK(hook, hooks) {
        if (strcmp(hook->name, name) == 0)
            return *hook;
    }
    return (pt_hook){0};
}

static bool is_imported(pt_hook_list *hooks, const char *name) {
    return hook_for(hooks, name).is_imported;
}

/* An allocator is called, and may add fork handlers, before its own binary's constructors. */
static bool has_own_allocator(const pt_watch *watch) {
    for (size_t i = 0; i < watch->binary_count; i++)
        if (pt_has_runtime(&pt_binaries_of(watch)[i]) &&
            pt_find_function(&pt_binaries_of(watch)[i], "malloc"))
            return true;
    /* A static musl allocates nothing that early. */
    return PT_IS_GLIBC && watch->is_static && !pt_has_static_libc_allocator(pt_binaries_of(watch));
}

static const char *hook_imports(pt_watch *watch, pt_hook_list *hooks) {
    const pt_hook *fork_handlers =
        pt_add_hook(hooks, PT_IS_GLIBC ? "__register_atfork" : "pthread_atfork", 0, NULL, 0);
    if (!pt_redirect_imports(pt_binaries_of(watch), watch->binary_count, hooks))
        return "a library's calls to libc cannot be watched";
    watch->has_early_fork_handlers = fork_handlers->is_imported;
    watch->may_have_cloned = is_imported(hooks, "clone") || is_imported(hooks, "__clone") ||
                             is_imported(hooks, "syscall");
    if (is_imported(hooks, "__clone"))
        pt_find_thread_library(watch);
    if (pt_find_function(pt_binaries_of(watch), "pthread_create"))
        return "the program defines pthread_create";
    if (!PT_IS_GLIBC)
        return NULL;
    if (!is_imported(hooks, "_dl_allocate_tls") || !is_imported(hooks, "_dl_allocate_tls_init"))
        return "this libc can start threads unseen";
    return NULL;
}

static const pt_binary *find_libc(const pt_watch *watch) {
    const pt_binary *libc = watch->is_static ? pt_binaries_of(watch) : NULL;
    for (size_t i = 1; i < watch->binary_count && !libc; i++)
        if (PT_IS_GLIBC ? pt_find_function(&pt_binaries_of(watch)[i], "gnu_get_libc_version")
                        : pt_binary_has(&pt_binaries_of(watch)[i], pt_auxiliary_value(AT_BASE)))
            libc = &pt_binaries_of(watch)[i];
    return libc;
}

/* libpthread has a second sigaction. libc comes last, so that the hook goes on to its own. */
static const char *hook_libc(pt_watch *watch, pt_hook_list *hooks) {
    const pt_binary *libc = find_libc(watch);
    const pt_binary *threads = pt_find_thread_library(watch);
    return libc && watch->is_only_thread && (!threads || pt_install_detours(threads, hooks)) &&
                   pt_install_detours(libc, hooks)
               ? NULL
               : "the calls to its libc cannot be watched";
}

/* All of musl's threads, its own too, come from a call of pthread_create. */
static const char *hook_musl_threads(pt_watch *watch, pt_hook_list *hooks) {
    hooks->count = 0;
    pt_list_thread_hooks(hooks);
    return hook_libc(watch, hooks);
}

static const char *check_link(const pt_host *host, const pt_watch *watch) {
#ifndef __x86_64__
    return "private counters need an x86-64 processor";
#endif
    if (!host->is_program)
        return "the program does not have this runtime";
    if (pt_has_sanitizer())
        return "the program has a sanitizer";
    if (!watch->is_static && !pt_auxiliary_value(AT_BASE))
        return "the program was started by naming the loader";
    return NULL;
}

static bool stays_loaded(const pt_host *host) {
    pt_binary own;
    return host->is_program || host->came_with_program ||
           (pt_os_find_own_binary(&own) && pt_loader_traits_of(&own) & PT_NEVER_UNLOADED);
}

static bool has_detours(const pt_watch *watch) { return watch->is_static || pt_has_sanitizer(); }

/* What the host set before there were hooks: this thread's mask, others', and those of handlers. */
static void open_older_masks(pt_host *host, pt_hook_list *hooks) {
    pt_open_thread_to_faults();
    if (pt_may_have_come_late(host) || hook_for(hooks, "sigaction").may_have_run)
        pt_open_older_actions(host);
    if ((uintptr_t)host->bus_action.sa_handler > (uintptr_t)SIG_IGN)
        pt_install_bus_handler(host);
    if (host->watch->has_older_threads && !pt_open_older_threads())
        pt_report_unguarded(PT_HAS_OLDER_THREAD);
}

/* Gives a reason why counters cannot be private. */
static const char *install_hooks(pt_host *host, pt_watch *watch, bool for_private_counters) {
    pt_hook_list hooks;
    host->watch = watch;
    pt_list_hooks(&hooks, for_private_counters);
    const char *reason = has_detours(watch) ? NULL : hook_imports(watch, &hooks);
    watch->may_have_cloned &= for_private_counters;
    count_threads(watch);
    if (has_detours(watch))
        reason = hook_libc(watch, &hooks);
    watch->needs_exports = !has_detours(watch) && (hooks.has_unbound_call || !host->events);
    if (hooks.are_in_place)
        open_older_masks(host, &hooks);
    else
        pt_report_unguarded(PT_LACKS_HOOKS);
    if (reason || !for_private_counters)
        return reason;
    reason = check_system(watch);
    return reason || PT_IS_GLIBC || has_detours(watch) ? reason : hook_musl_threads(watch, &hooks);
}

/* With threads, another may be on its way into dlclose. */
static void hook_exports_if_due(const pt_watch *watch) {
    if (watch->needs_exports ||
        (!watch->is_active && !has_detours(watch) && !pt_os_has_one_thread()))
        pt_hook_later_lookups();
}

/* Runs in the copy. */
static pt_host *start_resident(void) {
    pt_watch *watch = &pt_own_watch;
    if (pt_list_binaries(watch) || !pt_announce_resident(watch))
        return NULL;
    pt_host *host = pt_os_attach(NULL, NULL, false);
    install_hooks(host, watch, false);
    hook_exports_if_due(watch);
    return host;
}

static void hand_over_to_resident(pt_host *host, const pt_watch *watch) {
    const pt_binary *libc = find_libc(watch);
    pt_stop_catching_faults(host);
    host->resident = libc ? pt_make_resident(libc, start_resident) : NULL;
    pt_catch_faults(host);
    if (!host->resident)
        pt_report_unguarded("the runtime cannot keep its hooks once the library is unloaded");
}

const char *pt_os_watch(pt_host *host) {
    pt_watch *watch = &pt_own_watch;
    if (host->is_follower) /* one set of hooks serves all the libraries */
        return check_link(host, watch);
    if (pt_list_binaries(watch)) {
        pt_report_unguarded("memory ran out");
        return "memory ran out";
    }
    watch->is_static = !pt_find_header(pt_binaries_of(watch), PT_INTERP).size;
    const char *reason = check_link(host, watch);
    if (!host->is_program && (watch->is_static || !pt_binaries_of(watch)->is_program)) {
        pt_report_unguarded("the library has a libc of its own");
        return reason;
    }
    if (!stays_loaded(host)) {
        hand_over_to_resident(host, watch);
        return reason;
    }
    const char *hook_reason = install_hooks(host, watch, !reason);
    reason = reason ? reason : hook_reason;
    watch->has_early_fork_handlers =
        !reason && (watch->has_early_fork_handlers || has_own_allocator(watch) ||
                    (uintptr_t)__preinit_array_start != (uintptr_t)__preinit_array_end);
    if (!reason)
        pt_start_threads(watch);
    watch->is_active = !reason;
    hook_exports_if_due(watch);
    return reason;
}
