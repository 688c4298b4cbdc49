/*
 * Preloaded to stand in for a poor file system. FAULTS lists any of: no-locks, no-mmap,
 * no-tmpfile, no-links, read-only. SPACE is the size at which the disk is full for a
 * file. With KILL_AT=N the process is killed at its Nth change to a file, half-way through if that
 * is a write of more than a page.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static int has(const char *fault) {
    const char *faults = getenv("FAULTS");
    return faults && strstr(faults, fault);
}

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : -1;
}

static int fail(int error) {
    errno = error;
    return -1;
}

static int time_is_up(void) {
    static long changes;
    return ++changes == setting("KILL_AT");
}

static void change(void) {
    if (time_is_up())
        raise(SIGKILL);
}

static int is_full(off_t size) { return setting("SPACE") >= 0 && size > setting("SPACE"); }

int open(const char *path, int flags, ...) {
    if ((flags & O_TMPFILE) == O_TMPFILE && has("no-tmpfile"))
        return fail(EOPNOTSUPP);
    if ((flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE) && has("read-only"))
        return fail(EROFS);
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, 0666);
}

int fcntl(int descriptor, int command, ...) {
    va_list arguments;
    va_start(arguments, command);
    long argument = va_arg(arguments, long);
    va_end(arguments);
    if ((command == F_OFD_SETLK || command == F_OFD_GETLK) && has("no-locks"))
        return fail(ENOLCK);
    return (int)syscall(SYS_fcntl, descriptor, command, argument);
}

void *mmap(void *address, size_t size, int protection, int flags, int descriptor, off_t offset) {
    if (descriptor >= 0 && has("no-mmap"))
        return (void *)(long)fail(ENODEV);
    return (void *)syscall(SYS_mmap, address, size, protection, flags, descriptor, offset);
}

ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset) {
    if (is_full(offset + (off_t)size))
        return fail(ENOSPC);
    if (time_is_up()) {
        size_t in_first_page = 4096 - (size_t)offset % 4096;
        if (in_first_page < size)
            syscall(SYS_pwrite64, descriptor, bytes, in_first_page, offset);
        raise(SIGKILL);
    }
    return syscall(SYS_pwrite64, descriptor, bytes, size, offset);
}

int ftruncate(int descriptor, off_t size) {
    change();
    return (int)syscall(SYS_ftruncate, descriptor, size);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    change();
    return has("no-links") ? fail(EPERM)
                           : (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int link(const char *from, const char *to) { return linkat(AT_FDCWD, from, AT_FDCWD, to, 0); }

int rename(const char *from, const char *to) {
    change();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int unlink(const char *path) {
    change();
    return unlinkat(AT_FDCWD, path, 0);
}
