/*
 * A member of the archive of its own, which the link leaves out if the program defines this. Not
 * all linkers for Windows honour a weak definition.
 */
#include "os/os.h"

int __llvm_profile_runtime = PT_STARTS_BY_ITSELF;

/*
 * Instrumented code asks for the name above. Asking for the anchor in turn brings the runtime into
 * a link that has no flag for it, as that of a Rust doctest.
 */
__asm__(".globl pt_runtime");
