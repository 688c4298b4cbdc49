#include "profile/correlate/debug_file.h"

#include <errno.h>
#include <gelf.h>
#include <stdio.h>

/* A lack of memory must not pass for damage, or --failure-mode=all would skip a good profile. */
static pt_error *unreadable(const char *cause) {
    if (errno == ENOMEM)
        return pt_error_no_memory();
    return pt_error_new(PT_ERROR_MALFORMED, "its debug info cannot be read: %s", cause);
}

pt_error *pt_debug_file_error(void) { return unreadable(dwarf_errmsg(-1)); }

pt_error *pt_check_debug_strings(Dwarf *dwarf) {
    Elf *elf = dwarf_getelf(dwarf);
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return pt_error_new(PT_ERROR_MALFORMED, "its sections have no names");
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || !strstr(name, "debug_") || !strstr(name, "_str") || strstr(name, "_offsets"))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        if (data && data->d_buf && data->d_size && ((char *)data->d_buf)[data->d_size - 1])
            return pt_error_new(PT_ERROR_MALFORMED, "its section %s ends inside a string", name);
    }
    return NULL;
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

enum { MAX_DEBUG_SECTIONS = 32, ELF_NAME_SIZE = 24 };

/* libdw reads only ELF. This is the least of it that can hold another format's debug sections. */
typedef struct {
    Elf64_Ehdr header;
    Elf64_Shdr sections[MAX_DEBUG_SECTIONS]; /* the null section and the names come first */
    char names[MAX_DEBUG_SECTIONS][ELF_NAME_SIZE];
} elf_wrapper;

static bool is_debug_section(const pt_section *section) {
    return section->has_contents &&
           (section->kind == PT_SECTION_DEBUG_INFO || section->kind == PT_SECTION_DEBUG_OTHER);
}

static void start_wrapper(elf_wrapper *wrapper) {
    *wrapper = (elf_wrapper){
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                               PT_HOST_IS_BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT},
                   .e_type = ET_EXEC,
                   .e_version = EV_CURRENT,
                   .e_shoff = offsetof(elf_wrapper, sections),
                   .e_ehsize = sizeof(Elf64_Ehdr),
                   .e_shentsize = sizeof(Elf64_Shdr),
                   .e_shnum = 2,
                   .e_shstrndx = 1},
        .sections[1] = {.sh_type = SHT_STRTAB,
                        .sh_offset = offsetof(elf_wrapper, names),
                        .sh_size = sizeof wrapper->names},
    };
}

static void add_to_wrapper(elf_wrapper *wrapper, const pt_section *section, size_t offset) {
    unsigned index = wrapper->header.e_shnum++;
    wrapper->sections[index] = (Elf64_Shdr){.sh_name = index * ELF_NAME_SIZE,
                                            .sh_type = SHT_PROGBITS,
                                            .sh_offset = offset,
                                            .sh_size = section->size};
    /* Mach-O has "__" for ELF's ".", and cuts names at 16 characters. */
    bool was_cut = strcmp(section->name, "__debug_str_offs") == 0;
    snprintf(wrapper->names[index], ELF_NAME_SIZE, ".%s%s", section->name + 2,
             was_cut ? "ets" : "");
}

static pt_error *open_macho(pt_debug_file *debug, const pt_image *image) {
    uint64_t total = 0;
    size_t count = 2;
    for (size_t i = 0; i < image->section_count; i++) {
        count += is_debug_section(&image->sections[i]);
        total += is_debug_section(&image->sections[i]) ? image->sections[i].size : 0;
    }
    if (count > MAX_DEBUG_SECTIONS || total > image->size || total > SIZE_MAX / 2)
        return pt_error_new(PT_ERROR_MALFORMED, "its debug sections repeat or overlap");
    elf_wrapper *wrapper = pt_arena_alloc(&debug->arena, sizeof *wrapper + (size_t)total);
    PT_TRY_ALLOC(wrapper);
    start_wrapper(wrapper);

    size_t size = sizeof *wrapper;
    for (const pt_section *section = image->sections;
         section < image->sections + image->section_count; section++) {
        if (!is_debug_section(section))
            continue;
        add_to_wrapper(wrapper, section, size);
        PT_TRY(pt_file_read_at(image->file, image->offset + section->offset, (char *)wrapper + size,
                               (size_t)section->size));
        size += (size_t)section->size;
    }
    debug->elf = elf_memory((char *)wrapper, size);
    return NULL;
}

pt_error *pt_debug_file_open(pt_debug_file *debug, const pt_image *image) {
    elf_version(EV_CURRENT);
    errno = 0;
    if (image->format == PT_IMAGE_ELF)
        PT_TRY(open_elf(debug, image));
    else if (image->format == PT_IMAGE_MACHO && image->big_endian == PT_HOST_IS_BIG_ENDIAN)
        PT_TRY(open_macho(debug, image));
    else
        return pt_error_new(
            PT_ERROR_UNSUPPORTED,
            "debug info is read only from ELF, and from Mach-O of this machine's byte order");
    if (!debug->elf)
        return unreadable(elf_errmsg(-1));
    debug->dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
    return debug->dwarf ? pt_check_debug_strings(debug->dwarf) : pt_debug_file_error();
}

void pt_debug_file_close(pt_debug_file *debug) {
    dwarf_end(debug->dwarf);
    elf_end(debug->elf);
    pt_arena_free(&debug->arena);
    *debug = (pt_debug_file){0};
}
