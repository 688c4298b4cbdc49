/* Opens an image's DWARF with libdw. */
#ifndef PT_PROFILE_CORRELATE_DEBUG_FILE_H
#define PT_PROFILE_CORRELATE_DEBUG_FILE_H

#include "object/object.h"

#include <elfutils/libdw.h>

typedef struct {
    Dwarf *dwarf;
    Elf *elf;
    pt_arena arena;
} pt_debug_file;

/* `debug` starts zeroed, and needs closing even after a failure. */
pt_error *pt_debug_file_open(pt_debug_file *debug, const pt_image *image);
void pt_debug_file_close(pt_debug_file *debug);

/* libdw before 0.189 does not check that a string table ends, so call this for each .dwo file. */
pt_error *pt_check_debug_strings(Dwarf *dwarf);

/* libdw's last failure. */
pt_error *pt_debug_file_error(void);

#endif
