/* Puts the hooks in place, and starts the watch if counters can be private. */
#include "os/linux/hooks/hooks.h"

#include "os/elf/binary.h"
#include "os/linux/system_call.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

/* libc knows, unless it was passed over. The folder has a link for each thread, and two more. */
static bool is_only_thread(const pt_watch *watch) {
    if (pt_os_has_one_thread() && !watch->may_have_cloned)
        return true;
    struct stat status = {0};
    PT_CALL(newfstatat, AT_FDCWD, "/proc/self/task", &status, 0);
    return status.st_nlink == 3;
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
    if (!is_only_thread(watch))
        return "threads were running before the runtime started, or /proc is missing";
    return NULL;
}

/* The link defines these in a program. */
extern const char __preinit_array_start[] PT_WEAK_HIDDEN, __preinit_array_end[] PT_WEAK_HIDDEN;

static bool is_imported(pt_hook_list *hooks, const char *name) {
    PT_FOR_EACH_HOOK(hook, hooks) {
        if (hook->is_imported && strcmp(hook->name, name) == 0)
            return true;
    }
    return false;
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
    if (!pt_redirect_imports(watch, hooks))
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

static const char *hook_libc(pt_watch *watch, pt_hook_list *hooks) {
    const pt_binary *libc = watch->is_static ? pt_binaries_of(watch) : NULL;
    for (size_t i = 1; i < watch->binary_count && !libc; i++)
        if (PT_IS_GLIBC ? pt_find_function(&pt_binaries_of(watch)[i], "gnu_get_libc_version")
                        : pt_binary_has(&pt_binaries_of(watch)[i], pt_auxiliary_value(AT_BASE)))
            libc = &pt_binaries_of(watch)[i];
    return libc && is_only_thread(watch) && pt_install_detours(libc, hooks)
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
    return host->came_with_program ||
           (pt_os_find_own_binary(&own) && pt_loader_traits_of(&own) & PT_NEVER_UNLOADED);
}

const char *pt_os_watch(pt_host *host) {
    pt_watch *watch = &pt_own_watch;
    /* Hooks are for good, and one set serves all the libraries. */
    if (!host->is_program && (host->is_follower || !stays_loaded(host)))
        return check_link(host, watch);
    if (pt_list_binaries(watch))
        return "memory ran out";
    watch->is_static = !pt_find_header(pt_binaries_of(watch), PT_INTERP).size;
    host->watch = watch;
    const char *reason = check_link(host, watch);
    pt_hook_list hooks;
    pt_list_hooks(&hooks, !reason);
    bool has_detours = watch->is_static || pt_has_sanitizer();
    const char *hook_reason = has_detours ? hook_libc(watch, &hooks) : hook_imports(watch, &hooks);
    pt_open_thread_to_faults();
    reason = reason ? reason : hook_reason ? hook_reason : check_system(watch);
    if (!reason && !PT_IS_GLIBC && !has_detours)
        reason = hook_musl_threads(watch, &hooks);
    watch->has_early_fork_handlers =
        !reason && (watch->has_early_fork_handlers || has_own_allocator(watch) ||
                    (uintptr_t)__preinit_array_start != (uintptr_t)__preinit_array_end);
    if (!reason)
        pt_start_threads(watch);
    watch->is_active = !reason;
    if (reason && !has_detours &&
        !pt_os_has_one_thread()) /* another may be on its way into dlclose */
        pt_hook_later_lookups();
    return reason;
}
