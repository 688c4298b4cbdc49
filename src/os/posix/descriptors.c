#include "os/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int pt_open(const char *path, pt_open_mode mode) {
    static const int flags[] = {
        [PT_OPEN_READ] = O_RDONLY,
        [PT_OPEN_PEEK] = O_RDONLY | O_NONBLOCK,
        [PT_OPEN_WRITE] = O_WRONLY,
        [PT_OPEN_NEW] = O_WRONLY | O_CREAT | O_EXCL,
        [PT_OPEN_APPEND] = O_WRONLY | O_APPEND,
        [PT_OPEN_LOG] = O_WRONLY | O_APPEND | O_CREAT,
        [PT_OPEN_LOCK] = O_WRONLY | O_CREAT | O_NOFOLLOW,
        [PT_OPEN_FOLDER] = O_RDONLY | O_DIRECTORY,
    };
    return open(path, flags[mode] | O_CLOEXEC, 0666);
}

bool pt_close(int descriptor) { return close(descriptor) == 0; }

int pt_descriptor_of(pt_stream stream) { return (int)stream; }

int pt_duplicate(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 0); }

bool pt_redirect(pt_stream stream, int descriptor) { return dup2(descriptor, (int)stream) >= 0; }

bool pt_is_terminal(pt_stream stream) { return isatty((int)stream); }

/* macOS refuses a larger count instead of doing a part. */
static size_t at_once(size_t size) { return size < 1 << 30 ? size : 1 << 30; }

int64_t pt_read_some(int descriptor, void *buffer, size_t size, int64_t offset) {
    ssize_t count;
    do
        count = offset == PT_IN_TURN ? read(descriptor, buffer, at_once(size))
                                     : pread(descriptor, buffer, at_once(size), offset);
    while (count < 0 && errno == EINTR);
    return count;
}

int64_t pt_write_some(int descriptor, const void *data, size_t size, int64_t offset) {
    ssize_t count;
    do
        count = offset == PT_IN_TURN ? write(descriptor, data, at_once(size))
                                     : pwrite(descriptor, data, at_once(size), offset);
    while (count < 0 && errno == EINTR);
    return count;
}

int64_t pt_tell(int descriptor) { return lseek(descriptor, 0, SEEK_CUR); }

bool pt_seek(int descriptor, int64_t offset) { return lseek(descriptor, offset, SEEK_SET) >= 0; }

bool pt_sync(int descriptor) { return fsync(descriptor) == 0; }

bool pt_lock_descriptor(int descriptor, pt_lock_mode mode) {
    static const int operations[] = {LOCK_SH, LOCK_EX, LOCK_EX | LOCK_NB};
    while (flock(descriptor, operations[mode]) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

bool pt_try_profile_lock(int descriptor) {
#if defined(__linux__) && defined(F_OFD_SETLK)
    const int request = F_OFD_SETLK; /* another thread's close does not drop it */
#else
    const int request = F_SETLK;
#endif
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
    if (fcntl(descriptor, request, &lock) == 0)
        return true;
    errno = errno == EACCES || errno == EINTR ? EWOULDBLOCK : errno;
    return false;
}

void pt_set_permissions(int descriptor, unsigned permissions) {
    fchmod(descriptor, (mode_t)permissions);
}
