/*
 * What instrumented GPU code calls. `proftally flags --hip` includes this file ahead of every
 * source, so it is built for the user's own GPUs and inlined into their code.
 */
#if defined(__HIP_DEVICE_COMPILE__) && defined(__AMDGPU__) && !defined(PT_DEVICE_HALF_H)
#define PT_DEVICE_HALF_H
#pragma clang system_header

#include "../../format/offload.h"

/* `used`, because the calls appear only after unreferenced functions have been dropped. */
#define PT_DEVICE_FUNCTION                                                                         \
    __attribute__((device, used, always_inline, nodebug, no_profile_instrument_function)) inline
#define PT_DEVICE_VARIABLE __attribute__((device, used, weak))
#define PT_BOUNDS(name)                                                                            \
    {(pt_device_address)__start___llvm_prf_##name, (pt_device_address)__stop___llvm_prf_##name}

extern "C" {

/*
 * Every lane adds its own step, as lanes of one wave can differ in it. The compiler folds a wave's
 * additions to one address into a single atomic operation.
 */
PT_DEVICE_FUNCTION void __llvm_profile_instrument_gpu(__UINT64_TYPE__ *counter,
                                                      __UINT64_TYPE__ *uniform_counter,
                                                      __UINT64_TYPE__ step) {
    __scoped_atomic_fetch_add(counter, step, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    unsigned active_lanes = __builtin_popcountll(__builtin_amdgcn_ballot_w64(true));
    if (uniform_counter && active_lanes == __builtin_amdgcn_wavefrontsize())
        __scoped_atomic_fetch_add(uniform_counter, step, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

/* Whether this block counts. On request, one in 2^bits does; the compiler chooses `bits`. */
PT_DEVICE_FUNCTION int __llvm_profile_sampling_gpu(unsigned bits) {
#ifdef PROFTALLY_GPU_SAMPLING
    unsigned block = __builtin_amdgcn_workgroup_id_x() + __builtin_amdgcn_workgroup_id_y() +
                     __builtin_amdgcn_workgroup_id_z();
    return (bits < 32 ? block & ((1U << bits) - 1) : block) == 0;
#else
    return 1;
#endif
}

/* Coverage builds state no version; version.ld gives them this one. */
PT_DEVICE_VARIABLE __UINT64_TYPE__ __proftally_gpu_default_version = PT_OFFLOAD_RAW_VERSION;

extern __attribute__((device, weak)) char __start___llvm_prf_names[], __stop___llvm_prf_names[],
    __start___llvm_prf_cnts[], __stop___llvm_prf_cnts[], __start___llvm_prf_data[],
    __stop___llvm_prf_data[], __start___llvm_prf_ucnts[], __stop___llvm_prf_ucnts[],
    __proftally_gpu_version[];

PT_DEVICE_VARIABLE pt_offload_table pt_device_table __asm__(PT_OFFLOAD_FIXED_TABLE) = {
    PT_BOUNDS(names), PT_BOUNDS(cnts), PT_BOUNDS(data), PT_BOUNDS(ucnts),
    (pt_device_address)__proftally_gpu_version};
}

#undef PT_DEVICE_FUNCTION
#undef PT_DEVICE_VARIABLE
#undef PT_BOUNDS
#endif
