#include "os/unix/calls.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void describe(const struct stat *status, pt_file_info *info) {
    size_t size = (size_t)status->st_size;
    *info = (pt_file_info){.id = {(uint64_t)status->st_dev, status->st_ino},
                           .size = (off_t)size == status->st_size ? size : SIZE_MAX,
                           .is_regular = S_ISREG(status->st_mode),
                           .permissions = status->st_mode & 07777,
                           .user = status->st_uid,
                           .group = status->st_gid};
}

pt_status pt_os_describe_file(pt_os_file file, pt_file_info *info) {
    struct stat status = {0};
    long result = pt_call_fstat(file, &status);
    describe(&status, info);
    return pt_status_of(result);
}

pt_status pt_os_describe_path(const char *path, pt_file_info *info) {
    struct stat status = {0};
    long result = pt_call_stat(path, &status);
    describe(&status, info);
    return pt_status_of(result);
}

/*
 * The host may have closed a standard stream that another thread still writes to. So for the moment
 * of opening, each is filled with a descriptor that refuses that just as a closed one does.
 */
static long open_above_standard_streams(const char *path, int flags) {
    long fillers[STDERR_FILENO + 2];
    size_t count = 0;
    for (bool is_low = !pt_os_has_one_thread(); is_low && count <= STDERR_FILENO + 1;) {
        fillers[count] = PT_CALL(openat, AT_FDCWD, "/", PT_OPEN_USELESS | O_CLOEXEC);
        is_low = fillers[count] >= 0 && fillers[count] <= STDERR_FILENO;
        if (is_low)
            count++;
        else if (fillers[count] >= 0)
            PT_CALL(close, (int)fillers[count]);
    }
    long opened = PT_CALL(openat, AT_FDCWD, path, flags, 0666);
    while (count)
        PT_CALL(close, (int)fillers[--count]);
    if (opened < 0 || opened > STDERR_FILENO)
        return opened;
    long higher = PT_CALL(fcntl, (int)opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    PT_CALL(close, (int)opened);
    return higher;
}

pt_status pt_os_open(const char *path, pt_open_mode mode, pt_os_file *file) {
    static const int flags[] = {[PT_OPEN_READ] = O_RDONLY,
                                [PT_OPEN_UPDATE] = O_RDWR | O_NOFOLLOW,
                                [PT_OPEN_NEW] = O_RDWR | O_CREAT | O_EXCL,
                                [PT_OPEN_STREAM] = O_WRONLY | O_APPEND};
    *file = PT_NO_FILE;
    long opened =
        open_above_standard_streams(path, flags[mode] | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (opened == -EMLINK) /* FreeBSD's word for a link that is not to be followed */
        return ELOOP;
    PT_CHECK(pt_status_of(opened));
    *file = (pt_os_file)opened;
    pt_file_info info;
    if (mode == PT_OPEN_NEW && !pt_os_describe_file(*file, &info) && ~info.permissions & 0600)
        PT_CALL(fchmod, *file, (mode_t)info.permissions | 0600);
    /* On macOS a name in /dev/fd gives the host's own open file, whose flags are not ours. */
    if (mode == PT_OPEN_STREAM && pt_os_only_appends(*file))
        PT_CALL(fcntl, *file, F_SETFL, O_APPEND);
    return PT_OK;
}

void pt_os_close(pt_os_file file) { PT_CALL(close, file); }

void pt_os_copy_permissions(pt_os_file file, const pt_file_info *model) {
    if (PT_CALL(fchown, file, model->user, model->group) != 0)
        PT_CALL(fchown, file, (uid_t)-1, model->group);
    PT_CALL(fchmod, file, (mode_t)model->permissions);
}

typedef enum { READING, WRITING, APPENDING } direction;

/* Repeats a read or write until all the bytes have gone through. */
static pt_status transfer(direction way, pt_os_file file, const void *bytes, size_t size,
                          size_t offset) {
    for (size_t done = 0; done < size;) {
        uint8_t *rest = (uint8_t *)bytes + done;
        long step = way == READING   ? pt_call_pread(file, rest, size - done, offset + done)
                    : way == WRITING ? pt_call_pwrite(file, rest, size - done, offset + done)
                                     : pt_call_write(file, rest, size - done);
        if (step == 0)
            return way == READING ? ENODATA : ENOSPC;
        if (step < 0 && step != -EINTR) {
            pt_discard_signal_of(pt_status_of(step));
            return pt_status_of(step);
        }
        done += step < 0 ? 0 : (size_t)step;
    }
    return PT_OK;
}

pt_status pt_os_read(pt_os_file file, void *bytes, size_t size, size_t offset) {
    return transfer(READING, file, bytes, size, offset);
}

pt_status pt_os_write(pt_os_file file, const void *bytes, size_t size, size_t offset) {
    return transfer(WRITING, file, bytes, size, offset);
}

pt_status pt_os_append(pt_os_file stream, const void *bytes, size_t size) {
    return transfer(APPENDING, stream, bytes, size, 0);
}

bool pt_os_only_appends(pt_os_file file) { return PT_CALL(fcntl, file, F_GETFL) & O_APPEND; }

void pt_os_print_error(const char *line, size_t size) { pt_os_append(STDERR_FILENO, line, size); }

pt_status pt_os_resize(pt_os_file file, size_t size) {
    pt_status status = pt_status_of(pt_call_ftruncate(file, size));
    pt_discard_signal_of(status);
    return status;
}

pt_status pt_os_rename(const char *from, const char *to) {
    return pt_status_of(pt_call_rename(from, to));
}

pt_status pt_os_remove(const char *path) {
    return pt_status_of(PT_CALL(unlinkat, AT_FDCWD, path, 0));
}

pt_status pt_os_make_folder(const char *path, unsigned permissions) {
    PT_CHECK(pt_status_of(PT_CALL(mkdirat, AT_FDCWD, path, (mode_t)permissions)));
    pt_file_info info;
    unsigned for_owner = permissions & 0700;
    if (!pt_os_describe_path(path, &info) && ~info.permissions & for_owner)
        PT_CALL(fchmodat, AT_FDCWD, path, (mode_t)(info.permissions | for_owner), 0);
    return PT_OK;
}

pt_status pt_os_read_link(const char *path, char *target, size_t size) {
    long length = PT_CALL(readlinkat, AT_FDCWD, path, target, size);
    PT_CHECK(pt_status_of(length));
    if ((size_t)length >= size)
        return ENAMETOOLONG;
    target[length] = '\0';
    return PT_OK;
}

pt_status pt_os_current_folder(char *path, size_t size) {
    PT_CHECK(pt_status_of(pt_call_getcwd(path, size)));
    return path[0] == '/' ? PT_OK : ENOENT; /* it can lie outside the root */
}

bool pt_os_is_stream(const char *path) {
    static const char *const descriptors[] = {"/dev/std", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof descriptors / sizeof descriptors[0]; i++)
        if (strncmp(path, descriptors[i], strlen(descriptors[i])) == 0)
            return true;
    pt_file_info info;
    return !pt_os_describe_path(path, &info) && !info.is_regular;
}

pt_status pt_make_absolute(const char *name, char path[PT_PATH_SIZE]) {
    size_t at = 0;
    if (name[0] != '/') {
        PT_CHECK(pt_os_current_folder(path, PT_PATH_SIZE));
        at = strlen(path);
        path[at++] = '/';
    }
    if (at + strlen(name) >= PT_PATH_SIZE)
        return ENAMETOOLONG;
    memcpy(path + at, name, strlen(name) + 1);
    return PT_OK;
}
