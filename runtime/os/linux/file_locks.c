#include "os/unix/calls.h"

#include <fcntl.h>
#include <sys/statfs.h>

static pt_status try_lock(pt_os_file file) {
    return pt_lock_byte(file, F_OFD_SETLK, F_WRLCK, PT_STRUCTURE_BYTE);
}

pt_status pt_os_lock(pt_os_file file, unsigned milliseconds) {
    return pt_wait_for_lock(file, try_lock, milliseconds);
}

void pt_os_unlock(pt_os_file file) { pt_lock_byte(file, F_OFD_SETLK, F_UNLCK, PT_STRUCTURE_BYTE); }

bool pt_os_set_mark(pt_os_file file, size_t offset) {
    PT_ASSERT(offset != PT_STRUCTURE_BYTE);
    return pt_lock_byte(file, F_OFD_SETLK, F_RDLCK, offset) == PT_OK;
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
static bool keeps_marks(const struct statfs *system) {
    uint32_t type = (uint32_t)system->f_type;
    return type == 0xef53 /* ext4 */ || type == 0x01021994 /* tmpfs */ ||
           type == 0x58465342 /* XFS */ || type == 0x9123683e /* Btrfs */;
}

bool pt_os_marks_last(pt_os_file file) {
    struct statfs system = {0};
    pt_call_fstatfs(file, &system);
    return keeps_marks(&system);
}

/* Taking a local one for remote costs only a new pool after each boot, so any unknown one is. */
bool pt_os_is_remote(const char *folder) {
    static const uint32_t local_types[] = {0x794c7630 /* overlayfs */, 0x2fc12fc1 /* ZFS */,
                                           0xf2f52010 /* F2FS */,      0xca451a4e /* bcachefs */,
                                           0x858458f6 /* ramfs */,     0x4d44 /* FAT */,
                                           0x2011bab0 /* exFAT */,     0x24051905 /* UBIFS */};
    struct statfs system = {0};
    pt_call_statfs(folder, &system);
    for (size_t i = 0; i < sizeof local_types / sizeof local_types[0]; i++)
        if ((uint32_t)system.f_type == local_types[i])
            return false;
    return !keeps_marks(&system);
}
