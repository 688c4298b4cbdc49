/*
 * Descriptor 2 need not be standard error. A server puts its client's socket there, and a daemon
 * that has closed it gets it back for a data file. A message must not end up in either.
 */
#include "os/unix/host_state.h"

#include <sys/stat.h>
#include <unistd.h>

static pt_file_id file_on(pt_os_file stream) {
    pt_file_info info;
    pt_os_describe_file(stream, &info);
    return info.id;
}

void pt_os_note_standard_error(pt_host *host) { host->first_error_stream = file_on(STDERR_FILENO); }

static bool is_for_messages(const pt_host *host) {
    struct stat status = {0};
    if (pt_call_fstat(STDERR_FILENO, &status) != 0)
        return false;
    pt_file_id now = {(uint64_t)status.st_dev, status.st_ino};
    bool is_unchanged = pt_is_same_file(now, host->first_error_stream);
    /* The socket of a log only carries output, whereas inetd's is standard input too. */
    if (S_ISSOCK(status.st_mode))
        return is_unchanged && !pt_is_same_file(now, file_on(STDIN_FILENO));
    return is_unchanged || pt_is_same_file(now, file_on(STDOUT_FILENO)) ||
           (S_ISREG(status.st_mode) && pt_os_only_appends(STDERR_FILENO));
}

void pt_judge_standard_error(pt_host *host) { host->lacks_standard_error = !is_for_messages(host); }

/* A sandbox may forbid looking, so there the last look before it decides. */
bool pt_os_has_standard_error(pt_host *host) {
    bool is_sandboxed_child =
        host->has_sandboxed_child && pt_os_process_number() != host->process_number;
    if (!is_sandboxed_child && !pt_os_is_sandboxed(host))
        pt_judge_standard_error(host);
    return !host->lacks_standard_error;
}
