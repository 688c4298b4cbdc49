/* Finds the functions that this library stands in front of, and others of the OpenMP runtime. */
#ifndef PT_OMP_PROFILER_REAL_H
#define PT_OMP_PROFILER_REAL_H

#include "support/openmp.h"

#include <stdatomic.h>

/* The definition in a later library of the program's global scope, or NULL. */
pt_entry_point pt_find_next(const char *name);

/* The same, or else one in a library that was opened privately, as Python opens its modules. */
pt_entry_point pt_find_real(const char *name);

/*
 * Prefers libomptarget's own, for names that libomp has too: libomp cannot always see the devices.
 */
pt_entry_point pt_find_in_libomptarget(const char *name);

/* The release of LLVM that libomptarget's file is named after. If it has none, a high number. */
unsigned pt_libomptarget_release(void);

/* The function `name`, with the type of its declaration; looked up once for each use. */
#define PT_REAL(name) PT_FOUND(name, pt_find_real)
#define PT_LIBOMPTARGET(name) PT_FOUND(name, pt_find_in_libomptarget)
#define PT_FOUND(name, find)                                                                       \
    __extension__({                                                                                \
        static _Atomic(pt_entry_point) known;                                                      \
        pt_entry_point found = atomic_load_explicit(&known, memory_order_relaxed);                 \
        if (!found)                                                                                \
            atomic_store_explicit(&known, found = find(#name), memory_order_relaxed);              \
        (__typeof__(&(name)))found;                                                                \
    })

/* Declared for their types: call them through PT_REAL. Some have a wrapper here. */
int omp_get_num_devices(void);
int omp_get_initial_device(void);
int omp_get_default_device(void);
int omp_target_is_present(const void *host, int device);
void *omp_get_mapped_ptr(const void *host, int device);
PT_EXPORT void *omp_target_alloc(size_t size, int device);
PT_EXPORT void *llvm_omp_target_alloc_host(size_t size, int device);
PT_EXPORT void omp_target_free(void *address, int device);
PT_EXPORT int omp_target_memcpy(void *to, const void *from, size_t size, size_t to_offset,
                                size_t from_offset, int to_device, int from_device);
PT_EXPORT pt_omp_data_call __tgt_target_data_begin_mapper, __tgt_target_data_end_mapper;
PT_EXPORT void __tgt_set_info_flag(uint32_t level);
int __kmpc_get_target_offload(void);
int64_t __tgt_mapper_num_components(void *mapper);
int32_t __kmpc_global_thread_num(void *location);
void **__kmpc_omp_get_target_async_handle_ptr(int32_t thread);

#endif
