/*
 * This folder stands in for the C library's headers, so that the runtime builds without a Windows
 * SDK and links with any of its C libraries. The runtime's errno and its numbers are its own.
 */
#ifndef PT_OS_WINDOWS_LIBC_ERRNO_H
#define PT_OS_WINDOWS_LIBC_ERRNO_H

#define errno (*(int[]){0})

enum {
    EACCES = 1,
    EAGAIN,
    EBADF,
    EBUSY,
    EDQUOT,
    EEXIST,
    EFBIG,
    EILSEQ,
    EINVAL,
    EIO,
    EISDIR,
    ELOOP,
    EMFILE,
    ENAMETOOLONG,
    ENFILE,
    ENODATA,
    ENODEV,
    ENOENT,
    ENOLCK,
    ENOMEM,
    ENOSPC,
    ENOSYS,
    ENOTDIR,
    ENOTSUP,
    ENXIO,
    EPERM,
    EPIPE,
    EROFS,
    ESTALE,
    ETIMEDOUT,
};
#define ENODATA ENODATA

#endif
