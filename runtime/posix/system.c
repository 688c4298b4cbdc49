#include "posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

size_t pt_page_size(void) { return getauxval(AT_PAGESZ); }

bool pt_allocate(pt_range *range, size_t size) {
    *range = (pt_range){0};
    if (!size)
        return true;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return false;
    *range = (pt_range){pages, size};
    return true;
}

void pt_shrink(pt_range *range, size_t size) {
    size_t kept = pt_whole_pages(size);
    if (kept < range->size)
        munmap(range->begin + kept, range->size - kept);
    *range = (pt_range){size ? range->begin : NULL, size};
}

void pt_release(pt_range *range) { pt_shrink(range, 0); }

bool pt_grow(pt_range *range, size_t size) {
    pt_range larger;
    if (!pt_allocate(&larger, size))
        return false;
    if (range->size && larger.size)
        memcpy(larger.begin, range->begin, range->size);
    pt_release(range);
    *range = larger;
    return true;
}

int pt_open(const char *path, int flags, int *descriptor) {
    *descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666);
    if (*descriptor < 0)
        return errno;
    if (*descriptor > STDERR_FILENO)
        return 0;
    int low = *descriptor;
    *descriptor = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int error = *descriptor < 0 ? errno : 0;
    close(low);
    return error;
}

int pt_read_at(int descriptor, void *bytes, size_t size, size_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t step = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (step == 0)
            return ENODATA;
        if (step < 0 && errno != EINTR)
            return errno;
        done += step < 0 ? 0 : (size_t)step;
    }
    return 0;
}

static bool raised_file_size_signal;
static bool raised_pipe_signal;

int pt_after_write_error(int error) {
    raised_file_size_signal |= error == EFBIG;
    raised_pipe_signal |= error == EPIPE;
    return error;
}

/* A negative offset means the descriptor's own position. */
static int write_bytes(int descriptor, const char *bytes, size_t size, off_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t step = offset < 0
                           ? write(descriptor, bytes + done, size - done)
                           : pwrite(descriptor, bytes + done, size - done, offset + (off_t)done);
        if (step == 0)
            return ENOSPC;
        if (step < 0 && errno != EINTR)
            return pt_after_write_error(errno);
        done += step < 0 ? 0 : (size_t)step;
    }
    return 0;
}

int pt_write_at(int descriptor, const void *bytes, size_t size, size_t offset) {
    return write_bytes(descriptor, bytes, size, (off_t)offset);
}

int pt_write_all(int descriptor, const void *bytes, size_t size) {
    return write_bytes(descriptor, bytes, size, -1);
}

enum { FREE, TAKEN, AWAITED };

void pt_lock_take(pt_lock *lock) {
    unsigned expected = FREE;
    if (atomic_compare_exchange_strong(&lock->state, &expected, TAKEN))
        return;
    int error_number = errno;
    while (atomic_exchange(&lock->state, AWAITED) != FREE)
        syscall(SYS_futex, &lock->state, FUTEX_WAIT_PRIVATE, AWAITED, NULL);
    errno = error_number;
}

void pt_lock_drop(pt_lock *lock) {
    if (atomic_exchange(&lock->state, FREE) == AWAITED)
        syscall(SYS_futex, &lock->state, FUTEX_WAKE_PRIVATE, 1);
}

static pt_lock runtime_lock;

/*
 * A sanitizer in the host sees our calls to libc, but neither our lock nor our own stores. It would
 * report races and uninitialised memory, so it is told to look away.
 */
void AnnotateIgnoreWritesBegin(const char *file, int line) __attribute__((weak));
void AnnotateIgnoreWritesEnd(const char *file, int line) __attribute__((weak));
void __msan_scoped_disable_interceptor_checks(void) __attribute__((weak));
void __msan_scoped_enable_interceptor_checks(void) __attribute__((weak));

/* The tests compile the runtime itself with sanitizers, which must then see everything. */
#ifdef PT_UNDER_SANITIZER
static void hide_from_sanitizers(void) {}
static void show_to_sanitizers(void) {}
#else
static void hide_from_sanitizers(void) {
    if (AnnotateIgnoreWritesBegin && AnnotateIgnoreWritesEnd)
        AnnotateIgnoreWritesBegin("proftally", 0);
    if (__msan_scoped_disable_interceptor_checks)
        __msan_scoped_disable_interceptor_checks();
}

static void show_to_sanitizers(void) {
    if (__msan_scoped_enable_interceptor_checks)
        __msan_scoped_enable_interceptor_checks();
    if (AnnotateIgnoreWritesBegin && AnnotateIgnoreWritesEnd)
        AnnotateIgnoreWritesEnd("proftally", 0);
}
#endif

/* By system call, as a sanitizer's pthread_sigmask would check memory that it knows nothing of. */
static void change_signal_mask(int how, const sigset_t *mask, sigset_t *old) {
    syscall(SYS_rt_sigprocmask, how, mask, old, _NSIG / 8);
}

void pt_hold_signals(sigset_t *old_mask) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
    sigset_t held;
    sigfillset(&held); /* which leaves out libc's own */
    for (size_t i = 0; i < sizeof faults / sizeof faults[0]; i++)
        sigdelset(&held, faults[i]);
    change_signal_mask(SIG_BLOCK, &held, old_mask);
}

void pt_restore_signals(const sigset_t *mask) { change_signal_mask(SIG_SETMASK, mask, NULL); }

void pt_enter(pt_visit *visit) {
    visit->error_number = errno;
    pt_hold_signals(&visit->signal_mask);
    hide_from_sanitizers();
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit->cancel_state);
    pt_lock_take(&runtime_lock);
}

static void discard_signal(int number, bool *raised) {
    if (!*raised)
        return;
    *raised = false;
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    sigtimedwait(&set, NULL, &(struct timespec){0});
}

void pt_leave(const pt_visit *visit) {
    discard_signal(SIGXFSZ, &raised_file_size_signal);
    discard_signal(SIGPIPE, &raised_pipe_signal);
    pt_visit restored = *visit; /* which the lock may be guarding */
    pt_lock_drop(&runtime_lock);
    pthread_setcancelstate(restored.cancel_state, NULL);
    show_to_sanitizers();
    pt_restore_signals(&restored.signal_mask);
    errno = restored.error_number;
}

void pt_say(const char *format, ...) {
    static const char prefix[] = "proftally: ";
    static char line[2 * PATH_MAX];
    size_t size = sizeof prefix - 1;
    memcpy(line, prefix, size);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line + size, sizeof line - size, format, arguments);
    va_end(arguments);
    size = strlen(line);
    line[size] = '\n';
    pt_write_all(STDERR_FILENO, line, size + 1);
}

void pt_report_fault(const char *action, const char *path, int error, const char *consequence) {
    static int last_error;
    if (error != last_error)
        pt_say("cannot %s %s: %s; %s", action, path, strerror(error), consequence);
    last_error = error;
}

uint64_t pt_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    /* Four independent chains keep the multiplier busy. */
    uint64_t chains[4] = {hash, size, ~hash, ~size};
    const uint8_t *at = bytes;
    for (; size >= 4 * 8; at += 4 * 8, size -= 4 * 8)
        for (size_t i = 0; i < 4; i++)
            chains[i] = pt_hash_word(chains[i], ((const pt_any_u64 *)at)[i]);
    for (size_t i = 0; i < 4; i++)
        hash = pt_hash_word(hash, chains[i]);
    for (size_t i = 0; i < size; i++)
        hash = pt_hash_word(hash, at[i]);
    return hash;
}
