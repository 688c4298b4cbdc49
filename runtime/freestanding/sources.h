/*
 * The whole runtime as one translation unit, which is safe to compile with the program's own
 * flags: it is never instrumented, and as a system header it stays out of coverage reports.
 */
#pragma GCC system_header

#ifdef __clang__
#pragma clang attribute push(__attribute__((no_profile_instrument_function)), apply_to = function)
#endif

#include "core/linked.c"
#include "core/merge.c"
#include "core/module.c"
#include "core/pool.c"
#include "core/write.c"
#include "freestanding/buffer.c"
#include "freestanding/program.c"
#include "freestanding/registration.c"
#include "freestanding/stream.c"
#include "freestanding/unoptimised.c"
#include "freestanding/values.c"

#ifdef __clang__
#pragma clang attribute pop
#endif
