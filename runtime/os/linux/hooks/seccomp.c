/*
 * A seccomp filter can kill the process for any system call of ours. So the runtime reads each
 * filter before it is installed, and from then on makes only the calls that are sure to pass.
 */
#include "os/linux/hooks/hooks.h"

#include "os/linux/hooks/filter.h"

#include <unistd.h>

static bool allows(const pt_filter *filter, long number, int64_t first_argument) {
    return filter && filter->steps &&
           pt_filter_allows(filter->steps, filter->count,
                            (pt_filtered_call){(uint32_t)number, first_argument});
}

static bool is_harmless(const pt_filter *filter) {
    static const short numbers[] = {PT_OWN_SYSTEM_CALLS};
    for (size_t i = 0; i < sizeof numbers / sizeof numbers[0]; i++)
        if (!allows(filter, numbers[i], PT_UNKNOWN))
            return false;
    return true;
}

static void judge_filter(pt_host *host, const void *filter) {
    /* A host that makes system calls of its own could add another filter unseen. */
    const pt_binary *culprit;
    bool sees_all = host->is_sandboxed ? host->may_report
                                       : host->watch && host->watch->is_active &&
                                             !pt_search_code(host->watch, &culprit);
    if (sees_all && !host->is_sandboxed && is_harmless(filter)) {
        host->knows_filters = true;
        return;
    }
    if (!host->is_sandboxed) {
        host->events->before_sandbox(host->process);
        pt_judge_standard_error(host);
    }
    host->events->hazard(host->process, NULL, "the program has a seccomp filter");
    host->may_report = sees_all && allows(filter, SYS_newfstatat, PT_UNKNOWN) &&
                       allows(filter, SYS_write, STDERR_FILENO);
    host->is_sandboxed = true;
}

void pt_before_seccomp(const void *filter) {
    pt_host *host = &pt_own_host;
    if (host->is_sandboxed && !host->may_report)
        return;
    if (pt_os_process_number() != host->process_number) {
        if (!host->is_sandboxed && !host->has_sandboxed_child)
            pt_judge_standard_error(host);
        host->has_sandboxed_child = true;
        return;
    }
    pt_call_each_locked(judge_filter, filter);
    if (!host->events)
        host->is_sandboxed = true;
}
