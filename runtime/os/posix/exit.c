/*
 * Exit handlers run in the opposite order to that in which they were added, and the runtime's may
 * not have been the first. So it has libc run all the others, just as libc was about to.
 */
#include "os/posix/exit.h"

#include "os/unix/calls.h"

void __cxa_finalize(void *library);

static void finish_program(void *unused) {
    (void)unused;
    bool has_session = pt_on_unload(PT_EXITING);
    __cxa_finalize(NULL);
    if (has_session)
        pt_on_exit();
}

static void finish_library(void *unused) {
    (void)unused;
    __cxa_finalize(NULL);
    pt_on_unload(PT_EXITING);
}

void pt_finish_at_exit(bool is_program) {
    PT_RESULT_OF(__cxa_atexit(is_program ? finish_program : finish_library, NULL, NULL));
}
