/*
 * The start and end of a module. dyld runs a library's destructors as exit handlers, in an order
 * that the runtime cannot choose. So the program's copy ends a library, just before it is unmapped.
 */
#include "os/posix/exit.h"
#include "os/posix/macos/modules.h"
#include "os/posix/macos/sanitizer.h"
#include "os/unix/host_state.h"

#include <mach-o/dyld.h>

static void on_image_removed(const struct mach_header *header, intptr_t slide) {
    (void)slide;
    const pt_entry_points *library = pt_own_host.is_program ? pt_entry_points_of(header) : NULL;
    if (library)
        library->on_unload(PT_UNLOADING);
}

/*
 * dyld never unloads an image that has asked to hear of this. A library in a host without the
 * runtime needs that too, as its fork handler cannot be taken back.
 */
static void await_end(void) {
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_begun))
        return;
    _dyld_register_func_for_remove_image(on_image_removed);
    pt_finish_at_exit(pt_own_host.is_program);
}

__attribute__((used,
               section("__DATA," PT_ENTRY_SECTION))) static pt_entry_points own_entry_points = {
    pt_own_process, await_end, pt_on_unload, &pt_own_host};

/* Constructors that come earlier in the link run before this, and their counts are carried over. */
__attribute__((constructor)) static void begin(void) {
    int error_number = errno;
    pt_find_sanitizer();
    pt_on_load();
    const pt_entry_points *program = pt_entry_points_of(_NSGetMachExecuteHeader());
    (program ? program->await_end : await_end)();
    errno = error_number;
}
