/* The kernel's list of processes, on macOS and FreeBSD. */
#include "os/posix/bsd.h"
#include "os/posix/identity.h"

#include <string.h>
#include <sys/proc.h>

#ifdef __APPLE__
#define EVERY_PROCESS KERN_PROC_ALL
#define FIELD(freebsd, macos) kp_proc.macos
#else
#include <sys/user.h>
#define EVERY_PROCESS KERN_PROC_PROC /* without an entry for each thread */
#define FIELD(freebsd, macos) freebsd
#endif

static uint64_t name_in(const struct kinfo_proc *process) {
    const char *name = process->FIELD(ki_comm, p_comm);
    return pt_hash_of_name(name, strnlen(name, sizeof process->FIELD(ki_comm, p_comm) - 1));
}

/* Zeroed on failure. */
static struct kinfo_proc describe_process(uint64_t number) {
    int question[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, (int)number};
    struct kinfo_proc process = {0};
    PT_CALL(sysctl, question, 4, &process, &(size_t){sizeof process}, NULL, 0);
    return process;
}

uint64_t pt_os_start_time(void) {
    struct timeval time = describe_process(pt_os_process_number()).FIELD(ki_start, p_starttime);
    return (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_usec;
}

uint64_t pt_name_of_process(uint64_t number) {
    struct kinfo_proc process = describe_process(number);
    return name_in(&process);
}

bool pt_may_have_fork_named(uint64_t name) {
    int question[] = {CTL_KERN, KERN_PROC, EVERY_PROCESS};
    size_t size = 0;
    pt_range list;
    if (PT_CALL(sysctl, question, 3, NULL, &size, NULL, 0) || pt_os_allocate(&list, 2 * size))
        return true;
    size = list.size;
    bool may_have = PT_CALL(sysctl, question, 3, list.begin, &size, NULL, 0) || !size;
    const struct kinfo_proc *process = (const struct kinfo_proc *)list.begin;
    for (size_t left = size / sizeof *process; left && !may_have; left--, process++)
        may_have = !(process->FIELD(ki_flag, p_flag) & P_EXEC) &&
                   process->FIELD(ki_stat, p_stat) != SZOMB && name_in(process) == name;
    pt_os_release(&list);
    return may_have;
}
