#include "os/unix/calls.h"

#include <fcntl.h>
#include <time.h>

pt_status pt_lock_byte(pt_os_file file, int request, short type, size_t offset) {
    struct flock range = {.l_type = type, .l_start = (off_t)offset, .l_len = 1};
    return pt_status_of(PT_CALL(fcntl, file, request, &range));
}

/* Polls, since the kernel's own wait has no time limit, and the holder may be stopped. */
pt_status pt_wait_for_lock(pt_os_file file, pt_lock_attempt *attempt, unsigned milliseconds) {
    enum { FIRST_PAUSE = 20, LONGEST_PAUSE = 2000 }; /* microseconds */
    long pause = FIRST_PAUSE;
    for (long waited = 0;; waited += pause) {
        pt_status status = attempt(file);
        if (status != EAGAIN && status != EACCES && status != EINTR)
            return status ? ENOLCK : PT_OK;
        if (waited >= 1000 * (long)milliseconds)
            return ETIMEDOUT;
        pause = pause < LONGEST_PAUSE ? pause + pause / 2 : pause;
        PT_CALL_TIME time = {.tv_nsec = 1000 * pause};
        PT_CALL(nanosleep, &time, NULL);
    }
}

static pt_status try_lock_for_process(pt_os_file file) {
    return pt_lock_byte(file, F_SETLK, F_WRLCK, PT_STRUCTURE_BYTE);
}

pt_status pt_os_lock_for_process(pt_os_file file, unsigned milliseconds) {
    return pt_wait_for_lock(file, try_lock_for_process, milliseconds);
}

void pt_os_unlock_for_process(pt_os_file file) {
    pt_lock_byte(file, F_SETLK, F_UNLCK, PT_STRUCTURE_BYTE);
}
