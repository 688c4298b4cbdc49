/* ELF binaries in memory. */
#ifndef PT_OS_ELF_BINARY_H
#define PT_OS_ELF_BINARY_H

#include "os/os.h"

#include <link.h>

typedef ElfW(Phdr) pt_program_header;

// NOLINTBEGIN(bugprone-macro-parentheses): `header` is declared here
#define PT_FOR_EACH_HEADER(header, binary)                                                         \
    for (const pt_program_header *header = (binary)->headers;                                      \
         (header) < (const pt_program_header *)(binary)->headers + (binary)->header_count;         \
         (header)++)
// NOLINTEND(bugprone-macro-parentheses)

static inline pt_range pt_memory_of(const pt_binary *binary, const pt_program_header *header) {
    return (pt_range){(uint8_t *)(binary->bias + header->p_vaddr), header->p_memsz};
}

/* The kernel leaves gaps between the loader's segments, and other libraries can land in those. */
static inline bool pt_binary_has(const pt_binary *binary, uintptr_t address) {
    if (address - binary->base >= binary->span)
        return false;
    PT_FOR_EACH_HEADER(header, binary) {
        if (header->p_type == PT_LOAD && pt_range_has(pt_memory_of(binary, header), address))
            return true;
    }
    return false;
}

/* Fills in all but the build id. */
PT_INTERNAL pt_binary pt_binary_of(const struct dl_phdr_info *info);

/* The same for the loader or the kernel's own code, from its ELF header. Empty for 0. */
PT_INTERNAL pt_binary pt_binary_at(uintptr_t address);

/* The memory of the first header of this type. Empty if there is none. */
PT_INTERNAL pt_range pt_find_header(const pt_binary *binary, uint32_t type);

/* Gives a loaded segment's pages the rights that it asks for, and these PROT_ rights too. */
PT_INTERNAL pt_status pt_protect_segment(const pt_binary *binary, const pt_program_header *header,
                                         int more);

PT_INTERNAL pt_range pt_find_binary_note(const pt_binary *binary, const char owner[4],
                                         uint32_t type);

/* Opens the file that it was loaded from. Each system defines this. */
PT_INTERNAL pt_status pt_open_binary(const pt_binary *binary, pt_os_file *file);

/*
 * Has `begin` run before every constructor of this module, and `end` after every destructor. These
 * run backwards, so `early` comes before the C library's, which runs the module's exit handlers.
 */
#define PT_PLACE_IN(array, function)                                                               \
    __attribute__((used, section(array))) static __typeof__(function) *const function##_entry =    \
        function
#define PT_PLACE_START_AND_END(begin, early, end)                                                  \
    PT_PLACE_IN(".init_array.00000", begin);                                                       \
    PT_PLACE_IN(".fini_array", early);                                                             \
    PT_PLACE_IN(".fini_array.00000", end)

/* The sanitizers that have this stand in for libc's functions, and must see the calls as made. */
extern const char __sanitizer_get_allocated_size[] __attribute__((weak));
static inline bool pt_has_sanitizer(void) { return __sanitizer_get_allocated_size; }

/* In modules.c. */
PT_INTERNAL bool pt_has_runtime(const pt_binary *binary);
PT_INTERNAL pt_range pt_runtime_code_in(const pt_binary *binary);

#endif
