#include "profile/raw/kernels.h"

typedef uint64_t portable_lanes;
#define KERNEL(name) portable_##name
#define KERNEL_NAME "portable"
#define KERNEL_TARGET
#include "profile/raw/kernel_loops.h"

#if defined(__x86_64__)

typedef uint64_t avx2_lanes __attribute__((vector_size(32)));
#define KERNEL(name) avx2_##name
#define KERNEL_NAME "AVX2"
#define KERNEL_TARGET __attribute__((target("avx2")))
#include "profile/raw/kernel_loops.h"

static const pt_kernels *vector_kernels(void) {
    return __builtin_cpu_supports("avx2") ? &avx2_kernels : NULL;
}

#elif defined(__ARM_NEON)

typedef uint64_t neon_lanes __attribute__((vector_size(16)));
#define KERNEL(name) neon_##name
#define KERNEL_NAME "NEON"
#define KERNEL_TARGET
#include "profile/raw/kernel_loops.h"

static const pt_kernels *vector_kernels(void) { return &neon_kernels; }

#else

static const pt_kernels *vector_kernels(void) { return NULL; }

#endif

const pt_kernels *pt_kernels_ranked(size_t rank) {
    const pt_kernels *ranked[] = {vector_kernels(), &portable_kernels};
    rank += !ranked[0];
    return rank < PT_COUNT_OF(ranked) ? ranked[rank] : NULL;
}
