#include "os/system/files.h"
#include "os/system/libc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

static pt_node_kind kind_of(mode_t mode) {
    return S_ISREG(mode)   ? PT_NODE_FILE
           : S_ISDIR(mode) ? PT_NODE_FOLDER
           : S_ISLNK(mode) ? PT_NODE_LINK
                           : PT_NODE_OTHER;
}

static int64_t nanoseconds_of(struct timespec time) {
    const int64_t second = 1000000000, latest = INT64_MAX / second - 1;
    int64_t seconds = time.tv_sec;
    return seconds <= 0 ? 1 : (seconds < latest ? seconds : latest) * second + time.tv_nsec;
}

static bool convert(int result, const struct stat *found, pt_file_status *status) {
    *status = (pt_file_status){0};
    if (result == 0)
        *status = (pt_file_status){kind_of(found->st_mode),       found->st_mode & 0777,
                                   (uint64_t)found->st_size,      (uint64_t)found->st_dev,
                                   (uint64_t)found->st_ino,       nanoseconds_of(found->st_mtim),
                                   nanoseconds_of(found->st_ctim)};
    return result == 0;
}

bool pt_stat(const char *path, pt_file_status *status) {
    struct stat found;
    return convert(stat(path, &found), &found, status);
}

bool pt_lstat(const char *path, pt_file_status *status) {
    struct stat found;
    return convert(lstat(path, &found), &found, status);
}

bool pt_fstat(int descriptor, pt_file_status *status) {
    struct stat found;
    return convert(fstat(descriptor, &found), &found, status);
}

pt_owner pt_owner_of(const char *path) {
    struct stat found;
    return stat(path, &found) != 0     ? PT_OWNER_OTHER
           : found.st_uid == geteuid() ? PT_OWNER_USER
           : found.st_uid == 0         ? PT_OWNER_ADMINISTRATOR
                                       : PT_OWNER_OTHER;
}

bool pt_exists(const char *path) { return access(path, F_OK) == 0; }

bool pt_may_write(const char *path) { return access(path, W_OK) == 0; }

bool pt_may_run(const char *path) { return access(path, X_OK) == 0; }

bool pt_unlink(const char *path) { return unlink(path) == 0; }

bool pt_mkdir(const char *path, unsigned permissions) {
    return mkdir(path, (mode_t)permissions) == 0;
}

bool pt_rmdir(const char *path) { return rmdir(path) == 0; }

bool pt_link(const char *existing, const char *path) { return link(existing, path) == 0; }

bool pt_symlink(const char *target, const char *path) { return symlink(target, path) == 0; }

char *pt_readlink(const char *path) {
    char target[PT_PATH_LIMIT];
    ssize_t size = readlink(path, target, sizeof target);
    return size < 0 ? NULL : pt_strndup(target, (size_t)size);
}

char *pt_realpath(const char *path) { return realpath(path, NULL); }

char *pt_current_folder(void) {
    const char *spelled = getenv("PWD");
    struct stat there, here;
    bool is_current = spelled && *spelled == '/' && stat(spelled, &there) == 0 &&
                      stat(".", &here) == 0 && there.st_dev == here.st_dev &&
                      there.st_ino == here.st_ino;
    return is_current ? pt_strdup(spelled) : getcwd(NULL, 0);
}

char *pt_temporary_folder(void) {
    const char *folder = getenv("TMPDIR");
    return pt_strdup(folder && *folder ? folder : "/tmp");
}

static pt_node_kind kind_of_entry(DIR *folder, const struct dirent *entry) {
    struct stat found;
    switch (entry->d_type) {
    case DT_REG:
        return PT_NODE_FILE;
    case DT_DIR:
        return PT_NODE_FOLDER;
    case DT_LNK:
        return PT_NODE_LINK;
    case DT_UNKNOWN:
        return fstatat(dirfd(folder), entry->d_name, &found, AT_SYMLINK_NOFOLLOW) == 0
                   ? kind_of(found.st_mode)
                   : PT_NODE_OTHER;
    default:
        return PT_NODE_OTHER;
    }
}

bool pt_list_folder(const char *path, pt_entry_visitor *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    const struct dirent *entry;
    do {
        errno = 0;
        entry = readdir(folder);
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
                       visit(context, entry->d_name, kind_of_entry(folder, entry))));
    int failure = entry ? 0 : errno;
    closedir(folder);
    errno = failure;
    return !failure;
}
