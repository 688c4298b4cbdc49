/* Opens HIP only once it runs, so that at exit HIP's destructors come before the program's. */
#include "hip.h"

#include <dlfcn.h>

int main(void) {
    void *hip = dlopen("libamdhip64.so", RTLD_NOW), *module, *kernel;
    __typeof__(hipModuleGetFunction) *get_function = dlsym(hip, "hipModuleGetFunction");
    void *arguments[] = {&(int){2}};
    return hipModuleLoad(&module, "module.co") || get_function(&kernel, module, "repeat") ||
           hipModuleLaunchKernel(kernel, 1, 1, 1, 64, 1, 1, 0, NULL, arguments, NULL);
}
