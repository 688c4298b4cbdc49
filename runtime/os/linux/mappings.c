/* Asks /proc whether any process has a file mapped. */
#include "os/linux/system_call.h"

#include <fcntl.h>
#include <string.h>

/* A line of the list ends with the path. False if the list lacks it, or is gone, or is too old. */
static bool may_list(const char *process, const char *name, uint64_t since) {
    char text[1024] = "/proc/";
    char *end = text + strlen(text) + strlen(process);
    memcpy(text + strlen(text), process, strlen(process) + 1);
    memcpy(end, "/stat", sizeof "/stat");
    uint64_t start_time = since ? pt_start_time_in(text) : 0;
    if (start_time && start_time < since)
        return false;
    memcpy(end, "/maps", sizeof "/maps");
    long list = PT_CALL(openat, AT_FDCWD, text, O_RDONLY | O_CLOEXEC);
    if (list < 0)
        return list != -ENOENT && list != -ESRCH;
    const char *unmatched = NULL;
    bool is_found = false;
    long length = 0;
    while (!is_found && (length = PT_CALL(read, list, text, sizeof text)) > 0)
        for (long i = 0; i < length && !is_found; i++) {
            is_found = unmatched && !*unmatched && text[i] == '\n';
            bool goes_on = unmatched && *unmatched && *unmatched == text[i];
            unmatched = text[i] == '/' ? name : goes_on ? unmatched + 1 : NULL;
        }
    PT_CALL(close, list);
    return is_found || (length < 0 && length != -ESRCH);
}

static bool is_own_namespace(int processes) {
    char digits[24] = "";
    PT_CALL(readlinkat, processes, "self", digits, sizeof digits - 1);
    return pt_leading_number(digits) == pt_os_process_number();
}

bool pt_os_may_be_mapped(const pt_process_id *holder, const char *name, uint64_t since) {
    (void)holder;
    enum { SIZE_AT = 16, NAME_AT = 19 }; /* in an entry of a folder */
    pt_os_file processes;
    if (pt_os_open("/proc", PT_OPEN_READ, &processes))
        return true;
    bool may_be = !is_own_namespace(processes);
    _Alignas(8) char entries[512] = "";
    for (long length = 1; !may_be && length > 0;) {
        length = PT_CALL(getdents64, processes, entries, sizeof entries);
        may_be = length < 0;
        for (const char *entry = entries; !may_be && entry < entries + length;
             entry += *(const pt_any_u16 *)(entry + SIZE_AT))
            may_be = entry[NAME_AT] >= '1' && entry[NAME_AT] <= '9' &&
                     may_list(entry + NAME_AT, name, since);
    }
    pt_os_close(processes);
    return may_be;
}
