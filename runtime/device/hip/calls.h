/*
 * What the runtime knows of HIP and HSA, so that it builds without their headers. The lists use
 * the real type names: a test expands them after the real headers, where any mistake is an error.
 */
#ifndef PT_HIP_CALLS_H
#define PT_HIP_CALLS_H

/* X(result, name, parameters): the functions that the runtime calls. */
#define PT_HIP_CALLS(X)                                                                            \
    X(hipError_t, hipGetDeviceCount, (int *))                                                      \
    X(hipError_t, hipGetDevice, (int *))                                                           \
    X(hipError_t, hipSetDevice, (int))                                                             \
    X(hipError_t, hipGetDeviceProperties, (hipDeviceProp_t *, int))                                \
    X(hipError_t, hipDevicePrimaryCtxGetState, (int, unsigned *, int *))                           \
    X(hipError_t, hipPeekAtLastError, (void))                                                      \
    X(hipError_t, hipGetLastError, (void))                                                         \
    X(int, hipGetStreamDeviceId, (hipStream_t))                                                    \
    X(hipError_t, hipStreamIsCapturing, (hipStream_t, hipStreamCaptureStatus *))                   \
    X(hipError_t, hipThreadExchangeStreamCaptureMode, (hipStreamCaptureMode *))                    \
    X(hipError_t, hipEventCreate, (hipEvent_t *))                                                  \
    X(hipError_t, hipEventRecord, (hipEvent_t, hipStream_t))                                       \
    X(hipError_t, hipEventElapsedTime, (float *, hipEvent_t, hipEvent_t))                          \
    X(hipError_t, hipEventDestroy, (hipEvent_t))                                                   \
    X(hipError_t, hipGetSymbolAddress, (void **, const void *))                                    \
    X(hipError_t, hipGetSymbolSize, (size_t *, const void *))                                      \
    X(hipError_t, hipMemGetAddressRange, (void **, size_t *, void *))                              \
    X(hipError_t, hipMemcpy, (void *, const void *, size_t, hipMemcpyKind))                        \
    X(hipError_t, hipMemcpyAsync, (void *, const void *, size_t, hipMemcpyKind, hipStream_t))      \
    X(hipError_t, hipStreamCreateWithFlags, (hipStream_t *, unsigned))                             \
    X(hipError_t, hipStreamSynchronize, (hipStream_t))                                             \
    X(hipError_t, hipStreamDestroy, (hipStream_t))                                                 \
    X(hipError_t, hipModuleLoad, (hipModule_t *, const char *))                                    \
    X(hipError_t, hipModuleLoadData, (hipModule_t *, const void *))                                \
    X(hipError_t, hipModuleLoadDataEx,                                                             \
      (hipModule_t *, const void *, unsigned, hipJitOption *, void **))                            \
    X(hipError_t, hipModuleLoadFatBinary, (hipModule_t *, const void *))                           \
    X(hipError_t, hipModuleUnload, (hipModule_t))                                                  \
    X(hipError_t, hipModuleGetGlobal, (void **, size_t *, hipModule_t, const char *))              \
    X(hipError_t, hipLibraryLoadData, (hipLibrary_t *, const void *, PT_HIP_LIBRARY_OPTIONS))      \
    X(hipError_t, hipLibraryLoadFromFile, (hipLibrary_t *, const char *, PT_HIP_LIBRARY_OPTIONS))  \
    X(hipError_t, hipLibraryUnload, (hipLibrary_t))                                                \
    X(hipError_t, hipLibraryGetGlobal, (void **, size_t *, hipLibrary_t, const char *))            \
    X(hsa_status_t, hsa_system_get_info, (hsa_system_info_t, void *))                              \
    X(hsa_status_t, hsa_system_get_major_extension_table, (uint16_t, uint16_t, size_t, void *))    \
    X(hsa_status_t, hsa_executable_iterate_symbols,                                                \
      (hsa_executable_t, hsa_status_t (*)(hsa_executable_t, hsa_executable_symbol_t, void *),      \
       void *))                                                                                    \
    X(hsa_status_t, hsa_executable_symbol_get_info,                                                \
      (hsa_executable_symbol_t, hsa_executable_symbol_info_t, void *))                             \
    X(hsa_status_t, hsa_memory_copy, (void *, const void *, size_t))

#define PT_HIP_LIBRARY_OPTIONS                                                                     \
    hipJitOption *jit_options, void **jit_values, unsigned jit_count, hipLibraryOption *options,   \
        void **values, unsigned count

/* X(name, parameters, arguments): the first of these to be called puts `library` on a device. */
#define PT_HIP_LIBRARY_QUERIES(X)                                                                  \
    X(hipLibraryGetKernel, (hipKernel_t * kernel, hipLibrary_t library, const char *name),         \
      (kernel, library, name))                                                                     \
    X(hipLibraryGetKernelCount, (unsigned *count, hipLibrary_t library), (count, library))         \
    X(hipLibraryEnumerateKernels, (hipKernel_t * kernels, unsigned count, hipLibrary_t library),   \
      (kernels, count, library))                                                                   \
    X(hipLibraryGetModule, (hipModule_t * module, hipLibrary_t library), (module, library))        \
    X(hipLibraryGetGlobal, (void **address, size_t *size, hipLibrary_t library, const char *name), \
      (address, size, library, name))                                                              \
    X(hipLibraryGetManaged,                                                                        \
      (void **address, size_t *size, hipLibrary_t library, const char *name),                      \
      (address, size, library, name))

/* X(name, parameters, arguments): launches on one `stream`. */
#define PT_HIP_STREAM_LAUNCHES(X)                                                                  \
    X(hipLaunchKernel, PT_HIP_KERNEL_PARAMETERS(size_t), PT_HIP_KERNEL_ARGUMENTS)                  \
    X(hipLaunchCooperativeKernel, PT_HIP_KERNEL_PARAMETERS(unsigned), PT_HIP_KERNEL_ARGUMENTS)     \
    X(hipExtLaunchKernel,                                                                          \
      (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,                 \
       hipStream_t stream, hipEvent_t start, hipEvent_t stop, int flags),                          \
      (kernel, grid, block, arguments, shared, stream, start, stop, flags))                        \
    X(hipModuleLaunchKernel, PT_HIP_MODULE_PARAMETERS(unsigned, void **arguments, void **extra),   \
      PT_HIP_MODULE_ARGUMENTS(arguments, extra))                                                   \
    X(hipModuleLaunchCooperativeKernel, PT_HIP_MODULE_PARAMETERS(unsigned, void **arguments),      \
      PT_HIP_MODULE_ARGUMENTS(arguments))                                                          \
    X(hipExtModuleLaunchKernel,                                                                    \
      PT_HIP_MODULE_PARAMETERS(size_t, void **arguments, void **extra, hipEvent_t start,           \
                               hipEvent_t stop, unsigned flags),                                   \
      PT_HIP_MODULE_ARGUMENTS(arguments, extra, start, stop, flags))                               \
    X(hipHccModuleLaunchKernel,                                                                    \
      PT_HIP_MODULE_PARAMETERS(size_t, void **arguments, void **extra, hipEvent_t start,           \
                               hipEvent_t stop),                                                   \
      PT_HIP_MODULE_ARGUMENTS(arguments, extra, start, stop))                                      \
    X(hipGraphLaunch, (hipGraphExec_t graph, hipStream_t stream), (graph, stream))

/* The same, where the default stream is the thread's own. */
#define PT_HIP_PER_THREAD_LAUNCHES(X)                                                              \
    X(hipLaunchKernel_spt, PT_HIP_KERNEL_PARAMETERS(size_t), PT_HIP_KERNEL_ARGUMENTS)              \
    X(hipLaunchCooperativeKernel_spt, PT_HIP_KERNEL_PARAMETERS(unsigned), PT_HIP_KERNEL_ARGUMENTS) \
    X(hipGraphLaunch_spt, (hipGraphExec_t graph, hipStream_t stream), (graph, stream))

#define PT_HIP_KERNEL_PARAMETERS(size_type)                                                        \
    (const void *kernel, dim3 grid, dim3 block, void **arguments, size_type shared,                \
     hipStream_t stream)
#define PT_HIP_KERNEL_ARGUMENTS (kernel, grid, block, arguments, shared, stream)
#define PT_HIP_MODULE_PARAMETERS(size_type, ...)                                                   \
    (hipFunction_t kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,    \
     unsigned block_y, unsigned block_z, size_type shared, hipStream_t stream, __VA_ARGS__)
#define PT_HIP_MODULE_ARGUMENTS(...)                                                               \
    (kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, __VA_ARGS__)

/*
 * X(name, parameters, arguments): launches on an unknown stream, taken to be the current device's.
 * The second stands for the launches of its result that bypass the wrappers.
 */
#define PT_HIP_UNMARKED_LAUNCHES(X)                                                                \
    X(hipLaunchByPtr, (const void *kernel), (kernel))                                              \
    X(hipGetFuncBySymbol, (hipFunction_t * function, const void *kernel), (function, kernel))

/* X(name, parameters, arguments): launches whose stream is in their `configuration`. */
#define PT_HIP_CONFIGURED_LAUNCHES(X)                                                              \
    X(hipLaunchKernelExC,                                                                          \
      (const hipLaunchConfig_t *configuration, const void *kernel, void **arguments),              \
      (configuration, kernel, arguments))                                                          \
    X(hipDrvLaunchKernelEx,                                                                        \
      (const HIP_LAUNCH_CONFIG *configuration, hipFunction_t kernel, void **arguments,             \
       void **extra),                                                                              \
      (configuration, kernel, arguments, extra))

/* X(name, item type, count type, offset of an item's stream): launches of a list. */
#define PT_HIP_LIST_LAUNCHES(X)                                                                    \
    X(hipLaunchCooperativeKernelMultiDevice, hipLaunchParams, int, 48)                             \
    X(hipExtLaunchMultiKernelMultiDevice, hipLaunchParams, int, 48)                                \
    X(hipModuleLaunchCooperativeKernelMultiDevice, hipFunctionLaunchParams, unsigned, 40)

enum {
    PT_HIP_SUCCESS = 0,
    PT_HIP_ERROR_INVALID_IMAGE = 200,
    PT_HIP_ERROR_NO_BINARY = 209,
    PT_HIP_ERROR_INVALID_KERNEL_FILE = 218,
    PT_HIP_ERROR_NO_LIBRARY = 303,
    PT_HIP_ERROR_NOT_FOUND = 500,
    PT_HIP_NOT_READY = 600,

    PT_HIP_DEVICE_TO_HOST = 2,
    PT_HIP_NON_BLOCKING = 1,
    PT_HIP_CAPTURE_RELAXED = 2,
    PT_HIP_STREAM_LEGACY = 1,
    PT_HIP_STREAM_PER_THREAD = 2,

    /* hipDeviceProp_t.gcnArchName: in HIP 5, and in what hipGetDevicePropertiesR0600 fills. */
    PT_HIP_5_ARCHITECTURE_OFFSET = 396,
    PT_HIP_6_ARCHITECTURE_OFFSET = 1160,
    PT_HIP_PROPERTIES_ROOM = 4096,

    /* hipLaunchParams and hipFunctionLaunchParams */
    PT_HIP_LAUNCH_SIZE = 56,

    /* hipLaunchConfig_t and HIP_LAUNCH_CONFIG */
    PT_HIP_CONFIGURATION_STREAM_OFFSET = 32,

    PT_HSA_SUCCESS = 0,
    PT_HSA_INFO_MAJOR_VERSION = 0,
    PT_HSA_SYMBOL_NAME_LENGTH = 1,
    PT_HSA_SYMBOL_NAME = 2,
    PT_HSA_SYMBOL_ADDRESS = 21,

    /* AMD's loader extension, and the place of a function in its table. */
    PT_HSA_LOADER = 0x201,
    PT_HSA_ITERATE_EXECUTABLES = 6,
};

#endif
