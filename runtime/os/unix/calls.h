/*
 * os/unix and os/elf are shared by the back ends for Linux and for plain POSIX. They reach the
 * system through PT_CALL(name, ...), which gives what POSIX's function of that name does, or else
 * the error negated, and through a few pt_call_* macros. Neither changes errno.
 */
#ifndef PT_OS_UNIX_CALLS_H
#define PT_OS_UNIX_CALLS_H

#include "os/os.h"

#ifdef PT_PLAIN_POSIX
#include "os/posix/libc_calls.h"
#else
#include "os/linux/system_call.h"
#endif

#ifndef PT_CALL_TIME /* as the calls take it */
#define PT_CALL_TIME struct timespec
#endif

/* Maps pages that can be read and written. `place` is left empty on failure. */
PT_INTERNAL pt_status pt_map(pt_range *place, int flags, pt_os_file file, size_t offset);

/* Puts the current folder in front of a relative name. */
PT_INTERNAL pt_status pt_make_absolute(const char *name, char path[PT_PATH_SIZE]);

/* Whether this request of fcntl's could lock or unlock the byte. */
PT_INTERNAL pt_status pt_lock_byte(pt_os_file file, int request, short type, size_t offset);

/* The tools take this byte too, shared, while they read a profile. */
enum { PT_STRUCTURE_BYTE = 0 };

/* Tries until the lock is had. Gives what pt_os_lock does. */
typedef pt_status pt_lock_attempt(pt_os_file file);
PT_INTERNAL pt_status pt_wait_for_lock(pt_os_file file, pt_lock_attempt *attempt,
                                       unsigned milliseconds);

/* As pt_os_fate_of, going only by whether a process has that number. */
PT_INTERNAL pt_process_fate pt_fate_of_number(const pt_process_id *other,
                                              const pt_process_id *self);

/* Whether another thread is known to exist, or to have existed. Each back end defines it. */
PT_INTERNAL bool pt_has_started_threads(void);

#endif
