#include "os/windows/windows.h"

/* A lock keeps readers from the bytes that it covers, so this one lies past all data. */
#define STRUCTURE_BYTE UINT64_C(0x7fffffff00000000)

/* Polls, since the system's own wait has no time limit, and the holder may be suspended. */
pt_status pt_os_lock(pt_os_file file, unsigned milliseconds) {
    enum { QUICK_ATTEMPTS = 50 };
    uint64_t start = GetTickCount64();
    for (unsigned attempt = 0;; attempt++) {
        if (LockFileEx(pt_handle_of(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0,
                       1, 0, &(OVERLAPPED){.Offset = STRUCTURE_BYTE}))
            return PT_OK;
        if (GetLastError() != ERROR_LOCK_VIOLATION)
            return ENOLCK;
        if (GetTickCount64() - start >= milliseconds)
            return ETIMEDOUT;
        Sleep(attempt >= QUICK_ATTEMPTS); /* 1 can mean 16 ms, and 0 only gives way */
    }
}

void pt_os_unlock(pt_os_file file) {
    UnlockFileEx(pt_handle_of(file), 0, 1, 0, &(OVERLAPPED){.Offset = STRUCTURE_BYTE});
}

pt_status pt_os_lock_for_process(pt_os_file file, unsigned milliseconds) {
    return pt_os_lock(file, milliseconds);
}

void pt_os_unlock_for_process(pt_os_file file) { pt_os_unlock(file); }
