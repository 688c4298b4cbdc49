/* The calls that need more care than PT_CALL takes. */
#include "os/unix/calls.h"

#include <signal.h>
#include <sys/resource.h>

size_t pt_os_page_size(void) { return (size_t)getpagesize(); }

/* macOS refuses to move more than INT_MAX bytes at once. */
static size_t one_step(size_t size) { return size < 1 << 30 ? size : 1 << 30; }

/* SIGXFSZ may go to any thread, so blocking it in this one would not keep it from the host. */
static bool passes_size_limit(size_t size) {
    struct rlimit limit;
    return !PT_RESULT_OF(getrlimit(RLIMIT_FSIZE, &limit)) && size > (uint64_t)limit.rlim_cur;
}

long pt_call_pread(pt_os_file file, void *bytes, size_t size, size_t offset) {
    return PT_CALL(pread, file, bytes, one_step(size), (off_t)offset);
}

long pt_call_pwrite(pt_os_file file, const void *bytes, size_t size, size_t offset) {
    return passes_size_limit(offset + size)
               ? -EFBIG
               : PT_CALL(pwrite, file, bytes, one_step(size), (off_t)offset);
}

long pt_call_ftruncate(pt_os_file file, size_t size) {
    struct stat status;
    if (passes_size_limit(size) && (pt_call_fstat(file, &status) || (off_t)size > status.st_size))
        return -EFBIG;
    return PT_CALL(ftruncate, file, (off_t)size);
}

long pt_call_write(pt_os_file file, const void *bytes, size_t size) {
#ifdef F_SETNOSIGPIPE /* on macOS that signal too may go to any thread */
    bool silences =
        !PT_CALL(fcntl, file, F_GETNOSIGPIPE) && !PT_CALL(fcntl, file, F_SETNOSIGPIPE, 1);
#endif
    long result = PT_CALL(write, file, bytes, one_step(size));
#ifdef F_SETNOSIGPIPE
    if (silences)
        PT_CALL(fcntl, file, F_SETNOSIGPIPE, 0);
#endif
    return result;
}

void pt_discard_signal_of(pt_status status) {
    if (status != EFBIG && status != EPIPE)
        return;
    int number = status == EFBIG ? SIGXFSZ : SIGPIPE;
    sigset_t signals;
    if (sigpending(&signals) != 0 || !sigismember(&signals, number))
        return;
    sigemptyset(&signals);
    sigaddset(&signals, number);
#ifdef __APPLE__ /* which lacks the other, but lists only what this thread is sure to get */
    sigwait(&signals, &number);
#else
    PT_RESULT_OF(sigtimedwait(&signals, NULL, &(struct timespec){0}));
#endif
}
