/* For the device link. PGO builds define the version themselves, which source cannot detect. */
PROVIDE_HIDDEN(__llvm_profile_raw_version = __proftally_gpu_default_version);
PROVIDE_HIDDEN(__proftally_gpu_version = __llvm_profile_raw_version);
