/* What only a binary's file can tell. */
#include "os/unix/sections.h"
#include "os/elf/binary.h"

#include <string.h>

static pt_status read_part(pt_os_file file, pt_range *part, size_t offset, size_t size) {
    PT_CHECK(pt_os_allocate(part, size));
    pt_status status = pt_os_read(file, part->begin, size, offset);
    if (status)
        pt_os_release(part);
    return status;
}

/* From the file where possible: a debugger's breakpoints change the copy in memory. */
void pt_os_put_contents(const pt_binary *binary, pt_sink *sink) {
    pt_os_file file;
    bool opened = pt_open_binary(binary, &file) == PT_OK;
    PT_FOR_EACH_HEADER(header, binary) {
        pt_range bytes;
        if (header->p_type != PT_LOAD)
            continue;
        if (opened && !read_part(file, &bytes, header->p_offset, header->p_filesz)) {
            sink->put(sink->context, bytes.begin, bytes.size);
            pt_os_release(&bytes);
        } else if ((header->p_flags & (PF_R | PF_W)) == PF_R) {
            sink->put(sink->context, pt_memory_of(binary, header).begin, header->p_filesz);
        }
    }
    if (opened)
        pt_os_close(file);
}

typedef struct {
    pt_os_file file;
    pt_range headers;
    pt_range names; /* ends with a zero */
} section_table;

static void close_table(section_table *table) {
    pt_os_release(&table->headers);
    pt_os_release(&table->names);
    pt_os_close(table->file);
}

static pt_status read_table(section_table *table) {
    ElfW(Ehdr) start;
    PT_CHECK(pt_os_read(table->file, &start, sizeof start, 0));
    if (memcmp(start.e_ident, ELFMAG, SELFMAG) != 0 || start.e_shstrndx >= start.e_shnum)
        return ENOEXEC;
    PT_CHECK(
        read_part(table->file, &table->headers, start.e_shoff, start.e_shnum * sizeof(ElfW(Shdr))));
    const ElfW(Shdr) *names = (const ElfW(Shdr) *)table->headers.begin + start.e_shstrndx;
    PT_CHECK(read_part(table->file, &table->names, names->sh_offset, names->sh_size));
    return table->names.size && !table->names.begin[table->names.size - 1] ? PT_OK : ENOEXEC;
}

static pt_status open_table(const pt_binary *binary, section_table *table) {
    *table = (section_table){0};
    PT_CHECK(pt_open_binary(binary, &table->file));
    pt_status status = read_table(table);
    if (status)
        close_table(table);
    return status;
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

pt_status pt_os_read_comments(const pt_binary *binary, pt_range *comments) {
    section_table table;
    PT_CHECK(open_table(binary, &table));
    pt_status status = ENOENT;
    FOR_EACH_SECTION(section, table) {
        if (status && section->sh_size && strcmp(name_of(&table, section), ".comment") == 0)
            status = read_part(table.file, comments, section->sh_offset, section->sh_size);
    }
    if (!status)
        comments->begin[comments->size - 1] = 0;
    close_table(&table);
    return status;
}

static bool rest_of_page_is_idle(const pt_binary *binary, pt_range own) {
    section_table table;
    if (open_table(binary, &table))
        return false;
    uintptr_t start = (uintptr_t)own.begin - binary->bias;
    uintptr_t end = start + own.size;
    bool is_this_binary = false;
    bool idle = true;
    FOR_EACH_SECTION(section, table) {
        bool takes_memory = (section->sh_flags & SHF_ALLOC) && section->sh_size;
        if (section->sh_addr == start && section->sh_size == own.size)
            is_this_binary = true;
        else if (takes_memory && section->sh_addr >= end && section->sh_addr < pt_whole_pages(end))
            idle &= pt_is_idle_section(name_of(&table, section));
    }
    close_table(&table);
    return is_this_binary && idle;
}

/* In alignment.c. This reference keeps it when the link drops unused sections. */
extern const char pt_after_counters[] __attribute__((visibility("hidden")));

bool pt_os_is_mappable(const pt_binary *binary, pt_range section) {
    __asm__("" : : "r"(pt_after_counters));
    size_t page = pt_os_page_size();
    return !section.size || ((uintptr_t)section.begin % page == 0 &&
                             (section.size % page == 0 || rest_of_page_is_idle(binary, section)));
}
