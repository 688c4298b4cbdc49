/*
 * What the runtime needs from the system, in forms that leave the host program undisturbed: memory
 * that does not come from its allocator, and locks that its race detector does not see.
 * In runtime/posix, a function that returns int returns 0 or an errno value.
 */
#ifndef PT_POSIX_SYSTEM_H
#define PT_POSIX_SYSTEM_H

#include "core/module.h"

#include <signal.h>
#include <stdatomic.h>

#define PT_WEAK_HIDDEN __attribute__((weak, visibility("hidden")))

size_t pt_page_size(void);

static inline size_t pt_whole_pages(size_t size) { return pt_round_up(size, pt_page_size()); }

/* Zeroed pages that cost nothing until they are touched. `range` stays empty for size 0. */
bool pt_allocate(pt_range *range, size_t size);
void pt_release(pt_range *range);

/* Gives back the pages past `size`. */
void pt_shrink(pt_range *range, size_t size);

/* Keeps the contents, and may move them. */
bool pt_grow(pt_range *range, size_t size);

/* Opens with O_CLOEXEC, and never as a standard stream that the host has closed. */
int pt_open(const char *path, int flags, int *descriptor);

/* Reading past the end gives ENODATA. */
int pt_read_at(int descriptor, void *bytes, size_t size, size_t offset);
int pt_write_at(int descriptor, const void *bytes, size_t size, size_t offset);
int pt_write_all(int descriptor, const void *bytes, size_t size);

/* Notes an error that raises a signal, so that pt_leave can discard the signal. */
int pt_after_write_error(int error);

typedef struct {
    atomic_uint state; /* zero when free */
} pt_lock;

void pt_lock_take(pt_lock *lock);
void pt_lock_drop(pt_lock *lock);

/* Blocks every signal but those that a faulting instruction raises. */
void pt_hold_signals(sigset_t *old_mask);
void pt_restore_signals(const sigset_t *mask);

/*
 * All of this module's runtime but the value hooks runs between pt_enter and pt_leave: one thread
 * at a time, with signals and cancellation held off, and with errno put back afterwards.
 */
typedef struct {
    sigset_t signal_mask;
    int error_number;
    int cancel_state;
} pt_visit;

void pt_enter(pt_visit *visit);
void pt_leave(const pt_visit *visit);

/* Prints "proftally: " and one line on standard error. */
__attribute__((format(printf, 1, 2))) void pt_say(const char *format, ...);

/* Says "cannot ACTION PATH: CAUSE; CONSEQUENCE", unless the last fault had the same cause. */
void pt_report_fault(const char *action, const char *path, int error, const char *consequence);

static inline uint64_t pt_hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

uint64_t pt_hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
