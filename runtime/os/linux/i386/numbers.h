/*
 * On i386 the calls with the plain names have 32-bit offsets and 16-bit user ids. The names lead
 * here to their successors, whose structures are libc's, as runtime.c asks for 64-bit offsets.
 */
#ifndef PT_OS_LINUX_I386_NUMBERS_H
#define PT_OS_LINUX_I386_NUMBERS_H

#include <sys/syscall.h>
#include <sys/types.h>

_Static_assert(sizeof(off_t) == 8, "_FILE_OFFSET_BITS must be 64");

#undef SYS_fchown
#undef SYS_fcntl
#undef SYS_fstat
#undef SYS_fstatfs
#undef SYS_ftruncate
#undef SYS_mmap
#undef SYS_statfs
#define SYS_fchown SYS_fchown32
#define SYS_fcntl SYS_fcntl64
#define SYS_fstat SYS_fstat64
#define SYS_fstatfs SYS_fstatfs64
#define SYS_ftruncate SYS_ftruncate64
#define SYS_mmap SYS_mmap2
#define SYS_statfs SYS_statfs64
#define SYS_newfstatat SYS_fstatat64

/* Times stay 32 bits wide, whatever libc's are. The runtime deals only in durations. */
#ifndef SYS_clock_gettime
#define SYS_clock_gettime SYS_clock_gettime32
#endif

typedef struct {
    long tv_sec;
    long tv_nsec;
} pt_short_time;
#define PT_CALL_TIME pt_short_time

#endif
