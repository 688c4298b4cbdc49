/* The ELF program or shared library that this copy of the runtime is linked into. */
#ifndef PT_POSIX_IMAGE_H
#define PT_POSIX_IMAGE_H

#include "core/module.h"

#include <link.h>

typedef struct {
    const char *path;
    uintptr_t bias; /* what loading added to the addresses in the file */
    uintptr_t base; /* the lowest address in memory */
    size_t span;
    const ElfW(Phdr) * segments;
    size_t segment_count;
    bool is_program;
    pt_range build_id;
} pt_image;

bool pt_find_image(pt_image *image);

/* Not a shared library. Works before any constructor has run. */
bool pt_is_in_program(void);

/* Whether an optional symbol is defined. With gold, one that is not has the load address. */
static inline bool pt_is_defined(const pt_image *image, uintptr_t address) {
    return address != 0 && address != image->bias && address != image->base;
}

/* Tells apart binaries that have no build id. */
uint64_t pt_hash_image(const pt_image *image, uint64_t hash);

/* These two read the binary's file, and give 0 or false if it has no section table. */

/* One bit for each major release of LLVM that the compilers named in .comment are built on. */
uint64_t pt_llvm_releases_of(const pt_image *image);

/* Whether the rest of the page in which `section` ends holds nothing that the program uses. */
bool pt_page_rest_is_idle(const pt_image *image, pt_range section);

#endif
