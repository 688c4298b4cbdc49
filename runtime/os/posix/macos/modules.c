#include "os/posix/macos/modules.h"

#include "os/posix/macos/image.h"
#include "os/unix/host_state.h"

#include <mach-o/dyld.h>

const pt_entry_points *pt_entry_points_of(const void *header) {
    pt_binary image = pt_image_at(header);
    pt_range section = pt_find_section(&image, PT_ENTRY_SECTION);
    return section.size == sizeof(pt_entry_points) ? (const pt_entry_points *)section.begin : NULL;
}

pt_process *pt_os_process_of_program(void) {
    const pt_entry_points *program = pt_entry_points_of(_NSGetMachExecuteHeader());
    return program ? program->own_process() : NULL;
}

/* The caller is a constructor, so dyld's lock keeps the list as it is. */
void pt_for_each_host(void (*visit)(pt_host *other, void *context), void *context) {
    for (uint32_t i = 0; i < _dyld_image_count(); i++) {
        const struct mach_header *header = _dyld_get_image_header(i);
        const pt_entry_points *module =
            header && !(header->flags & MH_DYLIB_IN_CACHE) ? pt_entry_points_of(header) : NULL;
        if (module)
            visit(module->host, context);
    }
}
