/* The start and end of a module, where the loader runs a library's destructors and exit handlers.
 */
#include "os/posix/exit.h"
#include "os/posix/load_order.h"
#include "os/unix/host_state.h"

#include "os/elf/binary.h"

extern char __dso_handle __attribute__((visibility("hidden")));

/* A library ends after both, which systems run in either order. */
static bool handlers_have_run, destructors_have_run;
static pt_ending ending = PT_EXITING_BUT_MAY_GO;

static void end_library_after(void *step) {
    *(bool *)step = true;
    if (handlers_have_run && destructors_have_run)
        pt_on_unload(ending);
}

/* The program's flag says that its constructors have begun. A library that comes later can go. */
static void see_if_program_runs(pt_host *other, void *unused) {
    (void)unused;
    if (other->is_program && other->came_with_program)
        ending = PT_UNLOADING;
}

static void begin(void) {
    pt_binary own;
    if (pt_os_find_own_binary(&own) && own.is_program) {
        pt_own_host.came_with_program = true;
        pt_finish_at_exit(true);
    } else {
        if (pt_stays_loaded())
            ending = PT_EXITING;
        else
            pt_for_each_host(see_if_program_runs, NULL);
        handlers_have_run =
            PT_RESULT_OF(__cxa_atexit(end_library_after, &handlers_have_run, &__dso_handle));
    }
    pt_on_load();
}

/* At exit, the handlers of a library that came later run before any of its destructors. */
static void before_destructors(void) {
    if (handlers_have_run && ending == PT_UNLOADING)
        ending = PT_EXITING_BUT_MAY_GO;
}

static void end(void) { end_library_after(&destructors_have_run); }

PT_PLACE_START_AND_END(begin, before_destructors, end);
