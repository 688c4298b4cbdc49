/* os/unix/calls.h on plain POSIX, where the C library is the only way to the kernel. */
#ifndef PT_OS_POSIX_LIBC_CALLS_H
#define PT_OS_POSIX_LIBC_CALLS_H

#include "os/unix/results.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(sizeof(long) == 8, "a long must hold every result, and an offset in a file");

#define PT_RESULT_OF(call)                                                                         \
    __extension__({                                                                                \
        int host_error = errno;                                                                    \
        long call_result = (long)(call);                                                           \
        call_result = call_result == -1 ? -errno : call_result;                                    \
        errno = host_error;                                                                        \
        call_result;                                                                               \
    })

#define PT_CALL(name, ...) PT_RESULT_OF(name(__VA_ARGS__))

/* The tests put a file here whose calls fail on request. */
#ifdef PT_SYSTEM_CALLS
#include PT_SYSTEM_CALLS
#endif

#define pt_call_fstat(file, status) PT_CALL(fstat, file, status)
#define pt_call_stat(path, status) PT_CALL(stat, path, status)
#define pt_call_mmap(place, size, rights, flags, file, offset)                                     \
    PT_CALL(mmap, place, size, rights, flags, file, (off_t)(offset))
#define pt_call_getcwd(path, size) PT_RESULT_OF(getcwd(path, size) ? 0 : -1)
#define pt_call_rename(from, to) PT_CALL(rename, from, to)
PT_INTERNAL long pt_call_pread(pt_os_file file, void *bytes, size_t size, size_t offset);
PT_INTERNAL long pt_call_pwrite(pt_os_file file, const void *bytes, size_t size, size_t offset);
PT_INTERNAL long pt_call_write(pt_os_file file, const void *bytes, size_t size);
PT_INTERNAL long pt_call_ftruncate(pt_os_file file, size_t size);

#define PT_MAP_ZEROS MAP_ANON
#define PT_MAP_IF_FREE 0 /* an address without MAP_FIXED is a wish */
#define PT_OPEN_USELESS O_RDONLY

static inline uintptr_t pt_thread_pointer(void) { return (uintptr_t)pthread_self(); }

#ifdef __APPLE__ /* where only the program can name the variable */
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#else /* FreeBSD's is in the program too, so a library's link must not ask for it */
// NOLINTNEXTLINE(readability-redundant-declaration)
extern char **environ __attribute__((weak, visibility("default")));
#endif

#ifdef __ELF__
/* From the auxiliary vector: AT_PHDR and AT_PHNUM at least. */
PT_INTERNAL uintptr_t pt_auxiliary_value(unsigned long type);
#endif

#endif
