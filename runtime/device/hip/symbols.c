#include "symbols.h"

#include <elf.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t size;
} image_bytes;

static bool holds(image_bytes image, uint64_t offset, uint64_t size) {
    return offset <= image.size && size <= image.size - offset;
}

static bool read_at(image_bytes image, uint64_t offset, void *to, size_t size) {
    return holds(image, offset, size) && memcpy(to, image.data + offset, size);
}

/* Stops at the first difference, so it never reads far into an image of unknown size. */
static bool starts_with(image_bytes image, const char *prefix) {
    return holds(image, 0, strlen(prefix)) && strncmp(image.data, prefix, strlen(prefix)) == 0;
}

/* A bundle is its magic, a u64 count, and per entry {u64 offset, u64 size, u64 id size, id}. */
static image_bytes choose_code_object(image_bytes image, const char *architecture) {
    static const char magic[] = "__CLANG_OFFLOAD_BUNDLE__";
    uint64_t count, entry[3], at = sizeof magic - 1;
    if (!starts_with(image, magic) || !read_at(image, at, &count, sizeof count))
        return image;
    image_bytes chosen = image;
    for (at += sizeof count; count-- && read_at(image, at, entry, sizeof entry); at += entry[2]) {
        at += sizeof entry;
        if (!holds(image, at, entry[2]) || !holds(image, entry[0], entry[1]))
            break;
        image_bytes member = {image.data + entry[0], entry[1]};
        if (starts_with(member, ELFMAG) &&
            (chosen.data == image.data ||
             memmem(image.data + at, entry[2], architecture, strlen(architecture))))
            chosen = member;
    }
    return chosen;
}

static void list_table(image_bytes elf, const Elf64_Shdr *symbols, const Elf64_Shdr *strings,
                       pt_symbol_visitor *visit, void *context) {
    if (!strings->sh_size || !holds(elf, strings->sh_offset, strings->sh_size) ||
        !holds(elf, symbols->sh_offset, symbols->sh_size) ||
        elf.data[strings->sh_offset + strings->sh_size - 1] != '\0')
        return;
    for (uint64_t i = 0; i < symbols->sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, elf.data + symbols->sh_offset + i * sizeof symbol, sizeof symbol);
        if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || !symbol.st_size ||
            symbol.st_name >= strings->sh_size)
            continue;
        const char *name = elf.data + strings->sh_offset + symbol.st_name;
        if (strncmp(name, "__prof", 6) == 0 || strncmp(name, "__llvm_pr", 9) == 0)
            visit(context, name);
    }
}

bool pt_list_profile_symbols(const void *image, size_t size, const char *architecture,
                             pt_symbol_visitor *visit, void *context) {
    image_bytes elf = choose_code_object((image_bytes){image, size}, architecture);
    Elf64_Ehdr header;
    if (!starts_with(elf, ELFMAG) || !read_at(elf, 0, &header, sizeof header) ||
        header.e_ident[EI_CLASS] != ELFCLASS64)
        return false;
    Elf64_Shdr symbols, strings;
    for (unsigned i = 0; i < header.e_shnum; i++) {
        if (!read_at(elf, header.e_shoff + i * sizeof symbols, &symbols, sizeof symbols))
            return false;
        if (symbols.sh_type == SHT_DYNSYM &&
            read_at(elf, header.e_shoff + symbols.sh_link * sizeof strings, &strings,
                    sizeof strings)) {
            list_table(elf, &symbols, &strings, visit, context);
            return true;
        }
    }
    return false;
}
