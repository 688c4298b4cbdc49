/*
 * Without optimisation, a compiler copies structs by calling memcpy. These stand-ins are local to
 * the runtime's object, so the program needs no libc and keeps its own memcpy if it has one.
 */
#include "freestanding/program.h"

#if !defined(__OPTIMIZE__) && !defined(__wasm__)

#ifdef __ARM_EABI__
#define MEMCPY_SYMBOL "__aeabi_memcpy"
#else
#define MEMCPY_SYMBOL "memcpy"
#endif

static void *copy_struct(void *to, const void *from, size_t size) __asm__(MEMCPY_SYMBOL);

__attribute__((used)) static void *copy_struct(void *to, const void *from, size_t size) {
    pt_firmware_copy(to, from, size);
    return to;
}

#endif
