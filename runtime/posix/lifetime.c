#include "posix/lifetime.h"

#include "posix/self.h"
#include "posix/session.h"
#include "posix/system.h"
#include "posix/thread_start.h"
#include "posix/threads.h"

#include <errno.h>
#include <pthread.h>

/*
 * `proftally flags --link` names pt_runtime, which has the link take the runtime from its archive.
 * A program that defines __llvm_profile_runtime itself wants no profile unless it asks for one.
 */
int pt_runtime;
extern int __llvm_profile_runtime __attribute__((weak, alias("pt_runtime")));

static bool starts_by_itself(void) {
    int *volatile linked = &__llvm_profile_runtime; /* or the compiler would know the answer */
    return linked == &pt_runtime;
}

static pt_visit fork_visit;

static void before_fork(void) {
    pt_visit visit;
    pt_enter(&visit);
    fork_visit = visit;
}

static void after_fork_in_parent(void) {
    fork_visit.error_number = errno;
    pt_leave(&fork_visit);
}

static void after_fork_in_child(void) {
    fork_visit.error_number = errno;
    pt_reset_thread_listeners_in_child();
    pt_session_restart_in_child();
    pt_leave(&fork_visit);
}

void pt_watch_forks(void) {
    static atomic_flag watching = ATOMIC_FLAG_INIT;
    int error_number = errno;
    if (!atomic_flag_test_and_set(&watching))
        pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
    errno = error_number;
}

static void begin(void) {
    int error_number = errno;
    pt_visit visit;
    pt_enter(&visit);
    bool counts = pt_session_prepare();
    pt_leave(&visit);
    if (!counts)
        return;
    pt_watch_threads();
    if (starts_by_itself()) {
        pt_watch_forks();
        pt_enter(&visit);
        pt_session_start();
        pt_leave(&visit);
    }
    errno = error_number;
}

static void finish(void *unused) {
    (void)unused;
    pt_stop_watching_threads();
    pt_visit visit;
    pt_enter(&visit);
    pt_session_finish();
    pt_leave(&visit);
}

int __cxa_atexit(void (*function)(void *), void *argument, void *library);

static void end(void) {
#ifdef __GLIBC__
    /* Libraries' destructors run next and may call back. A handler added now runs after them. */
    if (pt_self.image.is_program && __cxa_atexit(finish, NULL, NULL) == 0)
        return;
#endif
    finish(NULL);
}

/* Before every constructor of this module, and after every destructor. */
__attribute__((used, section(".init_array.00000"))) static void (*const first)(void) = begin;
__attribute__((used, section(".fini_array.00000"))) static void (*const last)(void) = end;
