/* Like default_version.c, for the pattern that is given to the compiler. */
__attribute__((weak)) char __llvm_profile_filename[1];
