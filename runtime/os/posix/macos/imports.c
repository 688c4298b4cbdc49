/*
 * Points each image's imports at the hooks. dyld's own interposing would not do: it heeds only the
 * libraries that a process starts with, and never the program.
 */
#include "os/posix/hooks.h"
#include "os/posix/macos/image.h"

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <string.h>

static pt_hook_list *all_hooks;

/* A slot that dyld has not bound yet leads to a stub in its own image. */
static uintptr_t hook_for_import(const pt_binary *image, const char *name, uintptr_t bound_to) {
    PT_FOR_EACH_HOOK(hook, all_hooks) {
        if (name[0] != '_' || strcmp(name + 1, hook->name) != 0)
            continue;
        if (!*hook->target && !(*hook->target = (uintptr_t)dlsym(RTLD_NEXT, hook->name)))
            dlerror();
        bool is_unbound = bound_to - image->base < image->span;
        return *hook->target && (bound_to == *hook->target || is_unbound) ? hook->function : 0;
    }
    return 0;
}

/* An image that interposes is what a hook calls, and must itself reach the function behind it. */
static void on_image_added(const struct mach_header *header, intptr_t slide) {
    (void)slide;
    if (header->flags & MH_DYLIB_IN_CACHE)
        return;
    int error_number = errno;
    pt_binary image = pt_image_at(header);
    if (!pt_find_section(&image, "__interpose").size)
        pt_rebind_imports(&image, hook_for_import);
    errno = error_number;
}

/* dyld calls back for each image before that runs, and never unloads this one from now on. */
bool pt_lead_to_hooks(pt_hook_list *hooks) {
    if (dlsym(RTLD_NEXT, "sigaction") != (void *)sigaction ||
        dlsym(RTLD_NEXT, "pthread_sigmask") != (void *)pthread_sigmask)
        return false;
    all_hooks = hooks;
    _dyld_register_func_for_add_image(on_image_added);
    return pt_real_sigaction() && pt_real_sigmask();
}
