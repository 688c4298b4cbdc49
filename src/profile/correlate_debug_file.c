#include "profile/correlate_debug_file.h"

pt_error *pt_debug_file_error(void) {
    return pt_error_new(PT_ERROR_MALFORMED, "its debug info cannot be read: %s", dwarf_errmsg(-1));
}

static pt_error *open_elf(pt_debug_file *debug, const pt_image *image) {
    const pt_file *file = image->file;
    /* Through a descriptor libelf reads only what it needs, and libdw can find .dwo files. */
    if (!file->memory && image->offset == 0) {
        debug->elf = elf_begin(file->descriptor, ELF_C_READ, NULL);
        return NULL;
    }
    pt_bytes copy;
    PT_TRY(pt_file_load(file, image->offset, image->size, &debug->arena, &copy));
    debug->elf = elf_memory((char *)copy.data, copy.size);
    return NULL;
}

pt_error *pt_debug_file_open(pt_debug_file *debug, const pt_image *image) {
    if (image->format != PT_IMAGE_ELF)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "only ELF debug info is supported");
    elf_version(EV_CURRENT);
    PT_TRY(open_elf(debug, image));
    if (!debug->elf)
        return pt_error_new(PT_ERROR_MALFORMED, "its debug info cannot be read: %s",
                            elf_errmsg(-1));
    debug->dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
    return debug->dwarf ? NULL : pt_debug_file_error();
}

void pt_debug_file_close(pt_debug_file *debug) {
    dwarf_end(debug->dwarf);
    elf_end(debug->elf);
    pt_arena_free(&debug->arena);
    *debug = (pt_debug_file){0};
}
