#include "symbols.h"

#include "array.h"
#include "expand.h"
#include "format/offload.h"
#include "format/offload_bundle.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

static const char no_memory[] = "out of memory";
static const char damaged[] = "its code object is damaged";

typedef struct {
    const char *data;
    size_t size;
} bytes;

static bool holds(bytes image, uint64_t offset, uint64_t size) {
    return offset <= image.size && size <= image.size - offset;
}

static bool read_at(bytes image, uint64_t offset, void *to, size_t size) {
    return holds(image, offset, size) && memcpy(to, image.data + offset, size);
}

/* Stops at the first difference, so it never reads far into an image of unknown size. */
static bool starts_with(bytes image, const char *prefix) {
    return holds(image, 0, strlen(prefix)) && strncmp(image.data, prefix, strlen(prefix)) == 0;
}

static const char *find_text(bytes text, const char *wanted) {
    return memmem(text.data, text.size, wanted, strlen(wanted));
}

bool pt_is_profile_name(const char *name) {
    bytes text = {name, SIZE_MAX};
    return starts_with(text, "__prof") || starts_with(text, "__llvm_pr");
}

bool pt_is_table_name(const char *name) {
    return starts_with((bytes){name, SIZE_MAX}, PT_OFFLOAD_TABLE_PREFIX);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool pt_has_symbol(const pt_symbols *symbols, const char *name) {
    return symbols->count && bsearch((const void *)&name, (const void *)symbols->names,
                                     symbols->count, sizeof name, compare_names);
}

void pt_free_symbols(pt_symbols *symbols) {
    for (size_t i = 0; i < symbols->count; i++)
        free(symbols->names[i]);
    free((void *)symbols->names);
    *symbols = (pt_symbols){0};
}

/* HSA's loader passes over local symbols, and HIP cannot give the address of an empty one. */
static bool is_loaded_variable(const Elf64_Sym *symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT &&
           ELF64_ST_BIND(symbol->st_info) != STB_LOCAL && symbol->st_shndx != SHN_UNDEF &&
           symbol->st_size;
}

static const char *list_table(bytes elf, const Elf64_Shdr *table, const Elf64_Shdr *strings,
                              pt_symbols *symbols) {
    if (!strings->sh_size || !holds(elf, strings->sh_offset, strings->sh_size) ||
        !holds(elf, table->sh_offset, table->sh_size) ||
        elf.data[strings->sh_offset + strings->sh_size - 1] != '\0')
        return damaged;
    /* Names may share their tails, but not so much that their copies dwarf the file. */
    enum { MOST_SHARING = 16 };
    uint64_t copied = 0;
    for (uint64_t i = 0; i < table->sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, elf.data + table->sh_offset + i * sizeof symbol, sizeof symbol);
        if (!is_loaded_variable(&symbol) || symbol.st_name >= strings->sh_size)
            continue;
        const char *name = elf.data + strings->sh_offset + symbol.st_name;
        if (!pt_is_profile_name(name))
            continue;
        if ((copied += strlen(name)) / MOST_SHARING > strings->sh_size)
            return damaged;
        if (!pt_make_room((void *)&symbols->names, symbols->count, &symbols->capacity,
                          sizeof name) ||
            !(symbols->names[symbols->count] = strdup(name)))
            return no_memory;
        symbols->count++;
    }
    if (symbols->count)
        qsort((void *)symbols->names, symbols->count, sizeof *symbols->names, compare_names);
    return NULL;
}

static const char *list_code_object(bytes elf, pt_symbols *symbols) {
    Elf64_Ehdr header;
    if (!starts_with(elf, ELFMAG) || !read_at(elf, 0, &header, sizeof header) ||
        header.e_ident[EI_CLASS] != ELFCLASS64)
        return "its device code is in an unknown format";
    Elf64_Shdr table, strings;
    for (unsigned i = 0; i < header.e_shnum; i++) {
        if (!read_at(elf, header.e_shoff + i * sizeof table, &table, sizeof table))
            break;
        if (table.sh_type == SHT_DYNSYM &&
            read_at(elf, header.e_shoff + table.sh_link * sizeof strings, &strings, sizeof strings))
            return list_table(elf, &table, &strings, symbols);
    }
    return damaged;
}

/* How well a bundle's entry suits a device. HIP takes one of the best. */
typedef enum {
    UNSUITED,
    RELATED,  /* generic code of the same major version, which a later HIP may accept */
    PORTABLE, /* SPIR-V, which HIP compiles as it loads, so its symbols cannot be listed */
    GENERIC,
    EXACT,
    FORCED, /* SPIR-V that the user told HIP to prefer */
} suitability;

/* Takes the text up to the next colon. */
static bytes next_field(bytes *rest) {
    const char *colon = memchr(rest->data, ':', rest->size);
    bytes field = {rest->data, colon ? (size_t)(colon - rest->data) : rest->size};
    size_t used = field.size + (colon != NULL);
    *rest = (bytes){rest->data + used, rest->size - used};
    return field;
}

static bool equals(bytes text, const char *wanted) {
    return text.size == strlen(wanted) && starts_with(text, wanted);
}

/* Whether HIP takes `generic` code for the processor. Several families share a major version. */
static bool is_of_family(bytes generic, bytes processor) {
    static const struct {
        const char *name, *stem, *steppings;
    } families[] = {
        {"gfx9-generic", "gfx90", "02469c"},      {"gfx9-4-generic", "gfx94", "2"},
        {"gfx9-4-generic", "gfx95", "0"},         {"gfx10-1-generic", "gfx101", "0123"},
        {"gfx10-3-generic", "gfx103", "0123456"}, {"gfx11-generic", "gfx110", "0123"},
        {"gfx11-generic", "gfx115", "0123"},      {"gfx12-generic", "gfx120", "01"},
    };
    for (size_t i = 0; i < sizeof families / sizeof families[0]; i++)
        if (equals(generic, families[i].name) && starts_with(processor, families[i].stem) &&
            strchr(families[i].steppings, processor.data[processor.size - 1]))
            return true;
    return false;
}

static bool is_of_major_version(bytes generic, bytes processor) {
    enum { MINOR_AND_STEPPING = 2 };
    size_t major = processor.size - MINOR_AND_STEPPING;
    return processor.size > MINOR_AND_STEPPING && generic.size > major &&
           memcmp(generic.data, processor.data, major) == 0 && generic.data[major] == '-';
}

static bool is_spirv_forced(void) {
    const char *value = getenv("HIP_FORCE_SPIRV_CODEOBJECT");
    return value && (strcmp(value, "true") == 0 || strtol(value, NULL, 10) != 0);
}

static suitability judge_entry(bytes id, const char *target) {
    const char *start = find_text(id, "gfx");
    if (!start && find_text(id, "spirv"))
        return is_spirv_forced() ? FORCED : PORTABLE;
    if (!start)
        return UNSUITED;
    bytes wanted = {start, id.size - (size_t)(start - id.data)}, device = {target, strlen(target)};
    bytes wanted_processor = next_field(&wanted), processor = next_field(&device);
    while (wanted.size) {
        bytes feature = next_field(&wanted);
        if (!memmem(device.data, device.size, feature.data, feature.size))
            return UNSUITED;
    }
    if (wanted_processor.size == processor.size &&
        memcmp(wanted_processor.data, processor.data, processor.size) == 0)
        return EXACT;
    if (is_of_family(wanted_processor, processor))
        return GENERIC;
    return is_of_major_version(wanted_processor, processor) ? RELATED : UNSUITED;
}

static void keep_common(pt_symbols *symbols, const pt_symbols *others) {
    size_t kept = 0;
    for (size_t i = 0; i < symbols->count; i++) {
        if (pt_has_symbol(others, symbols->names[i]))
            symbols->names[kept++] = symbols->names[i];
        else
            free(symbols->names[i]);
    }
    symbols->count = kept;
}

/* Where several entries suit equally well, only the names that all of them have are safe. */
static const char *list_bundle(bytes bundle, const char *target, pt_symbols *symbols) {
    enum { MOST_ENTRIES = 1024 };
    uint64_t count, at = strlen(PT_BUNDLE_MAGIC);
    if (!read_at(bundle, at, &count, sizeof count) || count > MOST_ENTRIES)
        return damaged;
    suitability best = UNSUITED;
    pt_bundle_entry entry;
    for (at += sizeof count; count--; at += sizeof entry + entry.id_size) {
        if (!read_at(bundle, at, &entry, sizeof entry) ||
            !holds(bundle, at + sizeof entry, entry.id_size) ||
            !holds(bundle, entry.offset, entry.size))
            return damaged;
        suitability fit =
            judge_entry((bytes){bundle.data + at + sizeof entry, entry.id_size}, target);
        if ((fit == RELATED || fit == GENERIC || fit == EXACT) && fit >= best) {
            pt_symbols found = {0};
            const char *failure =
                list_code_object((bytes){bundle.data + entry.offset, entry.size}, &found);
            if (fit == best)
                keep_common(&found, symbols);
            pt_free_symbols(symbols);
            *symbols = found;
            if (failure)
                return failure;
        }
        best = fit > best ? fit : best;
    }
    if (best == FORCED)
        return "HIP_FORCE_SPIRV_CODEOBJECT makes HIP load its SPIR-V";
    return best == PORTABLE ? "its device code is SPIR-V; build it for this GPU" : NULL;
}

const char *pt_list_symbols(const void *image, size_t size, const char *target,
                            pt_symbols *symbols) {
    bytes plain = {image, size};
    void *expanded = NULL;
    const char *failure = NULL;
    if (starts_with(plain, PT_COMPRESSED_BUNDLE_MAGIC)) {
        failure = pt_expand_bundle(image, size, &expanded, &plain.size);
        plain.data = expanded;
    }
    if (!failure)
        failure = starts_with(plain, PT_BUNDLE_MAGIC) ? list_bundle(plain, target, symbols)
                                                      : list_code_object(plain, symbols);
    free(expanded);
    if (failure)
        pt_free_symbols(symbols);
    return failure;
}
