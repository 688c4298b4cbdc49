/*
 * A file can be mapped over the counters only if they have their pages to themselves. These empty
 * pieces align the sections' starts. When they come last in the link they pad the ends too, and
 * when they come first (as with LTO) the aligned section after them does. No linker script is
 * involved, so any linker will do.
 */
#include "os/os.h"

#define ALIGN_TO(size) ".balign " #size "\n"
#define ALIGN_TO_VALUE_OF(size) ALIGN_TO(size)
#define ALIGN_TO_PAGE ALIGN_TO_VALUE_OF(PT_LARGEST_PAGE)

#define SECTION(name) ".pushsection " name ",\"aw\",%progbits\n" ALIGN_TO_PAGE

// clang-format off
__asm__(SECTION("__llvm_prf_cnts") "counters_piece:\n.popsection\n"
        SECTION("__llvm_prf_bits") "bitmaps_piece:\n.popsection\n"
        SECTION("proftally_after_counters")
        "pt_after_counters:\n"
        /* These references keep the pieces when the link drops unused sections. */
        ".long counters_piece - ., bitmaps_piece - .\n"
        ".popsection\n");
// clang-format on
