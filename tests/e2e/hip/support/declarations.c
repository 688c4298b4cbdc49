#include <hip/hip_runtime_api.h>
#include <hsa/hsa.h>
#include <hsa/hsa_ven_amd_loader.h>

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
#if HIP_VERSION < 50500000
typedef struct {
    hipFunction_t function;
    unsigned grid[3], block[3], shared;
    hipStream_t hStream;
    void **arguments;
} hipFunctionLaunchParams;
#endif

/* Redeclared, since older headers lack the newest of them. */
#define CHECK_CALL(result, name, parameters) result name parameters;
#define CHECK_LAUNCH(name, parameters, arguments) hipError_t name parameters;
#define CHECK_LIST_LAUNCH(name, item, count, offset)                                               \
    hipError_t name(item *, count, unsigned);                                                      \
    _Static_assert(sizeof(item) == PT_HIP_LAUNCH_SIZE, #item);                                     \
    _Static_assert((offset) == STREAM_OFFSET_##item, #item);
#define STREAM_OFFSET_hipLaunchParams offsetof(hipLaunchParams, stream)
#define STREAM_OFFSET_hipFunctionLaunchParams offsetof(hipFunctionLaunchParams, hStream)

PT_HIP_CALLS(CHECK_CALL)
PT_HIP_LIBRARY_QUERIES(CHECK_LAUNCH)
PT_HIP_STREAM_LAUNCHES(CHECK_LAUNCH)
PT_HIP_PER_THREAD_LAUNCHES(CHECK_LAUNCH)
PT_HIP_UNMARKED_LAUNCHES(CHECK_LAUNCH)
PT_HIP_CONFIGURED_LAUNCHES(CHECK_LAUNCH)
PT_HIP_LIST_LAUNCHES(CHECK_LIST_LAUNCH)

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours)
SAME(PT_HIP_SUCCESS, hipSuccess);
SAME(PT_HIP_ERROR_INVALID_IMAGE, hipErrorInvalidImage);
SAME(PT_HIP_ERROR_INVALID_KERNEL_FILE, hipErrorInvalidKernelFile);
SAME(PT_HIP_ERROR_NO_BINARY, hipErrorNoBinaryForGpu);
SAME(PT_HIP_ERROR_NO_LIBRARY, hipErrorSharedObjectInitFailed);
SAME(PT_HIP_ERROR_NOT_FOUND, hipErrorNotFound);
SAME(PT_HIP_NOT_READY, hipErrorNotReady);
SAME(PT_HIP_NON_BLOCKING, hipStreamNonBlocking);
SAME(PT_HIP_CAPTURE_RELAXED, hipStreamCaptureModeRelaxed);
SAME(0, hipStreamCaptureStatusNone);
SAME(PT_HIP_STREAM_PER_THREAD, hipStreamPerThread);
#ifdef hipStreamLegacy
SAME(PT_HIP_STREAM_LEGACY, hipStreamLegacy);
#endif
SAME(PT_HIP_DEVICE_TO_HOST, hipMemcpyDeviceToHost);
SAME(PT_HSA_SUCCESS, HSA_STATUS_SUCCESS);
SAME(PT_HSA_INFO_MAJOR_VERSION, HSA_SYSTEM_INFO_VERSION_MAJOR);
SAME(PT_HSA_SYMBOL_NAME_LENGTH, HSA_EXECUTABLE_SYMBOL_INFO_NAME_LENGTH);
SAME(PT_HSA_SYMBOL_NAME, HSA_EXECUTABLE_SYMBOL_INFO_NAME);
SAME(PT_HSA_SYMBOL_ADDRESS, HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS);
SAME(PT_HSA_LOADER, HSA_EXTENSION_AMD_LOADER);
SAME(PT_HSA_ITERATE_EXECUTABLES * sizeof(void *),
     offsetof(hsa_ven_amd_loader_1_03_pfn_t, hsa_ven_amd_loader_iterate_executables));
SAME(HIP_VERSION_MAJOR < 6 ? PT_HIP_5_ARCHITECTURE_OFFSET : PT_HIP_6_ARCHITECTURE_OFFSET,
     offsetof(hipDeviceProp_t, gcnArchName));
_Static_assert(sizeof(hipDeviceProp_t) <= PT_HIP_PROPERTIES_ROOM, "room for the properties");

/* The runtime passes these as int, as pointers, and as three u32. */
SAME(sizeof(int), sizeof(hipError_t));
SAME(sizeof(int), sizeof(hipMemcpyKind));
SAME(sizeof(int), sizeof(hsa_system_info_t));
SAME(sizeof(void *), sizeof(hipStream_t));
SAME(sizeof(void *), sizeof(hipModule_t));
SAME(sizeof(uint64_t), sizeof(hsa_executable_t));
SAME(sizeof(uint64_t), sizeof(hsa_executable_symbol_t));
SAME(3 * sizeof(uint32_t), sizeof(dim3));
