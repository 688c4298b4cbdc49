#include "os/linux/system_call.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/statfs.h>
#include <time.h>

/* The tools take this byte too, shared, while they read a profile. */
enum { STRUCTURE_BYTE = 0 };

static pt_status set_lock(pt_os_file file, int command, short type, size_t offset) {
    struct flock range = {.l_type = type, .l_start = (off_t)offset, .l_len = 1};
    return pt_status_of(PT_CALL(fcntl, file, command, &range));
}

/* Polls, since the kernel's own wait has no time limit, and the holder may be stopped. */
static pt_status lock(pt_os_file file, int command, unsigned milliseconds) {
    enum { FIRST_PAUSE = 20, LONGEST_PAUSE = 2000 }; /* microseconds */
    long pause = FIRST_PAUSE;
    for (long waited = 0;; waited += pause) {
        pt_status status = set_lock(file, command, F_WRLCK, STRUCTURE_BYTE);
        if (status != EAGAIN && status != EACCES && status != EINTR)
            return status ? ENOLCK : PT_OK;
        if (waited >= 1000L * milliseconds)
            return ETIMEDOUT;
        pause = pause < LONGEST_PAUSE ? pause + pause / 2 : pause;
        struct timespec time = {.tv_nsec = 1000 * pause};
        PT_CALL(nanosleep, &time);
    }
}

pt_status pt_os_lock(pt_os_file file, unsigned milliseconds) {
    return lock(file, F_OFD_SETLK, milliseconds);
}

void pt_os_unlock(pt_os_file file) { set_lock(file, F_OFD_SETLK, F_UNLCK, STRUCTURE_BYTE); }

pt_status pt_os_lock_for_process(pt_os_file file, unsigned milliseconds) {
    return lock(file, F_SETLK, milliseconds);
}

void pt_os_unlock_for_process(pt_os_file file) { set_lock(file, F_SETLK, F_UNLCK, STRUCTURE_BYTE); }

bool pt_os_set_mark(pt_os_file file, size_t offset) {
    PT_ASSERT(offset != STRUCTURE_BYTE);
    return set_lock(file, F_OFD_SETLK, F_RDLCK, offset) == PT_OK;
}

bool pt_os_has_mark(pt_os_file file, size_t offset, size_t size) {
    struct flock range = {.l_type = F_WRLCK, .l_start = (off_t)offset, .l_len = (off_t)size};
    pt_status status = pt_status_of(PT_CALL(fcntl, file, F_OFD_GETLK, &range));
    bool has_no_locks = status == ENOLCK || status == ENOSYS || status == EINVAL;
    return !has_no_locks && range.l_type != F_UNLCK;
}

/*
 * The lock belongs to the open file. On these a mapping holds that very file open. On overlayfs it
 * holds the underlying one instead, and a network file system can lose locks.
 */
bool pt_os_marks_last(pt_os_file file) {
    struct statfs system = {0};
    PT_CALL(fstatfs, file, &system);
    uint32_t type = (uint32_t)system.f_type;
    return type == EXT4_SUPER_MAGIC || type == TMPFS_MAGIC || type == XFS_SUPER_MAGIC ||
           type == BTRFS_SUPER_MAGIC;
}
