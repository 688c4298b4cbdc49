#include "os/posix/load_order.h"

#include "os/elf/binary.h"
#include "os/elf/imports.h"
#include "os/unix/calls.h"

/* libc came with the program, and so did all that was loaded before it. */
static int look_for_own(struct dl_phdr_info *info, size_t size, void *context) {
    (void)size;
    bool *stays = context;
    pt_binary binary = pt_binary_of(info);
    if (pt_binary_has(&binary, (uintptr_t)look_for_own)) {
        *stays = *stays || pt_loader_traits_of(&binary) & PT_NEVER_UNLOADED;
        return 1;
    }
    *stays = *stays && !pt_find_function(&binary, "getpid");
    return 0;
}

bool pt_stays_loaded(void) {
    bool stays = true;
    pt_auxiliary_value(AT_PHDR); /* on FreeBSD the first call asks the loader too */
    return dl_iterate_phdr(look_for_own, &stays) && stays;
}
