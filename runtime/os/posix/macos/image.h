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

#endif
