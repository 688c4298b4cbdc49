#include <hip/hip_runtime_api.h>
#include <hsa/hsa.h>

#include "device/hip/calls.h"

#if HIP_VERSION_MAJOR < 7
typedef struct hipLaunchConfig_st hipLaunchConfig_t;
typedef struct HIP_LAUNCH_CONFIG_st HIP_LAUNCH_CONFIG;
typedef struct ihipLibrary_t *hipLibrary_t;
typedef struct ihipKernel_t *hipKernel_t;
typedef int hipLibraryOption;
#else
_Static_assert(PT_HIP_CONFIGURATION_STREAM_OFFSET == offsetof(hipLaunchConfig_t, stream), "stream");
_Static_assert(PT_HIP_CONFIGURATION_STREAM_OFFSET == offsetof(HIP_LAUNCH_CONFIG, hStream),
               "stream");
#endif
#if HIP_VERSION_MAJOR < 6
typedef struct hipGraphEdgeData hipGraphEdgeData;
#endif

#define SAME_TYPE(name, type)                                                                      \
    _Static_assert(__builtin_types_compatible_p(__typeof__(name), type), #name);
/* Redeclared, since older headers lack the newest of them. */
#define CHECK_CALL(result, name, parameters) result name parameters;
#define CHECK_LAUNCH(name, parameters, arguments) hipError_t name parameters;
#define CHECK_LIST_LAUNCH(name) SAME_TYPE(name, hipError_t(hipLaunchParams *, int, unsigned))
#define CHECK_ENDING(name) hipError_t name(hipStream_t, hipGraph_t *);

PT_HIP_CALLS(CHECK_CALL)
PT_HIP_LIBRARY_QUERIES(CHECK_LAUNCH)
PT_HIP_STREAM_LAUNCHES(CHECK_LAUNCH)
PT_HIP_PLAIN_LAUNCHES(CHECK_LAUNCH)
PT_HIP_CONFIGURED_LAUNCHES(CHECK_LAUNCH)
PT_HIP_CAPTURE_BEGINNINGS(CHECK_LAUNCH)
PT_HIP_CAPTURE_ENDINGS(CHECK_ENDING)
PT_HIP_LIST_LAUNCHES(CHECK_LIST_LAUNCH)

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours)
SAME(PT_HIP_SUCCESS, hipSuccess);
SAME(PT_HIP_ERROR_INVALID_IMAGE, hipErrorInvalidImage);
SAME(PT_HIP_ERROR_INVALID_KERNEL_FILE, hipErrorInvalidKernelFile);
SAME(PT_HIP_ERROR_NO_BINARY, hipErrorNoBinaryForGpu);
SAME(PT_HIP_ERROR_NO_LIBRARY, hipErrorSharedObjectInitFailed);
SAME(PT_HIP_ERROR_NOT_FOUND, hipErrorNotFound);
SAME(PT_HIP_ERROR_CAPTURE_INVALIDATED, hipErrorStreamCaptureInvalidated);
SAME(PT_HIP_ERROR_CAPTURE_UNJOINED, hipErrorStreamCaptureUnjoined);
SAME(PT_HIP_ERROR_CAPTURE_IMPLICIT, hipErrorStreamCaptureImplicit);
SAME(PT_HIP_LAST_DEFAULT_STREAM, hipStreamPerThread);
SAME(PT_HIP_DEVICE_TO_HOST, hipMemcpyDeviceToHost);
SAME(PT_HSA_SUCCESS, HSA_STATUS_SUCCESS);
SAME(PT_HSA_INFO_MAJOR_VERSION, HSA_SYSTEM_INFO_VERSION_MAJOR);
SAME(PT_HIP_LAUNCH_SIZE, sizeof(hipLaunchParams));
SAME(PT_HIP_LAUNCH_STREAM_OFFSET, offsetof(hipLaunchParams, stream));
SAME(HIP_VERSION_MAJOR < 6 ? PT_HIP_5_ARCHITECTURE_OFFSET : PT_HIP_6_ARCHITECTURE_OFFSET,
     offsetof(hipDeviceProp_t, gcnArchName));
_Static_assert(sizeof(hipDeviceProp_t) <= PT_HIP_PROPERTIES_ROOM, "room for the properties");

/* The runtime passes these as int, as pointers, and as three u32. */
SAME(sizeof(int), sizeof(hipError_t));
SAME(sizeof(int), sizeof(hipMemcpyKind));
SAME(sizeof(int), sizeof(hsa_system_info_t));
SAME(sizeof(void *), sizeof(hipStream_t));
SAME(sizeof(void *), sizeof(hipModule_t));
SAME(3 * sizeof(uint32_t), sizeof(dim3));
