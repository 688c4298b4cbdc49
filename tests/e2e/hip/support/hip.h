/* The part of HIP's interface that the stand-in library has, for compiling without ROCm. */
#ifndef HIP_H
#define HIP_H

#include <stddef.h>

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    dim3(unsigned width = 1) : x(width), y(1), z(1) {}
#endif
} dim3;

enum {
    hipSuccess = 0,
    hipErrorInvalidValue = 1,
    hipErrorInvalidSymbol = 13,
    hipErrorInvalidDeviceFunction = 98,
    hipErrorInvalidDevice = 101,
    hipErrorInvalidImage = 200,
    hipErrorInvalidKernelFile = 218,
    hipErrorFileNotFound = 301,
    hipErrorNotFound = 500,
    hipErrorNotReady = 600,
    hipErrorIllegalAddress = 700,
    hipErrorStreamCaptureUnsupported = 900,
    hipErrorStreamCaptureInvalidated = 901,
    hipErrorStreamCaptureImplicit = 906,
};

typedef struct {
    unsigned grid[3], block[3], shared;
    void *stream;
} HIP_LAUNCH_CONFIG;

typedef struct {
    void *function;
    unsigned grid[3], block[3], shared;
    void *stream;
    void **arguments;
} hipFunctionLaunchParams;

enum { hipStreamNonBlocking = 1 };
enum { hipStreamCaptureModeGlobal = 0, hipStreamCaptureModeRelaxed = 2 };
#define hipStreamLegacy ((void *)1)
#define hipStreamPerThread ((void *)2)

#ifdef __HIP__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define THREAD ((int)__builtin_amdgcn_workitem_id_x())
extern "C" {
int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, void *stream = 0);
#elif defined(__cplusplus)
extern "C" {
#endif

int hipGetDeviceCount(int *count);
int hipGetDevice(int *device);
int hipSetDevice(int device);
int hipGetLastError(void);
int hipDeviceSynchronize(void);
int hipStreamCreateWithFlags(void **stream, unsigned flags);
int hipStreamDestroy(void *stream);
int hipStreamBeginCapture(void *stream, int mode);
int hipStreamEndCapture(void *stream, void **graph);
int hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                    void *stream);
int hipLaunchKernel_spt(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                        void *stream);
int hipModuleGetGlobal(void **address, size_t *size, void *module, const char *name);
int hipModuleLoad(void **module, const char *path);
int hipModuleLoadData(void **module, const void *image);
int hipModuleUnload(void *module);
int hipModuleGetFunction(void **function, void *module, const char *name);
int hipModuleLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          void *stream, void **arguments, void **extra);
int hipModuleLaunchCooperativeKernel(void *function, unsigned grid_x, unsigned grid_y,
                                     unsigned grid_z, unsigned block_x, unsigned block_y,
                                     unsigned block_z, unsigned shared, void *stream,
                                     void **arguments);
int hipExtModuleLaunchKernel(void *function, unsigned threads_x, unsigned threads_y,
                             unsigned threads_z, unsigned block_x, unsigned block_y,
                             unsigned block_z, size_t shared, void *stream, void **arguments,
                             void **extra, void *start, void *stop, unsigned flags);
int hipModuleLaunchCooperativeKernelMultiDevice(hipFunctionLaunchParams *list, unsigned count,
                                                unsigned flags);
int hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG *configuration, void *function, void **arguments,
                         void **extra);
int hipGetFuncBySymbol(void **function, const void *kernel);
int hipLibraryLoadData(void **library, const void *image, int *jit_options, void **jit_values,
                       unsigned jit_count, int *options, void **values, unsigned count);
int hipLibraryLoadFromFile(void **library, const char *path, int *jit_options, void **jit_values,
                           unsigned jit_count, int *options, void **values, unsigned count);
int hipLibraryGetKernel(void **kernel, void *library, const char *name);
int hipLibraryUnload(void *library);
void standin_fault(void); /* as when a kernel reads a bad address */
void standin_set_duration(
    long milliseconds); /* of the next kernel; negative until it is released */
void standin_release(void);
int __llvm_profile_hip_collect_device_data(void);

#ifdef __cplusplus
}
#endif

#endif
