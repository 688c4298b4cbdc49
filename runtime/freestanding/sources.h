/*
 * The whole runtime as one translation unit, which is safe to compile with the program's own
 * flags: it is never instrumented, and as a system header it stays out of coverage reports.
 */
#pragma GCC system_header

#ifdef __clang__
#define PT_PRAGMA(text) _Pragma(#text)
#define PT_MARK_FUNCTIONS(mark)                                                                    \
    PT_PRAGMA(clang attribute push(__attribute__((mark)), apply_to = function))
#define PT_END_MARK PT_PRAGMA(clang attribute pop)
#else
#define PT_MARK_FUNCTIONS(mark)
#define PT_END_MARK
#endif

PT_MARK_FUNCTIONS(no_profile_instrument_function)
PT_MARK_FUNCTIONS(minsize)

/* Private functions shrink to what their few callers need. */
PT_MARK_FUNCTIONS(internal_linkage)
#include "core/linked.c"
#include "core/merge.c"
#include "core/module.c"
#include "core/pool.c"
#include "core/write.c"
#include "freestanding/program.h"
PT_END_MARK

#include "freestanding/buffer.c"
#include "freestanding/format.c"
#include "freestanding/program.c"
#include "freestanding/registration.c"
#include "freestanding/stream.c"
#include "freestanding/unoptimised.c"
#include "freestanding/values.c"

PT_END_MARK
PT_END_MARK
