/*
 * `proftally flags --compile` forces this on every source file. With runtime counter relocation,
 * clang adds a bias variable to the address of each counter, and uses the one declared here if it
 * finds it. Making that thread-local gives each thread counters of its own.
 */
#if !defined(PROFTALLY_PRIVATE_COUNTERS_H) && !defined(__ASSEMBLER__) && defined(__linux__) &&     \
    !defined(__AMDGPU__) && !defined(__NVPTX__)
#define PROFTALLY_PRIVATE_COUNTERS_H
#pragma clang system_header

#ifdef __cplusplus
extern "C" {
#endif

#define PROFTALLY_ONE_PER_MODULE __attribute__((__weak__, __used__, __visibility__("hidden")))

PROFTALLY_ONE_PER_MODULE __thread __INTPTR_TYPE__ __llvm_profile_counter_bias;
PROFTALLY_ONE_PER_MODULE __thread __INTPTR_TYPE__ __llvm_profile_bitmap_bias;

/* The runtime cannot name the variables: in other builds they are not thread-local. */
PROFTALLY_ONE_PER_MODULE __attribute__((__no_profile_instrument_function__, __nodebug__,
                                        __no_sanitize__("memory", "thread"))) __INTPTR_TYPE__ *
pt_thread_bias(int __of_bitmaps) {
    return __of_bitmaps ? &__llvm_profile_bitmap_bias : &__llvm_profile_counter_bias;
}

#undef PROFTALLY_ONE_PER_MODULE

#ifdef __cplusplus
}
#endif
#endif
