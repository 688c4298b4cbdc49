/* Starts and ends the watch. */
#include "os/linux/x86_64/watch.h"

#include "os/linux/binary.h"
#include "os/linux/system_call.h"

#include <fcntl.h>
#include <sys/stat.h>

/* The sanitizers that have this stand in for libc's functions, and must see the calls as made. */
extern const char __sanitizer_get_allocated_size[] __attribute__((weak));

static int note_binary(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    pt_watch *watch = context;
    pt_binary binary = pt_binary_of(info);
    if (!binary.is_program && pt_find_function(&binary, "gconv_init"))
        return 0; /* iconv's own, which libc unloads unseen */
    if (pt_binary_has(&binary, pt_auxiliary_value(AT_SYSINFO_EHDR)))
        watch->read_clock =
            (__typeof__(watch->read_clock))pt_find_function(&binary, "__vdso_clock_gettime");
    if (watch->binaries.size >= (watch->binary_count + 1) * sizeof(pt_binary))
        pt_binaries_of(watch)[watch->binary_count] = binary;
    watch->binary_count++;
    return 0;
}

static pt_status list_binaries(pt_watch *watch) {
    static pt_binary few[16];
    watch->binaries = (pt_range){(uint8_t *)few, sizeof few};
    for (;;) {
        watch->binary_count = 0;
        dl_iterate_phdr(note_binary, watch);
        if (watch->binary_count * sizeof(pt_binary) <= watch->binaries.size)
            return PT_OK;
        PT_CHECK(pt_os_allocate(&watch->binaries, watch->binary_count * sizeof(pt_binary)));
    }
}

/* libc knows, unless it was passed over. The folder has a link for each thread, and two more. */
static bool is_only_thread(const pt_watch *watch) {
    if (pt_os_has_one_thread() && !watch->may_have_cloned)
        return true;
    struct stat status = {0};
    PT_CALL(newfstatat, AT_FDCWD, "/proc/self/task", &status, 0);
    return status.st_nlink == 3;
}

static const char *check_system(const pt_watch *watch) {
    enum { HAS_GS_INSTRUCTIONS = 2 }; /* valgrind and emulators leave it out */
    if (!(pt_auxiliary_value(AT_HWCAP2) & HAS_GS_INSTRUCTIONS))
        return "the processor, kernel or emulator does not let programs set the GS register";
    if (!watch->read_clock)
        return "the kernel offers no clock without a system call";
    if (pt_os_own_displacement())
        return "the GS register is in use";
    if (!is_only_thread(watch))
        return "threads were running before the runtime started, or /proc is missing";
    return NULL;
}

const char *pt_os_watch(pt_host *host) {
    pt_watch *watch = &pt_own_watch;
    if (__sanitizer_get_allocated_size)
        return "the program has a sanitizer";
    if (!pt_auxiliary_value(AT_BASE))
        return "the program is linked statically, or was started by naming the loader";
    if (list_binaries(watch))
        return "memory ran out";
    /* The hooks also keep track of sandboxes and of SIGBUS, so they go in whatever follows. */
    host->watch = watch;
    const char *reason = pt_install_hooks();
    reason = reason ? reason : check_system(watch);
    if (!reason)
        pt_start_threads(watch);
    watch->is_active = !reason;
    return reason;
}

/* Such a handler runs in the child before ours, while the child still has its parent's counters. */
const char *pt_fork_hazard(const pt_host *host) {
    return host->watch && host->watch->has_early_fork_handlers
               ? "the program forks, and a library may have a fork handler that runs first"
               : NULL;
}

const pt_binary *pt_os_watched_binary(const pt_host *host, size_t index) {
    return index < host->watch->binary_count ? &pt_binaries_of(host->watch)[index] : NULL;
}
