#include "standin.h"

#include <stdlib.h>
#include <string.h>

static const uint8_t *unbundle(const uint8_t *image, const char *architecture) {
    if (memcmp(image, ELFMAG, SELFMAG) == 0)
        return image;
    if (memcmp(image, "__CLANG_OFFLOAD_BUNDLE__", 24) != 0)
        return NULL;
    uint64_t count, entry[3];
    memcpy(&count, image + 24, sizeof count);
    for (const uint8_t *at = image + 32; count--; at += sizeof entry + entry[2]) {
        memcpy(entry, at, sizeof entry);
        if (memmem(at + sizeof entry, entry[2], architecture, strlen(architecture)))
            return image + entry[0];
    }
    return NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const device_symbol *)a)->name, ((const device_symbol *)b)->name);
}

static void read_symbols(code_object *object, const Elf64_Shdr *table, const Elf64_Shdr *strings) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)(object->memory + table->sh_addr);
    object->symbol_count = table->sh_size / sizeof *symbols;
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
        if (at->sh_type == SHT_DYNSYM)
            read_symbols(object, at, &sections[at->sh_link]);
        if (at->sh_type == SHT_RELA)
            relocate(object, at, &sections[at->sh_link]);
    }
    return object;
}

device_symbol *find_symbol(const code_object *object, const char *name) {
    return bsearch(&(device_symbol){.name = name}, object->symbols, object->symbol_count,
                   sizeof *object->symbols, compare_names);
}
