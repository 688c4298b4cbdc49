/* The HIP library, loaded when first needed. */
#ifndef PT_HIP_LIBRARY_H
#define PT_HIP_LIBRARY_H

#include "device/hip/calls.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int hipError_t, hipMemcpyKind, hipJitOption, hsa_status_t, hsa_system_info_t;
typedef void *hipStream_t, *hipEvent_t, *hipModule_t, *hipFunction_t, *hipGraphExec_t;
typedef void hipDeviceProp_t, hipLaunchParams, hipLaunchConfig_t;
typedef struct {
    uint32_t x, y, z;
} dim3;

/* For the runtime's wrappers of HIP functions: a module's own calls always reach its own. */
#define PT_HIP_WRAPPER __attribute__((weak, visibility("protected")))

/* A function that the library lacks is NULL. */
typedef struct {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define PT_HIP_POINTER(result, name, parameters) result(*name) parameters;
    PT_HIP_CALLS(PT_HIP_POINTER)
#undef PT_HIP_POINTER
    hipError_t (*hipGetDevicePropertiesR0600)(hipDeviceProp_t *, int);
    void (*hipRegisterVar)(void **binary, void *shadow, const char *host_name,
                           const char *device_name, int external, size_t size, int constant,
                           int global);
} pt_hip_library;

/* NULL if there is no library, or it lacks a function that no profile can be read without. */
const pt_hip_library *pt_hip(void);

/* Sets a function pointer to what a wrapper called `name` must pass its call on to, or to NULL. */
void pt_hip_find_next(const char *name, void *function_pointer);

enum { PT_HIP_MOST_DEVICES = 256, PT_HIP_ARCHITECTURE_SIZE = 32 };

/* Such as "gfx90a"; "amdgpu" if unknown. */
void pt_hip_architecture(int device, char name[PT_HIP_ARCHITECTURE_SIZE]);

/* Whether the program has started HIP. Asking does not start it. False if there is no telling. */
bool pt_hip_started(void);

#endif
