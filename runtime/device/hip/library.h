/* The HIP library, loaded when first needed. */
#ifndef PT_HIP_LIBRARY_H
#define PT_HIP_LIBRARY_H

#include "device/hip/calls.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef int hipError_t, hipMemcpyKind, hipJitOption, hipStreamCaptureMode, hipStreamCaptureStatus,
    hipLibraryOption, hsa_status_t, hsa_system_info_t, hsa_executable_symbol_info_t;
typedef void *hipStream_t, *hipEvent_t, *hipModule_t, *hipFunction_t, *hipGraphExec_t,
    *hipLibrary_t, *hipKernel_t;
typedef void hipDeviceProp_t, hipLaunchParams, hipLaunchConfig_t, HIP_LAUNCH_CONFIG,
    hipFunctionLaunchParams;
typedef struct {
    uint32_t x, y, z;
} dim3;
typedef struct {
    uint64_t handle;
} hsa_executable_t, hsa_executable_symbol_t;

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
    void (*hipUnregisterFatBinary)(void **binary);
} pt_hip_library;

/* NULL if there is no library, or it lacks a function that no profile can be read without. */
const pt_hip_library *pt_hip(void);

typedef void (*pt_hip_function)(void);

/* What a wrapper called `name` must pass its call on to, or NULL. `known` keeps the answer. */
pt_hip_function pt_hip_find_next(const char *name, _Atomic(pt_hip_function) *known);

#define PT_HIP_NEXT(name)                                                                          \
    __extension__({                                                                                \
        static _Atomic(pt_hip_function) known;                                                     \
        (__typeof__(&(name)))pt_hip_find_next(#name, &known);                                      \
    })

/* Defines a wrapper that runs two statements around the call. The second sees its `status`. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define PT_HIP_WRAP(name, parameters, arguments, before, after)                                    \
    PT_HIP_WRAPPER hipError_t name parameters {                                                    \
        hipError_t(*next) parameters = PT_HIP_NEXT(name);                                          \
        if (!next)                                                                                 \
            return PT_HIP_ERROR_NO_LIBRARY;                                                        \
        before;                                                                                    \
        hipError_t status = next arguments;                                                        \
        after;                                                                                     \
        return status;                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

enum { PT_HIP_ANY_DEVICE = -1, PT_HIP_MOST_DEVICES = 256, PT_HIP_TARGET_SIZE = 64 };

int pt_hip_current_device(void);

/* What the runtime's own calls would change of the calling thread. */
typedef struct {
    int device;
    hipStreamCaptureMode capture_mode;
    bool had_error;
} pt_hip_state;

/*
 * These two go around the runtime's own calls, so that the program finds HIP as it left it. The
 * first makes `device` current, and lets calls be made during a graph capture. It can fail.
 */
bool pt_hip_enter(int device, pt_hip_state *state);
void pt_hip_leave(pt_hip_state *state);

/* Such as "gfx90a:sramecc+:xnack-"; empty if unknown. */
void pt_hip_target(int device, char target[PT_HIP_TARGET_SIZE]);

/* Whether HIP has started and not yet shut down. Asking does not start it. */
typedef enum { PT_HIP_DOWN, PT_HIP_UP, PT_HIP_NO_TELLING } pt_hip_life;
pt_hip_life pt_hip_ask_life(void);

#endif
