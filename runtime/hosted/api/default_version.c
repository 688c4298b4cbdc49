/*
 * For a program that reads this variable although its compiler did not emit it. A member of the
 * archive of its own, so that it can never take the place of the compiler's. Filled in at start-up.
 */
#include <stdint.h>

__attribute__((weak)) uint64_t __llvm_profile_raw_version;
