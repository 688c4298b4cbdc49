/*
 * A member of the archive of its own, which the link leaves out if the program defines this. Not
 * all linkers for Windows honour a weak definition.
 */
#include "os/os.h"

int __llvm_profile_runtime = PT_STARTS_BY_ITSELF;
