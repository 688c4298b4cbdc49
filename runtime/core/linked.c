/* The sections of the module that this file is linked into. */
#include "core/module.h"

#ifdef __MACH__
/* The linker defines these, and adds a section that is absent. */
#define DECLARE_BOUNDS(section)                                                                    \
    extern uint8_t __start_##section[] __asm__("section$start$__DATA$" #section);                  \
    extern uint8_t __stop_##section[] __asm__("section$end$__DATA$" #section)
#else
/*
 * Hidden, so that each shared library sees its own. Weak, since a section may be absent: both of
 * its bounds then have one value, which with gold is not null.
 */
#define DECLARE_BOUNDS(section)                                                                    \
    extern uint8_t __start_##section[] __attribute__((weak, visibility("hidden")));                \
    extern uint8_t __stop_##section[] __attribute__((weak, visibility("hidden")))
#endif
#define SET_RANGE(range, section) set_range(&(range), __start_##section, __stop_##section)

DECLARE_BOUNDS(__llvm_prf_data);
DECLARE_BOUNDS(__llvm_prf_cnts);
DECLARE_BOUNDS(__llvm_prf_bits);
DECLARE_BOUNDS(__llvm_prf_names);
DECLARE_BOUNDS(__llvm_prf_vtab);
DECLARE_BOUNDS(__llvm_prf_vns);

static void set_range(pt_range *range, uint8_t *start, const uint8_t *stop) {
    range->begin = start;
    range->size = (uintptr_t)stop - (uintptr_t)start;
}

void pt_module_find_sections(pt_module *module) {
    SET_RANGE(module->records, __llvm_prf_data);
    SET_RANGE(module->counters, __llvm_prf_cnts);
    SET_RANGE(module->bitmaps, __llvm_prf_bits);
    SET_RANGE(module->names, __llvm_prf_names);
    SET_RANGE(module->vtables, __llvm_prf_vtab);
    SET_RANGE(module->vtable_names, __llvm_prf_vns);
}
