#include "os/posix/macos/modules.h"

#include "os/posix/macos/image.h"
#include "os/unix/host_state.h"

const pt_entry_points *pt_entry_points_of(const void *header) {
    pt_binary image = pt_image_at(header);
    pt_range section = pt_find_section(&image, PT_ENTRY_SECTION);
    return section.size == sizeof(pt_entry_points) ? (const pt_entry_points *)section.begin : NULL;
}

pt_process *pt_os_process_of_program(void) {
    const pt_entry_points *program = pt_entry_points_of(_NSGetMachExecuteHeader());
    return program ? program->own_process() : NULL;
}

/* No module with a SIGBUS handler is ever unloaded, so each can simply pass signals to the last. */
void pt_for_each_host(void (*visit)(pt_host *other, void *context), void *context) {
    (void)visit, (void)context;
}
