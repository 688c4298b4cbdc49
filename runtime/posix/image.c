#include "posix/image.h"

#include "posix/system.h"

#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static int describe_if_own(struct dl_phdr_info *info, size_t info_size, void *result) {
    (void)info_size;
    pt_image image = {.path = info->dlpi_name,
                      .bias = info->dlpi_addr,
                      .base = UINTPTR_MAX,
                      .segments = info->dlpi_phdr,
                      .segment_count = info->dlpi_phnum};
    uintptr_t end = 0;
    for (size_t i = 0; i < image.segment_count; i++) {
        const ElfW(Phdr) *segment = &image.segments[i];
        uintptr_t start = image.bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            image.base = start < image.base ? start : image.base;
            end = start + segment->p_memsz > end ? start + segment->p_memsz : end;
        }
    }
    uintptr_t own_code = (uintptr_t)pt_find_image;
    if (own_code < image.base || own_code >= end)
        return 0;
    image.span = end - image.base;
    image.is_program = (uintptr_t)image.segments == getauxval(AT_PHDR) || !image.path[0];
    *(pt_image *)result = image;
    return 1;
}

bool pt_find_image(pt_image *image) {
    if (!dl_iterate_phdr(describe_if_own, image))
        return false;
    for (size_t i = 0; i < image->segment_count && !image->build_id.size; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        pt_range notes = {(uint8_t *)(image->bias + segment->p_vaddr), segment->p_memsz};
        if (segment->p_type == PT_NOTE)
            image->build_id = pt_find_build_id(notes, segment->p_align == 8 ? 8 : 4);
    }
    return true;
}

bool pt_is_in_program(void) {
    /* The program's headers say where it is; asking the loader would take its lock. */
    const ElfW(Phdr) *segments = (const ElfW(Phdr) *)getauxval(AT_PHDR);
    uintptr_t bias = 0;
    for (const ElfW(Phdr) *at = segments; at < segments + getauxval(AT_PHNUM); at++) {
        if (at->p_type == PT_PHDR)
            bias = (uintptr_t)segments - at->p_vaddr;
        if (at->p_type == PT_LOAD && (uintptr_t)pt_find_image - bias - at->p_vaddr < at->p_memsz)
            return true;
    }
    return false;
}

static int open_image(const pt_image *image, int *descriptor) {
    if (!image->is_program)
        return pt_open(image->path, O_RDONLY, descriptor);
    int error = pt_open("/proc/self/exe", O_RDONLY, descriptor);
    const char *typed_name = (const char *)getauxval(AT_EXECFN);
    return error && typed_name ? pt_open(typed_name, O_RDONLY, descriptor) : error;
}

static bool read_part(int descriptor, pt_range *part, size_t offset, size_t size) {
    if (pt_allocate(part, size) && pt_read_at(descriptor, part->begin, size, offset) == 0)
        return true;
    pt_release(part);
    return false;
}

/* From the file where possible: a debugger's breakpoints change the copy in memory. */
uint64_t pt_hash_image(const pt_image *image, uint64_t hash) {
    int descriptor;
    bool opened = open_image(image, &descriptor) == 0;
    for (size_t i = 0; i < image->segment_count; i++) {
        const ElfW(Phdr) *segment = &image->segments[i];
        pt_range bytes;
        if (segment->p_type != PT_LOAD)
            continue;
        if (opened && read_part(descriptor, &bytes, segment->p_offset, segment->p_filesz)) {
            hash = pt_hash_bytes(hash, bytes.begin, bytes.size);
            pt_release(&bytes);
        } else if ((segment->p_flags & (PF_R | PF_W)) == PF_R) {
            hash = pt_hash_bytes(hash, (void *)(image->bias + segment->p_vaddr), segment->p_filesz);
        }
    }
    if (opened)
        close(descriptor);
    return hash;
}

typedef struct {
    int descriptor;
    pt_range headers;
    pt_range names; /* ends with a zero */
} section_table;

static void close_table(section_table *table) {
    pt_release(&table->headers);
    pt_release(&table->names);
    close(table->descriptor);
}

static bool read_table(section_table *table) {
    ElfW(Ehdr) file;
    if (pt_read_at(table->descriptor, &file, sizeof file, 0) != 0 ||
        memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_shstrndx >= file.e_shnum ||
        !read_part(table->descriptor, &table->headers, file.e_shoff,
                   file.e_shnum * sizeof(ElfW(Shdr))))
        return false;
    const ElfW(Shdr) *names = (const ElfW(Shdr) *)table->headers.begin + file.e_shstrndx;
    return read_part(table->descriptor, &table->names, names->sh_offset, names->sh_size) &&
           table->names.size && table->names.begin[table->names.size - 1] == 0;
}

static bool open_table(const pt_image *image, section_table *table) {
    *table = (section_table){0};
    if (open_image(image, &table->descriptor) != 0)
        return false;
    bool valid = read_table(table);
    if (!valid)
        close_table(table);
    return valid;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `section` is declared here
#define FOR_EACH_SECTION(section, table)                                                           \
    for (const ElfW(Shdr) *section = (const ElfW(Shdr) *)(table).headers.begin;                    \
         (const uint8_t *)(section) < (table).headers.begin + (table).headers.size; (section)++)
// NOLINTEND(bugprone-macro-parentheses)

static const char *name_of(const section_table *table, const ElfW(Shdr) * section) {
    return section->sh_name < table->names.size ? (char *)table->names.begin + section->sh_name
                                                : "";
}

static unsigned number_after(const char *text, const char *label) {
    const char *at = strstr(text, label);
    unsigned number = 0;
    for (at = at ? at + strlen(label) : ""; *at >= '0' && *at <= '9' && number < 1000; at++)
        number = 10 * number + (unsigned)(*at - '0');
    return number;
}

static unsigned llvm_release_in(const char *comment) {
    unsigned rust = number_after(comment, "rustc version 1.");
    if (rust) /* any one release stands for all that share its raw format */
        return rust < 78 ? 17 : rust < 82 ? 18 : 19;
    return number_after(comment, "clang version ");
}

uint64_t pt_llvm_releases_of(const pt_image *image) {
    section_table table;
    if (!open_table(image, &table))
        return 0;
    uint64_t releases = 0;
    FOR_EACH_SECTION(section, table) {
        pt_range text;
        if (strcmp(name_of(&table, section), ".comment") != 0 || !section->sh_size ||
            !read_part(table.descriptor, &text, section->sh_offset, section->sh_size))
            continue;
        text.begin[text.size - 1] = 0;
        for (size_t at = 0; at < text.size; at += strlen((char *)text.begin + at) + 1) {
            unsigned release = llvm_release_in((char *)text.begin + at);
            releases |= release && release < 64 ? UINT64_C(1) << release : 0;
        }
        pt_release(&text);
    }
    close_table(&table);
    return releases;
}

/* After start-up nothing writes to these, so it does no harm that they end up in a shared file. */
static bool is_idle(const char *name) {
    return strncmp(name, "__llvm_prf_", strlen("__llvm_prf_")) == 0 &&
           strcmp(name, "__llvm_prf_cnts") != 0 && strcmp(name, "__llvm_prf_bits") != 0;
}

bool pt_page_rest_is_idle(const pt_image *image, pt_range own) {
    section_table table;
    if (!open_table(image, &table))
        return false;
    uintptr_t start = (uintptr_t)own.begin - image->bias;
    uintptr_t end = start + own.size;
    bool is_this_binary = false;
    bool idle = true;
    FOR_EACH_SECTION(section, table) {
        bool takes_memory = (section->sh_flags & SHF_ALLOC) && section->sh_size;
        if (section->sh_addr == start && section->sh_size == own.size)
            is_this_binary = true;
        else if (takes_memory && section->sh_addr >= end && section->sh_addr < pt_whole_pages(end))
            idle &= is_idle(name_of(&table, section));
    }
    close_table(&table);
    return is_this_binary && idle;
}
