#include "posix/file.h"

#include "posix/pattern.h"
#include "posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

unsigned pt_folder_mode = 0755;

static int set_lock(int descriptor, size_t byte, short type) {
    struct flock lock = {.l_type = type, .l_start = (off_t)byte, .l_len = 1};
    if (fcntl(descriptor, F_OFD_SETLK, &lock) == 0)
        return 0;
    return errno == EAGAIN || errno == EACCES ? EAGAIN : ENOLCK;
}

int pt_try_lock(int descriptor, size_t byte) { return set_lock(descriptor, byte, F_WRLCK); }

void pt_unlock(int descriptor, size_t byte) { set_lock(descriptor, byte, F_UNLCK); }

bool pt_is_locked_from(int descriptor, size_t first_byte) {
    struct flock lock = {.l_type = F_WRLCK, .l_start = (off_t)first_byte};
    return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

int pt_lock_structure(int descriptor, bool impatient) {
    enum { MILLISECOND = 1000, PATIENCE = 3000 * MILLISECOND, LONGEST_WAIT = 10 * PATIENCE };
    long patience = impatient ? 100 * MILLISECOND : PATIENCE;
    long pause = 30; /* all in microseconds */
    long stalled = 0;
    struct timespec last_change = {0};
    for (long waited = 0; stalled < patience && waited < LONGEST_WAIT; waited += pause) {
        int error = pt_try_lock(descriptor, PT_STRUCTURE_LOCK);
        if (error != EAGAIN)
            return error;
        struct stat status;
        if (fstat(descriptor, &status) == 0 &&
            memcmp(&status.st_ctim, &last_change, sizeof last_change) != 0) {
            last_change = status.st_ctim;
            stalled = 0;
        }
        pause += pause < 5 * MILLISECOND ? pause / 2 : 0;
        stalled += pause;
        nanosleep(&(struct timespec){.tv_nsec = pause * 1000}, NULL);
    }
    return ETIMEDOUT;
}

bool pt_is_named(int descriptor, const char *path) {
    struct stat open_file;
    struct stat named;
    return fstat(descriptor, &open_file) == 0 && lstat(path, &named) == 0 &&
           open_file.st_dev == named.st_dev && open_file.st_ino == named.st_ino;
}

int pt_truncate(int descriptor, size_t size) {
    return ftruncate(descriptor, (off_t)size) == 0 ? 0 : pt_after_write_error(errno);
}

void pt_make_parent_folders(char *path) {
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, pt_folder_mode);
        *slash = '/';
    }
}

/* A folder has a few names for temporary files, which are reused so that none pile up. */
enum { DRAFT_NAMES = 1024 };

static bool name_draft(char *name, const char *path, unsigned number) {
    return snprintf(name, PATH_MAX, "%.*s.proftally.tmp%u", (int)pt_file_name_at(path), path,
                    number) < PATH_MAX;
}

/* 0 if the name is free now, ENOENT if it already was. Links are never opened or followed. */
static int remove_if_abandoned(const char *name) {
    enum { SECONDS_TO_WRITE_ANY_PROFILE = 600 };
    int descriptor;
    int error = pt_open(name, O_RDWR | O_NOFOLLOW | O_NONBLOCK, &descriptor);
    if (error)
        return error;
    error = pt_try_lock(descriptor, PT_STRUCTURE_LOCK);
    struct stat status;
    if (error == ENOLCK && fstat(descriptor, &status) == 0 &&
        time(NULL) - status.st_mtime > SECONDS_TO_WRITE_ANY_PROFILE)
        error = 0;
    if (!error && (!pt_is_named(descriptor, name) || unlink(name) != 0))
        error = EAGAIN;
    close(descriptor);
    return error;
}

void pt_sweep_drafts(const char *path) {
    static char name[PATH_MAX];
    for (unsigned number = 0; number < DRAFT_NAMES && name_draft(name, path, number); number++) {
        int error = remove_if_abandoned(name);
        if (error && error != EAGAIN && error != ELOOP)
            break;
    }
}

static int link_unnamed(int descriptor, const char *name) {
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0 ? 0 : errno;
}

static int create_named(pt_draft *draft) {
    int error = pt_open(draft->name, O_RDWR | O_CREAT | O_EXCL, &draft->descriptor);
    if (error)
        return error;
    /* Until it is locked, another process may take the file for abandoned. */
    if (pt_try_lock(draft->descriptor, PT_STRUCTURE_LOCK) != EAGAIN &&
        pt_is_named(draft->descriptor, draft->name))
        return 0;
    close(draft->descriptor);
    return EEXIST;
}

static int link_named(pt_draft *draft) { return link_unnamed(draft->descriptor, draft->name); }

static int take_name(pt_draft *draft, const char *path, int (*make)(pt_draft *)) {
    int error = EEXIST;
    for (unsigned number = 0; number < DRAFT_NAMES && error == EEXIST; number++) {
        error = name_draft(draft->name, path, number) ? make(draft) : ENAMETOOLONG;
        if (error == EEXIST && remove_if_abandoned(draft->name) == 0)
            error = make(draft);
    }
    if (error)
        draft->name[0] = '\0';
    return error == EEXIST ? EMFILE : error;
}

static bool create_unnamed(pt_draft *draft, const char *path) {
    snprintf(draft->name, PATH_MAX, "%.*s.", (int)pt_file_name_at(path), path);
    bool created = access("/proc/self/fd", X_OK) == 0 &&
                   pt_open(draft->name, O_RDWR | O_TMPFILE, &draft->descriptor) == 0;
    draft->name[0] = '\0';
    if (created)
        pt_try_lock(draft->descriptor, PT_STRUCTURE_LOCK);
    return created;
}

int pt_draft_create(pt_draft *draft, const char *path, const struct stat *model) {
    int error = create_unnamed(draft, path) ? 0 : take_name(draft, path, create_named);
    if (!error && model) {
        if (fchown(draft->descriptor, model->st_uid, model->st_gid) != 0)
            (void)!fchown(draft->descriptor, (uid_t)-1, model->st_gid);
        fchmod(draft->descriptor, model->st_mode & 0666);
    }
    return error;
}

int pt_draft_publish(pt_draft *draft, const char *path, bool replace) {
    if (!draft->name[0] && !replace)
        return link_unnamed(draft->descriptor, path);
    int error = draft->name[0] ? 0 : take_name(draft, path, link_named);
    if (error)
        return error;
    if (!replace) {
        if (link(draft->name, path) == 0)
            return 0;
        if (errno == EEXIST || access(path, F_OK) == 0)
            return EEXIST; /* otherwise the file system has no hard links */
    }
#ifdef SYS_renameat2
    /* ext4 answers a plain rename over a file by writing the new one to disk, which is slow. */
    if (replace &&
        syscall(SYS_renameat2, AT_FDCWD, draft->name, AT_FDCWD, path, RENAME_EXCHANGE) == 0)
        return 0;
#endif
    if (rename(draft->name, path) != 0)
        return errno;
    draft->name[0] = '\0';
    return 0;
}

void pt_draft_forget(pt_draft *draft) {
    if (draft->name[0])
        unlink(draft->name);
    draft->name[0] = '\0';
}
