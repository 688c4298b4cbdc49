#include "standin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

/* Versions 2 and 3 differ in the width of their two sizes. */
static const uint8_t *expand(const uint8_t *image) {
    size_t width = image[4] == 3 ? 8 : 4, header = 16 + 2 * width, total = 0, size = 0;
    memcpy(&total, image + 8, width);
    memcpy(&size, image + 8 + width, width);
    static uint8_t plain[1 << 20];
    if (image[6] ? ZSTD_decompress(plain, sizeof plain, image + header, total - header) != size
                 : uncompress(plain, &size, image + header, total - header) != Z_OK)
        abort();
    return plain;
}

static const uint8_t *find_entry(const uint8_t *bundle, const char *processor) {
    static const char *const features[] = {"", ":xnack-", ":sramecc+", ":sramecc+:xnack-"};
    uint64_t count, entry[3];
    memcpy(&count, bundle + 24, sizeof count);
    for (const uint8_t *at = bundle + 32; count--; at += sizeof entry + entry[2]) {
        memcpy(entry, at, sizeof entry);
        for (size_t i = 0; i < 4; i++) {
            char ending[64];
            size_t size = (size_t)sprintf(ending, "-%s%s", processor, features[i]);
            if (size <= entry[2] && memcmp(at + sizeof entry + entry[2] - size, ending, size) == 0)
                return bundle + entry[0];
        }
    }
    return NULL;
}

static const uint8_t *unbundle(const uint8_t *image, const char *architecture) {
    if (memcmp(image, ELFMAG, SELFMAG) == 0)
        return image;
    if (memcmp(image, "CCOB", 4) == 0)
        image = expand(image);
    if (memcmp(image, "__CLANG_OFFLOAD_BUNDLE__", 24) != 0)
        return NULL;
    const uint8_t *native = find_entry(image, architecture);
    if (!native && strcmp(architecture, "gfx942") == 0)
        native = find_entry(image, "gfx9-4-generic");
    /* What HIP would compile from SPIR-V is stood for by the code object in that entry. */
    return native && !getenv("HIP_FORCE_SPIRV_CODEOBJECT") ? native
                                                           : find_entry(image, "amdgcnspirv");
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const device_symbol *)a)->name, ((const device_symbol *)b)->name);
}

/* False if one is undefined. */
static bool read_symbols(code_object *object, const Elf64_Shdr *table, const Elf64_Shdr *strings) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)(object->memory + table->sh_addr);
    object->symbol_count = table->sh_size / sizeof *symbols;
    for (size_t i = 1; i < object->symbol_count; i++)
        if (symbols[i].st_shndx == SHN_UNDEF)
            return false;
    object->symbols = calloc(object->symbol_count, sizeof *object->symbols);
    for (size_t i = 0; i < object->symbol_count; i++)
        object->symbols[i] = (device_symbol){.name = (const char *)object->memory +
                                                     strings->sh_addr + symbols[i].st_name,
                                             .address = object->memory + symbols[i].st_value,
                                             .size = symbols[i].st_size};
    qsort(object->symbols, object->symbol_count, sizeof *object->symbols, compare_names);
    for (device_symbol *at = object->symbols; at < object->symbols + object->symbol_count; at++)
        for (size_t i = 0; i < at->size; i++)
            object->owners[(size_t)(at->address - object->memory) + i] = at;
    return true;
}

static void relocate(code_object *object, const Elf64_Shdr *table, const Elf64_Shdr *symbol_table) {
    const Elf64_Rela *entries = (const Elf64_Rela *)(object->memory + table->sh_addr);
    const Elf64_Sym *symbols = (const Elf64_Sym *)(object->memory + symbol_table->sh_addr);
    for (size_t i = 0; i < table->sh_size / sizeof *entries; i++) {
        uint64_t value = (uintptr_t)object->memory + (uint64_t)entries[i].r_addend +
                         symbols[ELF64_R_SYM(entries[i].r_info)].st_value;
        memcpy(object->memory + entries[i].r_offset, &value, sizeof value);
    }
}

code_object *load_code_object(const void *image, const char *architecture) {
    const uint8_t *file = unbundle(image, architecture);
    if (!file)
        return NULL;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    const Elf64_Phdr *segments = (const Elf64_Phdr *)(file + header->e_phoff);
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
    code_object *object = calloc(1, sizeof *object);
    object->size = 1;
    for (const Elf64_Phdr *at = segments; at < segments + header->e_phnum; at++)
        if (at->p_type == PT_LOAD)
            object->size = at->p_vaddr + at->p_memsz;
    object->memory = calloc(1, object->size);
    object->owners = (device_symbol **)calloc(object->size, sizeof *object->owners);
    for (const Elf64_Phdr *at = segments; at < segments + header->e_phnum; at++)
        if (at->p_type == PT_LOAD)
            memcpy(object->memory + at->p_vaddr, file + at->p_offset, at->p_filesz);
    for (const Elf64_Shdr *at = sections; at < sections + header->e_shnum; at++) {
        if (at->sh_type == SHT_DYNSYM && !read_symbols(object, at, &sections[at->sh_link]))
            return NULL;
        if (at->sh_type == SHT_RELA)
            relocate(object, at, &sections[at->sh_link]);
    }
    return object;
}

device_symbol *find_symbol(const code_object *object, const char *name) {
    return bsearch(&(device_symbol){.name = name}, object->symbols, object->symbol_count,
                   sizeof *object->symbols, compare_names);
}
