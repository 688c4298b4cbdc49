#include "os/posix/macos/image.h"
#include "os/unix/calls.h"

#include <dlfcn.h>

/* The linker's name for the header of this image. */
extern const char __dso_handle[] __attribute__((visibility("hidden")));

bool pt_os_find_own_binary(pt_binary *binary) {
    *binary = pt_image_at(__dso_handle);
    Dl_info place;
    if (PT_CALL(dladdr, __dso_handle, &place) > 0 && place.dli_fname)
        binary->path = place.dli_fname;
    return true;
}

/* Compilers leave none in Mach-O, so the runtime is built for one raw version. */
pt_status pt_os_read_comments(const pt_binary *binary, pt_range *comments) {
    (void)binary, (void)comments;
    return ENOENT;
}

pt_range pt_os_gcov_section(void) {
    pt_binary own = pt_image_at(__dso_handle);
    return pt_find_section(&own, "__llvm_covinit");
}

/*
 * As in os/elf/alignment.c, empty pieces align the starts of the sections that are mapped over, and
 * pad their ends when they come last in the link. Otherwise the aligned section after them does.
 */
#ifdef __x86_64__
#define PIECE_OF(section) ".section __DATA," section "\n.p2align 12\n"
#else
#define PIECE_OF(section) ".section __DATA," section "\n.p2align 14\n"
#endif

// clang-format off
__asm__(PIECE_OF("__llvm_prf_cnts") "_pt_counters_piece:\n.no_dead_strip _pt_counters_piece\n"
        PIECE_OF("__llvm_prf_bits") "_pt_bitmaps_piece:\n.no_dead_strip _pt_bitmaps_piece\n"
        PIECE_OF("__llvm_prf_end") "_pt_after_counters:\n.no_dead_strip _pt_after_counters\n"
        ".byte 0\n"
        ".text\n");
// clang-format on

bool pt_os_is_mappable(const pt_binary *binary, pt_range section) {
    size_t page = pt_os_page_size();
    pt_range rest = {section.begin + section.size, pt_padding(section.size, page)};
    return !section.size ||
           ((uintptr_t)section.begin % page == 0 && pt_holds_only_idle_sections(binary, rest));
}
