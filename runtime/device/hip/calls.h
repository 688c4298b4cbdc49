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
    X(hipError_t, hipDeviceSynchronize, (void))                                                    \
    X(hipError_t, hipPeekAtLastError, (void))                                                      \
    X(hipError_t, hipGetLastError, (void))                                                         \
    X(int, hipGetStreamDeviceId, (hipStream_t))                                                    \
    X(hipError_t, hipStreamIsCapturing, (hipStream_t, hipStreamCaptureStatus *))                   \
    X(hipError_t, hipGetSymbolAddress, (void **, const void *))                                    \
    X(hipError_t, hipGetSymbolSize, (size_t *, const void *))                                      \
    X(hipError_t, hipMemGetAddressRange, (void **, size_t *, void *))                              \
    X(hipError_t, hipMemcpy, (void *, const void *, size_t, hipMemcpyKind))                        \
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
    X(hipLaunchKernel_spt, PT_HIP_KERNEL_PARAMETERS(size_t), PT_HIP_KERNEL_ARGUMENTS)              \
    X(hipLaunchCooperativeKernel, PT_HIP_KERNEL_PARAMETERS(unsigned), PT_HIP_KERNEL_ARGUMENTS)     \
    X(hipLaunchCooperativeKernel_spt, PT_HIP_KERNEL_PARAMETERS(unsigned), PT_HIP_KERNEL_ARGUMENTS) \
    X(hipExtLaunchKernel,                                                                          \
      (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,                 \
       hipStream_t stream, hipEvent_t start, hipEvent_t stop, int flags),                          \
      (kernel, grid, block, arguments, shared, stream, start, stop, flags))                        \
    X(hipModuleLaunchKernel,                                                                       \
      (hipFunction_t kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,  \
       unsigned block_y, unsigned block_z, unsigned shared, hipStream_t stream, void **arguments,  \
       void **extra),                                                                              \
      (kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, arguments,       \
       extra))                                                                                     \
    X(hipModuleLaunchCooperativeKernel,                                                            \
      (hipFunction_t kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,  \
       unsigned block_y, unsigned block_z, unsigned shared, hipStream_t stream, void **arguments), \
      (kernel, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream, arguments))      \
    X(hipGraphLaunch, (hipGraphExec_t graph, hipStream_t stream), (graph, stream))                 \
    X(hipGraphLaunch_spt, (hipGraphExec_t graph, hipStream_t stream), (graph, stream))

#define PT_HIP_KERNEL_PARAMETERS(size_type)                                                        \
    (const void *kernel, dim3 grid, dim3 block, void **arguments, size_type shared,                \
     hipStream_t stream)
#define PT_HIP_KERNEL_ARGUMENTS (kernel, grid, block, arguments, shared, stream)

/*
 * X(name, parameters, arguments): launches that are taken to be for the current device. The second
 * stands for the launches of its result that have no wrapper, such as hipExtModuleLaunchKernel.
 */
#define PT_HIP_PLAIN_LAUNCHES(X)                                                                   \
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

/* X(name): launches on the streams of a list of hipLaunchParams. */
#define PT_HIP_LIST_LAUNCHES(X)                                                                    \
    X(hipLaunchCooperativeKernelMultiDevice)                                                       \
    X(hipExtLaunchMultiKernelMultiDevice)

/* X(name, parameters, arguments): the calls that start to capture a stream into a graph. */
#define PT_HIP_CAPTURE_BEGINNINGS(X)                                                               \
    X(hipStreamBeginCapture, (hipStream_t stream, hipStreamCaptureMode mode), (stream, mode))      \
    X(hipStreamBeginCapture_spt, (hipStream_t stream, hipStreamCaptureMode mode), (stream, mode))  \
    X(hipStreamBeginCaptureToGraph,                                                                \
      (hipStream_t stream, hipGraph_t graph, const hipGraphNode_t *nodes,                          \
       const hipGraphEdgeData *edges, size_t count, hipStreamCaptureMode mode),                    \
      (stream, graph, nodes, edges, count, mode))

/* X(name): those that end it. */
#define PT_HIP_CAPTURE_ENDINGS(X) X(hipStreamEndCapture) X(hipStreamEndCapture_spt)

enum {
    PT_HIP_SUCCESS = 0,
    PT_HIP_ERROR_INVALID_IMAGE = 200,
    PT_HIP_ERROR_NO_BINARY = 209,
    PT_HIP_ERROR_INVALID_KERNEL_FILE = 218,
    PT_HIP_ERROR_NO_LIBRARY = 303,
    PT_HIP_ERROR_NOT_FOUND = 500,
    PT_HIP_ERROR_CAPTURE_INVALIDATED = 901,
    PT_HIP_ERROR_CAPTURE_UNJOINED = 904,
    PT_HIP_ERROR_CAPTURE_IMPLICIT = 906,
    PT_HIP_DEVICE_TO_HOST = 2,
    PT_HSA_SUCCESS = 0,
    PT_HSA_INFO_MAJOR_VERSION = 0,

    /* Null, hipStreamLegacy and hipStreamPerThread all belong to the current device. */
    PT_HIP_LAST_DEFAULT_STREAM = 2,

    /* hipDeviceProp_t.gcnArchName: in HIP 5, and in what hipGetDevicePropertiesR0600 fills. */
    PT_HIP_5_ARCHITECTURE_OFFSET = 396,
    PT_HIP_6_ARCHITECTURE_OFFSET = 1160,
    PT_HIP_PROPERTIES_ROOM = 4096,

    /* hipLaunchParams */
    PT_HIP_LAUNCH_SIZE = 56,
    PT_HIP_LAUNCH_STREAM_OFFSET = 48,

    /* hipLaunchConfig_t and HIP_LAUNCH_CONFIG */
    PT_HIP_CONFIGURATION_STREAM_OFFSET = 32,
};

#endif
