/* The profile's sections, and the biases that lead the code away from them. */
#include "os/windows/windows.h"

/* GNU's assembler pads a section to 16 bytes, unless its flags end with another power of two. */
#ifdef __clang__
#define SECTION(name, rights) ".section " name ",\"" rights "\"\n"
#else
#define SECTION(name, rights) ".section " name ",\"" rights "0\"\n"
#endif

/*
 * The linker sorts the pieces of a section by what follows the dollar, and the compiler's have an
 * M there. Readers of a binary take its names to start after one byte.
 */
// clang-format off
#define MARK_ENDS(name, section, rights, padding)                                                  \
    extern uint8_t pt_before_##name[], pt_after_##name[];                                          \
    __asm__(SECTION(section "$A", rights)                                                          \
            ".balign " #padding "\n"                                                               \
            ".zero " #padding "\n"                                                                 \
            "pt_before_" #name ":\n"                                                               \
            SECTION(section "$Z", rights)                                                          \
            "pt_after_" #name ":\n"                                                                \
            ".zero 1\n"                                                                            \
            ".text\n")
// clang-format on
#define RANGE_OF(name)                                                                             \
    ((pt_range){pt_before_##name, (uintptr_t)pt_after_##name - (uintptr_t)pt_before_##name})

MARK_ENDS(records, ".lprfd", "dw", 8);
MARK_ENDS(counters, ".lprfc", "dw", 8);
MARK_ENDS(bitmaps, ".lprfb", "dw", 8);
MARK_ENDS(names, ".lprfn", "dr", 1);

/* Through a pointer, since retargeting would change an instruction that names them. */
static pt_range own_bitmaps(void) {
    static uint8_t *const volatile begin = pt_before_bitmaps;
    return (pt_range){begin, (uintptr_t)pt_after_bitmaps - (uintptr_t)begin};
}

/* LLVM's gcov runtime cannot share a link with this one here. */
pt_range pt_os_gcov_section(void) { return (pt_range){0}; }

/* LLVM profiles vtables only for ELF. */
void pt_module_find_sections(pt_module *module) {
    module->records = RANGE_OF(records);
    module->counters = RANGE_OF(counters);
    module->bitmaps = own_bitmaps();
    module->names = RANGE_OF(names);
#if defined(__clang__) && __clang_major__ < 20 /* the program's compiler builds this file too */
    pt_must_retarget_bitmaps = pt_is_in_loader && module->bitmaps.size;
#endif
    /* An incremental link pads each piece, and readers skip zeros only after the first names. */
    for (; module->names.size && !*module->names.begin; module->names.size--)
        module->names.begin++;
}

/*
 * With -runtime-counter-relocation each function reads these on entry, and adds them to the
 * addresses that it updates.
 */
extern intptr_t __llvm_profile_counter_bias __attribute__((weak));
PT_OPTIONAL(intptr_t, __llvm_profile_bitmap_bias);

bool pt_os_can_redirect(void) { return &__llvm_profile_counter_bias != NULL; }

void pt_os_redirect(const pt_module *sections, pt_range counters, pt_range bitmaps) {
    if (counters.size)
        __llvm_profile_counter_bias = (intptr_t)counters.begin - (intptr_t)sections->counters.begin;
    if (bitmaps.size && pt_must_retarget_bitmaps)
        pt_retarget_code(sections->bitmaps, bitmaps, &__llvm_profile_counter_bias);
    else if (bitmaps.size)
        __llvm_profile_bitmap_bias = (intptr_t)bitmaps.begin - (intptr_t)sections->bitmaps.begin;
}
