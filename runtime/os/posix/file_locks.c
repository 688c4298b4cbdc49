/*
 * POSIX's own locks belong to the process. They would not keep two libraries with a runtime each
 * apart, and end when any descriptor of the file is closed. flock's belong to the open file.
 */
#include "os/unix/calls.h"

#include <sys/file.h>

/* On macOS and the BSDs the two kinds exclude each other, so flock keeps readers out as well. */
#ifdef __linux__
enum { READERS_SEE_FLOCK = false };
#else
enum { READERS_SEE_FLOCK = true };
#endif

void pt_os_unlock(pt_os_file file) {
    if (!READERS_SEE_FLOCK)
        pt_os_unlock_for_process(file);
    PT_CALL(flock, file, LOCK_UN);
}

static pt_status try_lock(pt_os_file file) {
    PT_CHECK(pt_status_of(PT_CALL(flock, file, LOCK_EX | LOCK_NB)));
    pt_status status =
        READERS_SEE_FLOCK ? PT_OK : pt_lock_byte(file, F_SETLK, F_WRLCK, PT_STRUCTURE_BYTE);
    if (status)
        PT_CALL(flock, file, LOCK_UN);
    return status;
}

pt_status pt_os_lock(pt_os_file file, unsigned milliseconds) {
    return pt_wait_for_lock(file, try_lock, milliseconds);
}
