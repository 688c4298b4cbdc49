#ifndef PT_OMP_PROFILER_CONTENT_AVX2_H
#define PT_OMP_PROFILER_CONTENT_AVX2_H

#include <stddef.h>
#include <stdint.h>

/* For pt_hash_bytes, on x86-64. */
uint64_t pt_hash_bytes_avx2(const void *data, size_t size);

#endif
