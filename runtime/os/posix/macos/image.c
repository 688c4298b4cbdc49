/* The loader has checked the load commands of an image that runs. */
#include "os/posix/macos/image.h"

#include "os/unix/calls.h"
#include "os/unix/sections.h"

#include <mach-o/loader.h>
#include <mach-o/nlist.h>
#include <string.h>

typedef const struct segment_command_64 load_command; /* only a segment's has all the fields */

static load_command *first_command(const pt_binary *image) {
    return (load_command *)((const struct mach_header_64 *)image->headers + 1);
}

static load_command *next_command(load_command *command) {
    return (load_command *)((const char *)command + command->cmdsize);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the names are declared here
#define FOR_EACH_COMMAND(command, type, image)                                                     \
    for (load_command *command = first_command(image),                                             \
                      *end = (load_command *)((const char *)command +                              \
                                              ((const struct mach_header_64 *)(image)->headers)    \
                                                  ->sizeofcmds);                                   \
         command < end; command = next_command(command))                                           \
        if (command->cmd == (type))

#define FOR_EACH_SECTION(section, image)                                                           \
    FOR_EACH_COMMAND(segment, LC_SEGMENT_64, image)                                                \
    for (const struct section_64 *section = (const struct section_64 *)(segment + 1);              \
         section < (const struct section_64 *)(segment + 1) + segment->nsects; section++)
// NOLINTEND(bugprone-macro-parentheses)

pt_binary pt_image_at(const void *header) {
    pt_binary image = {.path = "",
                       .base = (uintptr_t)header,
                       .headers = header,
                       .header_count = 1,
                       .is_program =
                           ((const struct mach_header_64 *)header)->filetype == MH_EXECUTE};
    uintptr_t last = 0;
    FOR_EACH_COMMAND(segment, LC_SEGMENT_64, &image) {
        if (strcmp(segment->segname, SEG_TEXT) == 0) /* which starts with the header */
            image.bias = image.base - segment->vmaddr;
        last = segment->vmaddr + segment->vmsize > last ? segment->vmaddr + segment->vmsize : last;
    }
    image.span = image.bias + last - image.base;
    FOR_EACH_COMMAND(command, LC_UUID, &image) {
        struct uuid_command *id = (struct uuid_command *)command;
        image.build_id = (pt_range){id->uuid, sizeof id->uuid};
    }
    return image;
}

static bool is_named(const struct section_64 *section, const char *name) {
    return strncmp(section->sectname, name, sizeof section->sectname) == 0;
}

pt_range pt_find_section(const pt_binary *image, const char *name) {
    FOR_EACH_SECTION(section, image) {
        if (is_named(section, name))
            return (pt_range){(uint8_t *)(image->bias + section->addr), section->size};
    }
    return (pt_range){0};
}

bool pt_holds_only_idle_sections(const pt_binary *image, pt_range range) {
    FOR_EACH_SECTION(section, image) {
        char name[sizeof section->sectname + 1] = "";
        memcpy(name, section->sectname, sizeof section->sectname);
        if (section->size && pt_range_has(range, image->bias + section->addr) &&
            !pt_is_idle_section(name))
            return false;
    }
    return true;
}

/* The tables are in the last segment, and are found by their offsets in the file. */
typedef struct {
    const struct nlist_64 *symbols;
    const char *names;
    const uint32_t *slot_symbols; /* for each slot of each section of imports, its symbol's index */
} import_tables;

static import_tables find_import_tables(const pt_binary *image) {
    import_tables tables = {0};
    FOR_EACH_COMMAND(segment, LC_SEGMENT_64, image) {
        if (strcmp(segment->segname, SEG_LINKEDIT) != 0)
            continue;
        uintptr_t file = image->bias + segment->vmaddr - segment->fileoff;
        for (load_command *command = first_command(image); command < end;
             command = next_command(command)) {
            const struct symtab_command *table = (const struct symtab_command *)command;
            if (command->cmd == LC_SYMTAB) {
                tables.symbols = (const struct nlist_64 *)(file + table->symoff);
                tables.names = (const char *)(file + table->stroff);
            }
            const struct dysymtab_command *dynamic = (const struct dysymtab_command *)command;
            if (command->cmd == LC_DYSYMTAB && dynamic->nindirectsyms)
                tables.slot_symbols = (const uint32_t *)(file + dynamic->indirectsymoff);
        }
    }
    return tables;
}

static void store_import(uintptr_t *slot, uintptr_t address, bool is_read_only) {
    size_t size = pt_os_page_size();
    void *page = (void *)((uintptr_t)slot / size * size);
    if (is_read_only && PT_CALL(mprotect, page, size, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n(slot, address, __ATOMIC_RELEASE);
    if (is_read_only)
        PT_CALL(mprotect, page, size, PROT_READ);
}

void pt_rebind_imports(const pt_binary *image, pt_import_chooser *choose) {
    import_tables tables = find_import_tables(image);
    if (!tables.symbols || !tables.slot_symbols)
        return;
    FOR_EACH_SECTION(section, image) {
        uint32_t type = section->flags & SECTION_TYPE;
        if (type != S_LAZY_SYMBOL_POINTERS && type != S_NON_LAZY_SYMBOL_POINTERS)
            continue;
        uintptr_t *slots = (uintptr_t *)(image->bias + section->addr);
        for (size_t i = 0; i < section->size / sizeof *slots; i++) {
            uint32_t index = tables.slot_symbols[section->reserved1 + i];
            if (index & (INDIRECT_SYMBOL_LOCAL | INDIRECT_SYMBOL_ABS) ||
                (tables.symbols[index].n_type & N_TYPE) != N_UNDF)
                continue;
            uintptr_t address =
                choose(image, tables.names + tables.symbols[index].n_un.n_strx, slots[i]);
            if (address)
                store_import(&slots[i], address, segment->flags & SG_READ_ONLY);
        }
    }
}

/* Only for an image that was linked without an id. A debugger's breakpoints change these bytes. */
void pt_os_put_contents(const pt_binary *binary, pt_sink *sink) {
    FOR_EACH_COMMAND(segment, LC_SEGMENT_64, binary) {
        if (strcmp(segment->segname, SEG_TEXT) == 0)
            sink->put(sink->context, binary->headers, segment->filesize);
    }
}
