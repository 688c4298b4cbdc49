/*
 * XNU maps one of POSIX's shared objects in two steps, between which a thread that counts would
 * fault. Mach's own call takes one.
 */
#include "os/unix/calls.h"

#include <mach/mach_init.h>
#include <mach/vm_map.h>

pt_status pt_os_allocate_shared(pt_range *range, size_t size) {
    *range = (pt_range){NULL, size};
    return pt_map(range, MAP_SHARED | PT_MAP_ZEROS, PT_NO_FILE, 0);
}

pt_status pt_os_map_again(pt_range place, uint8_t *shared) {
    vm_address_t address = (vm_address_t)place.begin;
    vm_prot_t rights;
    vm_prot_t most_rights;
    if (!place.size)
        return PT_OK;
    kern_return_t result =
        vm_remap(mach_task_self(), &address, pt_whole_pages(place.size), 0,
                 VM_FLAGS_FIXED | VM_FLAGS_OVERWRITE, mach_task_self(), (vm_address_t)shared,
                 /* copy */ false, &rights, &most_rights, VM_INHERIT_SHARE);
    return result == KERN_SUCCESS ? PT_OK : ENOMEM;
}

void pt_os_finish_sharing(void) {}
