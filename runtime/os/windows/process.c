#include "core/hash.h"
#include "os/windows/windows.h"

#include <stdatomic.h>

typedef struct {
    uint64_t start, end, kernel, user; /* in units of 100 ns */
} process_times;

static process_times times_of(HANDLE process) {
    process_times times = {0};
    GetProcessTimes(process, &times.start, &times.end, &times.kernel, &times.user);
    return times;
}

uint64_t pt_os_process_number(void) { return GetCurrentProcessId(); }
uint64_t pt_os_start_time(void) { return times_of(GetCurrentProcess()).start; }

uint64_t pt_os_processor_time(void) {
    process_times times = times_of(GetCurrentProcess());
    return 100 * (times.kernel + times.user);
}

pt_status pt_os_host_name(char *name, size_t size) {
    WCHAR wide[256];
    PT_CHECK(pt_status_unless(GetComputerNameExW(ComputerNameDnsHostname, wide, &(DWORD){256})));
    return pt_narrow(wide, name, size);
}

/*
 * A machine or a container has a name and a system folder of its own.
 */
static uint64_t find_scope(void) {
    WCHAR wide[260];
    char folder[3 * 260];
    pt_file_info info;
    DWORD size = GetSystemDirectoryW(wide, 260);
    if (!size || size >= 260 || pt_narrow(wide, folder, sizeof folder) ||
        pt_os_describe_path(folder, &info) ||
        !GetComputerNameExW(ComputerNameNetBIOS, wide, (size = 260, &size)))
        return 0;
    return pt_hash_bytes(pt_hash_word(info.id.device, info.id.inode), wide, size * sizeof *wide);
}

/* Numbers are soon used again, so `layout` holds the start time. All modules get the same id. */
void pt_os_identify_process(pt_process_id *id) {
    *id = (pt_process_id){find_scope(), pt_os_process_number(), pt_os_start_time(), 0};
    id->program = pt_hash_bytes(0, id, sizeof *id);
}

pt_process_fate pt_os_fate_of(const pt_process_id *other, const pt_process_id *self) {
    if (other->program == self->program)
        return PT_PROCESS_RUNS;
    if (!self->scope || other->scope != self->scope || !other->layout)
        return PT_PROCESS_OUT_OF_SIGHT;
    HANDLE process =
        OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | SYNCHRONIZE, false, (DWORD)other->number);
    if (!process)
        return GetLastError() == ERROR_INVALID_PARAMETER ? PT_PROCESS_ENDED
                                                         : PT_PROCESS_OUT_OF_SIGHT;
    uint64_t start = times_of(process).start;
    bool ended =
        (start && start != other->layout) || WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
    CloseHandle(process);
    return ended ? PT_PROCESS_ENDED : PT_PROCESS_RUNS;
}

/* There is no fork and no exec, and no program runs with more rights than its caller has. */
void pt_os_identify_child(pt_process_id *id_of_parent) { pt_os_identify_process(id_of_parent); }
bool pt_os_is_privileged(void) { return false; }

bool pt_os_has_one_thread(void) { return pt_is_in_loader; }

/* A value lasts until three more have been found, and no caller needs more than two at once. */
const char *pt_os_variable(const char *name) {
    static char values[4][PT_PATH_SIZE + 1];
    static atomic_uint found;
    pt_wide wide_name, wide;
    DWORD length = pt_widen(name, &wide_name)
                       ? 0
                       : GetEnvironmentVariableW(wide_name.text, wide.text, PT_PATH_SIZE);
    if (!length)
        return NULL;
    char *value = values[found++ % 4];
    if (length >= PT_PATH_SIZE || pt_narrow(wide.text, value, PT_PATH_SIZE))
        memset(value, '?', PT_PATH_SIZE); /* which is too long for a name, as the real one is */
    return value;
}

void pt_os_add_variable(const char *name, const char *value) {
    pt_wide wide_name, wide;
    if (!pt_widen(name, &wide_name) && !pt_widen(value, &wide) &&
        !GetEnvironmentVariableW(wide_name.text, NULL, 0))
        SetEnvironmentVariableW(wide_name.text, wide.text);
}
