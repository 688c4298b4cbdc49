/* Prints what HIP answers to each kind of call that the runtime wraps, on a machine with no GPU. */
#include "hip.h"

#include <stdio.h>

void launch_split(int blocks, int limit, void *stream);
#pragma weak __llvm_profile_hip_collect_device_data

#define SHOW(call)                                                                                 \
    do {                                                                                           \
        int status = (call);                                                                       \
        printf("%s: %d, then %d\n", #call, status, hipGetLastError());                             \
    } while (0)

int main(void) {
    void *module = NULL, *address;
    size_t size;
    SHOW(hipGetDeviceCount(&(int){0}));
    SHOW((launch_split(1, 10, NULL), 0));
    SHOW(hipModuleLoad(&module, "missing.co"));
    SHOW(hipModuleGetGlobal(&address, &size, module, "total"));
    SHOW(hipModuleLaunchKernel(NULL, 1, 1, 1, 64, 1, 1, 0, NULL, NULL, NULL));
    SHOW(hipModuleUnload(module));
    return __llvm_profile_hip_collect_device_data && __llvm_profile_hip_collect_device_data();
}
