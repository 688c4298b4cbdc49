#include "os/elf/binary.h"

#include "os/unix/calls.h"

#include <sys/mman.h>

pt_binary pt_binary_of(const struct dl_phdr_info *info) {
    pt_binary binary = {.path = info->dlpi_name,
                        .bias = info->dlpi_addr,
                        .base = UINTPTR_MAX,
                        .headers = info->dlpi_phdr,
                        .header_count = info->dlpi_phnum};
    uintptr_t end = 0;
    PT_FOR_EACH_HEADER(header, &binary) {
        uintptr_t start = binary.bias + header->p_vaddr;
        if (header->p_type == PT_LOAD) {
            binary.base = start < binary.base ? start : binary.base;
            end = start + header->p_memsz > end ? start + header->p_memsz : end;
        }
    }
    binary.span = end > binary.base ? end - binary.base : 0;
    binary.is_program = (uintptr_t)binary.headers == pt_auxiliary_value(AT_PHDR) || !binary.path[0];
    return binary;
}

pt_binary pt_binary_at(uintptr_t address) {
    const ElfW(Ehdr) *start = (const ElfW(Ehdr) *)address;
    if (!start)
        return (pt_binary){0};
    struct dl_phdr_info info = {.dlpi_name = "system",
                                .dlpi_phdr = (const pt_program_header *)(address + start->e_phoff),
                                .dlpi_phnum = start->e_phnum};
    info.dlpi_addr = address - pt_binary_of(&info).base;
    return pt_binary_of(&info);
}

pt_range pt_find_header(const pt_binary *binary, uint32_t type) {
    PT_FOR_EACH_HEADER(header, binary) {
        if (header->p_type == type)
            return pt_memory_of(binary, header);
    }
    return (pt_range){0};
}

pt_status pt_protect_segment(const pt_binary *binary, const pt_program_header *header, int more) {
    pt_range memory = pt_memory_of(binary, header);
    size_t skew = (uintptr_t)memory.begin % pt_os_page_size();
    int rights = (header->p_flags & PF_R ? PROT_READ : 0) |
                 (header->p_flags & PF_W ? PROT_WRITE : 0) |
                 (header->p_flags & PF_X ? PROT_EXEC : 0);
    return pt_status_of(PT_CALL(mprotect, memory.begin - skew, memory.size + skew, rights | more));
}

/* Steps of 4 suit notes that are aligned to 8 as well, and mold puts both kinds in one segment. */
pt_range pt_find_binary_note(const pt_binary *binary, const char owner[4], uint32_t type) {
    pt_range note = {0};
    PT_FOR_EACH_HEADER(header, binary) {
        if (header->p_type == PT_NOTE && !note.size)
            note = pt_find_note(pt_memory_of(binary, header), 4, owner, type);
    }
    return note;
}

static int describe_if_own(struct dl_phdr_info *info, size_t info_size, void *binary) {
    (void)info_size;
    *(pt_binary *)binary = pt_binary_of(info);
    return pt_binary_has(binary, (uintptr_t)describe_if_own);
}

bool pt_os_find_own_binary(pt_binary *binary) {
    pt_auxiliary_value(AT_PHDR); /* on FreeBSD the first call asks the loader too */
    if (!dl_iterate_phdr(describe_if_own, binary))
        return false;
    binary->build_id = pt_find_binary_note(binary, "GNU", NT_GNU_BUILD_ID);
    return true;
}
