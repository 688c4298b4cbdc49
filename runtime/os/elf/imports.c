/*
 * Points imported functions at hooks, by changing the addresses that the loader has stored in each
 * binary; and for what it binds later, the addresses in the symbol tables that it will look in.
 * Unlike defining the functions, this changes no link and exports nothing, and it keeps whatever
 * was preloaded in front of libc.
 */
#include "os/elf/imports.h"

#include "os/elf/binary.h"
#include "os/unix/calls.h"

#include <string.h>
#include <sys/mman.h>

typedef ElfW(Sym) elf_symbol;

#ifdef __i386__
typedef Elf32_Rel elf_relocation;
enum { RELOCATIONS = DT_REL, RELOCATIONS_SIZE = DT_RELSZ, RELATIVE_COUNT = DT_RELCOUNT };
#define SYMBOL_OF ELF32_R_SYM
#define IS_CALL(info) (ELF32_R_TYPE(info) == R_386_JMP_SLOT)
#else
typedef Elf64_Rela elf_relocation;
enum { RELOCATIONS = DT_RELA, RELOCATIONS_SIZE = DT_RELASZ, RELATIVE_COUNT = DT_RELACOUNT };
#define SYMBOL_OF ELF64_R_SYM
#if defined(__aarch64__)
#define IS_CALL(info) (ELF64_R_TYPE(info) == R_AARCH64_JUMP_SLOT)
#elif defined(__FreeBSD__)
#define IS_CALL(info) (ELF64_R_TYPE(info) == R_X86_64_JMP_SLOT)
#else
#define IS_CALL(info) (ELF64_R_TYPE(info) == R_X86_64_JUMP_SLOT)
#endif
#endif

/* `proftally flags --rust` has the link define it. */
extern const char pt_is_rust[] PT_WEAK_HIDDEN;

typedef struct {
    const pt_binary *binary;
    const elf_symbol *symbols;
    const char *names;
    const uint32_t *hash_table;
    const uint32_t *old_hash_table;
    const uint16_t *versions;
    unsigned traits;
    pt_range relocations; /* without the relative ones that lead */
    pt_range call_relocations;
} dynamic_section;

static dynamic_section read_dynamic_section(const pt_binary *binary) {
    dynamic_section section = {.binary = binary};
    size_t relative_size = 0;
    const ElfW(Dyn) *entry = (const ElfW(Dyn) *)pt_find_header(binary, PT_DYNAMIC).begin;
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        size_t number = entry->d_un.d_val;
        /* The loader has added the bias already where it could write to the section. */
        uint8_t *address = (uint8_t *)(number + (pt_binary_has(binary, number) ? 0 : binary->bias));
        switch (entry->d_tag) { // NOLINT(bugprone-switch-missing-default-case)
        case DT_SYMTAB:
            section.symbols = (const elf_symbol *)address;
            break;
        case DT_STRTAB:
            section.names = (const char *)address;
            break;
        case DT_GNU_HASH:
            section.hash_table = (const uint32_t *)address;
            break;
        case DT_HASH:
            section.old_hash_table = (const uint32_t *)address;
            break;
        case DT_VERSYM:
            section.versions = (const uint16_t *)address;
            break;
        case DT_RPATH:
            section.traits |= PT_INHERITED_SEARCH_PATH;
            break;
        case DT_RUNPATH:
            section.traits |= PT_OWN_SEARCH_PATH;
            break;
        case DT_FLAGS_1:
            section.traits |= (number & DF_1_NODEFLIB ? PT_OWN_SEARCH_PATH : 0) |
                              (number & DF_1_NODELETE ? PT_NEVER_UNLOADED : 0);
            break;
        case RELOCATIONS:
            section.relocations.begin = address;
            break;
        case RELOCATIONS_SIZE:
            section.relocations.size = number;
            break;
        case RELATIVE_COUNT:
            relative_size = number * sizeof(elf_relocation);
            break;
        case DT_JMPREL:
            section.call_relocations.begin = address;
            break;
        case DT_PLTRELSZ:
            section.call_relocations.size = number;
            break;
        }
    }
    if (relative_size && relative_size <= section.relocations.size) {
        section.relocations.begin += relative_size;
        section.relocations.size -= relative_size;
    }
    return section;
}

static bool is_old_version(const dynamic_section *section, const elf_symbol *symbol) {
    return section->versions && section->versions[symbol - section->symbols] & 0x8000;
}

static bool is_wanted(const dynamic_section *section, const elf_symbol *symbol, const char *name,
                      uintptr_t value) {
    return symbol->st_shndx != SHN_UNDEF &&
           (value ? symbol->st_value == value : !is_old_version(section, symbol)) &&
           strcmp(section->names + symbol->st_name, name) == 0;
}

/* System V's table: two counts, buckets, and a link for each symbol. */
static const elf_symbol *find_in_old_table(const dynamic_section *section, const char *name,
                                           uintptr_t value) {
    uint32_t hash = 0;
    for (const char *at = name; *at; at++) {
        hash = (hash << 4) + (uint8_t)*at;
        hash = (hash ^ (hash >> 28 << 4)) & 0xfffffff;
    }
    const uint32_t *header = section->old_hash_table;
    for (uint32_t index = header[0] ? header[2 + hash % header[0]] : 0; index;
         index = header[2 + header[0] + index])
        if (is_wanted(section, &section->symbols[index], name, value))
            return &section->symbols[index];
    return NULL;
}

/*
 * Gives the name's current version; or with `value`, any version that has that. A GNU hash table
 * has a header, a Bloom filter, buckets, and chains of hashes.
 */
static const elf_symbol *find_definition(const dynamic_section *section, const char *name,
                                         uintptr_t value) {
    if (!section->symbols || !section->names)
        return NULL;
    if (!section->hash_table)
        return section->old_hash_table ? find_in_old_table(section, name, value) : NULL;
    uint32_t hash = 5381;
    for (const char *at = name; *at; at++)
        hash = 33 * hash + (uint8_t)*at;
    const uint32_t *header = section->hash_table;
    const uint32_t *buckets = header + 4 + sizeof(uintptr_t) / 4 * header[2];
    const uint32_t *chain = buckets + header[0];
    for (uint32_t index = header[0] ? buckets[hash % header[0]] : 0; index >= header[1] && index;
         index++) {
        const elf_symbol *symbol = &section->symbols[index];
        uint32_t link = chain[index - header[1]];
        if ((link | 1) == (hash | 1) && is_wanted(section, symbol, name, value))
            return symbol;
        if (link & 1)
            break;
    }
    return NULL;
}

/* Those of the watched binaries, the program's first. */
typedef struct {
    pt_range memory;
    const dynamic_section *first;
    const dynamic_section *end;
} section_list;

static bool read_sections(const pt_binary *binaries, size_t count, section_list *list) {
    if (pt_os_allocate(&list->memory, count * sizeof(dynamic_section)))
        return false;
    dynamic_section *sections = (dynamic_section *)list->memory.begin;
    for (size_t i = 0; i < count; i++)
        sections[i] = read_dynamic_section(&binaries[i]);
    list->first = sections;
    list->end = sections + count;
    return true;
}

/* As the loader does, takes the first definition. Leaves the target 0 unless it is a library's. */
static void resolve(const section_list *sections, pt_hook *hook) {
    for (const dynamic_section *section = sections->first; section < sections->end; section++) {
        const elf_symbol *symbol = find_definition(section, hook->name, 0);
        if (!symbol)
            continue;
        hook->is_in_program = section == sections->first;
        if (!hook->is_in_program && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC)
            *hook->target = section->binary->bias + symbol->st_value;
        return;
    }
}

typedef struct {
    section_list sections;
    pt_hook_list *hooks;
    uint64_t initials[256]; /* for a name's first letter, a bit for each second letter */
    bool has_runtime;       /* the binary in hand */
    bool failed;
} redirection;

static uint64_t second_letter_bit(const char *name) { return UINT64_C(1) << (name[1] & 63); }

static pt_hook *hook_named(const redirection *job, const char *name) {
    if (!name[0] || !(job->initials[(uint8_t)name[0]] & second_letter_bit(name)))
        return NULL;
    PT_FOR_EACH_HOOK(hook, job->hooks) {
        if (hook->name[0] == name[0] && hook->name[1] == name[1] && strcmp(hook->name, name) == 0)
            return hook;
    }
    return NULL;
}

/* The pages that the loader made read-only after relocating them. */
static pt_range sealed_pages(const pt_binary *binary) {
    pt_range sealed = pt_find_header(binary, PT_GNU_RELRO);
    uintptr_t mask = ~(uintptr_t)(pt_os_page_size() - 1);
    uintptr_t start = (uintptr_t)sealed.begin & mask;
    return (pt_range){(uint8_t *)start, (((uintptr_t)sealed.begin + sealed.size) & mask) - start};
}

static const pt_program_header *segment_at(const pt_binary *binary, uintptr_t address) {
    PT_FOR_EACH_HEADER(header, binary) {
        if (header->p_type == PT_LOAD && pt_range_has(pt_memory_of(binary, header), address))
            return header;
    }
    return NULL;
}

static bool store(const pt_binary *binary, uintptr_t *slot, uintptr_t value, bool *is_unsealed) {
    pt_range sealed = sealed_pages(binary);
    const pt_program_header *segment = segment_at(binary, (uintptr_t)slot);
    if (!segment || !(segment->p_flags & PF_W))
        return false;
    if (pt_range_has(sealed, (uintptr_t)slot) && !*is_unsealed) {
        if (PT_CALL(mprotect, sealed.begin, sealed.size, PROT_READ | PROT_WRITE) != 0)
            return false;
        *is_unsealed = true;
    }
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    return true;
}

static bool has_version(const dynamic_section *section, const elf_symbol *symbol) {
    return section->versions && section->versions[symbol - section->symbols] > VER_NDX_GLOBAL;
}

static void redirect_import(redirection *job, const dynamic_section *section,
                            const elf_relocation *relocation, pt_hook *hook, bool *is_unsealed) {
    const pt_binary *binary = section->binary;
    const elf_symbol *symbol = &section->symbols[SYMBOL_OF(relocation->r_info)];
    if (!hook->function) {
        hook->is_imported |= !job->has_runtime;
        return;
    }
    if (!*hook->target)
        resolve(&job->sections, hook);
    /* Each copy of the runtime has weak references, for detours, that it never calls. */
    bool is_for_detours = job->has_runtime && ELF64_ST_BIND(symbol->st_info) != STB_GLOBAL;
    if (hook->is_in_program || (is_for_detours && !*hook->target))
        return;
    uintptr_t *slot = (uintptr_t *)(binary->bias + relocation->r_offset);
    bool is_call = IS_CALL(relocation->r_info);
    /* An import that names no version is bound to the oldest, which may be another function. */
    bool is_unbound = is_call && pt_binary_has(binary, *slot) &&
                      (!(hook->flags & PT_HOOK_OPTIONAL) || has_version(section, symbol));
    /* A program that is not position-independent lends its own entry as the address. */
    bool leads_to_program = !is_call && pt_binary_has(job->sections.first->binary, *slot);
    /* Rust makes every call by way of the address. */
    bool must_stay = hook->flags & PT_HOOK_KEEPS_ADDRESS && !is_call &&
                     !(binary->is_program && pt_is_defined(binary, (uintptr_t)pt_is_rust));
    if (!*slot || *slot == hook->function || leads_to_program || must_stay)
        return;
    bool may_store = *hook->target && (is_unbound || *slot == *hook->target);
    bool stored = may_store && store(binary, slot, hook->function, is_unsealed);
    hook->is_imported |= stored && !is_for_detours;
    hook->may_have_run |= !job->has_runtime && !binary->is_program;
    job->hooks->are_in_place &= stored || !may_store || !is_call;
    job->hooks->has_unbound_call |= !may_store && is_call && *hook->target &&
                                    !(hook->flags & PT_HOOK_KEEPS_ADDRESS) &&
                                    pt_binary_has(binary, *slot);
    job->failed |= !stored && !(hook->flags & PT_HOOK_OPTIONAL);
}

static void redirect_binary(redirection *job, const dynamic_section *section) {
    const pt_range tables[] = {section->relocations, section->call_relocations};
    bool is_unsealed = false;
    job->has_runtime = pt_has_runtime(section->binary);
    for (size_t table = 0; table < 2; table++) {
        const elf_relocation *first = (const elf_relocation *)tables[table].begin;
        for (size_t i = 0; i < tables[table].size / sizeof *first; i++) {
            const elf_symbol *symbol = &section->symbols[SYMBOL_OF(first[i].r_info)];
            pt_hook *hook = symbol->st_shndx == SHN_UNDEF
                                ? hook_named(job, section->names + symbol->st_name)
                                : NULL;
            if (hook)
                redirect_import(job, section, &first[i], hook, &is_unsealed);
        }
    }
    pt_range sealed = sealed_pages(section->binary);
    if (is_unsealed)
        PT_CALL(mprotect, sealed.begin, sealed.size, PROT_READ);
}

bool pt_redirect_imports(const pt_binary *binaries, size_t count, pt_hook_list *hooks) {
    redirection job = {.hooks = hooks};
    if (!read_sections(binaries, count, &job.sections))
        return false;
    hooks->are_in_place = true;
    PT_FOR_EACH_HOOK(hook, hooks) {
        job.initials[(uint8_t)hook->name[0]] |= second_letter_bit(hook->name);
    }
    for (const dynamic_section *section = job.sections.first; section < job.sections.end; section++)
        if (section->symbols && section->names)
            redirect_binary(&job, section);
    pt_os_release(&job.sections.memory);
    return !job.failed;
}

/* The symbols' segment is made writable at the first change, and `*opened` is then its header. */
static bool redirect_export(const dynamic_section *section, const pt_hook *hook,
                            const pt_program_header **opened) {
    const pt_binary *binary = section->binary;
    for (const elf_symbol *symbol;
         (symbol = find_definition(section, hook->name, *hook->target - binary->bias));) {
        if (!*opened) {
            *opened = segment_at(binary, (uintptr_t)symbol);
            if (!*opened || pt_protect_segment(binary, *opened, PROT_WRITE))
                return false;
        }
        __atomic_store_n((ElfW(Addr) *)&symbol->st_value, hook->function - binary->bias,
                         __ATOMIC_RELEASE);
    }
    return true;
}

bool pt_redirect_exports(const pt_binary *binaries, size_t count, pt_hook_list *hooks) {
    section_list sections;
    if (!read_sections(binaries, count, &sections))
        return false;
    PT_FOR_EACH_HOOK(hook, hooks) {
        if (!*hook->target)
            resolve(&sections, hook);
    }
    bool succeeded = true;
    for (const dynamic_section *section = sections.first + 1; section < sections.end; section++) {
        const pt_program_header *opened = NULL;
        PT_FOR_EACH_HOOK(hook, hooks) {
            if (!(hook->flags & PT_HOOK_KEEPS_ADDRESS) &&
                pt_binary_has(section->binary, *hook->target))
                succeeded = succeeded && redirect_export(section, hook, &opened);
        }
        if (opened && !(opened->p_flags & PF_W))
            pt_protect_segment(section->binary, opened, 0);
    }
    pt_os_release(&sections.memory);
    return succeeded;
}

void pt_bind_calls_to_libc(const pt_binary *library, uintptr_t distance, const pt_binary *libc) {
    dynamic_section section = read_dynamic_section(library);
    dynamic_section libcs = read_dynamic_section(libc);
    const elf_relocation *calls = (const elf_relocation *)section.call_relocations.begin;
    for (size_t i = 0; i < section.call_relocations.size / sizeof *calls; i++) {
        const char *name = section.names + section.symbols[SYMBOL_OF(calls[i].r_info)].st_name;
        const elf_symbol *symbol = IS_CALL(calls[i].r_info) ? find_definition(&libcs, name, 0) : 0;
        if (!symbol)
            continue;
        uintptr_t function = libc->bias + symbol->st_value;
        if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC) /* which chooses the function */
            function = ((uintptr_t (*)(uintptr_t))function)(pt_auxiliary_value(AT_HWCAP));
        *(uintptr_t *)(library->bias + calls[i].r_offset + distance) = function;
    }
}

unsigned pt_loader_traits_of(const pt_binary *binary) {
    return read_dynamic_section(binary).traits;
}

uintptr_t pt_find_function(const pt_binary *binary, const char *name) {
    dynamic_section section = read_dynamic_section(binary);
    const elf_symbol *symbol = find_definition(&section, name, 0);
    return symbol ? binary->bias + symbol->st_value : 0;
}
