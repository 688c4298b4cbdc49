/* Mach-O images in memory. */
#ifndef PT_OS_POSIX_MACOS_IMAGE_H
#define PT_OS_POSIX_MACOS_IMAGE_H

#include "os/os.h"

/* Fills in all but the path. `header` is the image's first byte. */
PT_INTERNAL pt_binary pt_image_at(const void *header);

/* The section of this name, in any segment. Empty if there is none. */
PT_INTERNAL pt_range pt_find_section(const pt_binary *image, const char *name);

/* Whether every section that starts in this range may end up in a shared file. */
PT_INTERNAL bool pt_holds_only_idle_sections(const pt_binary *image, pt_range range);

/* Gives the address that is to take the place of `bound_to`, or 0 to leave that. */
typedef uintptr_t pt_import_chooser(const pt_binary *image, const char *name, uintptr_t bound_to);
PT_INTERNAL void pt_rebind_imports(const pt_binary *image, pt_import_chooser *choose);

#endif
