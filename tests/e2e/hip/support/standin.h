/*
 * A stand-in for HIP and HSA on a machine without a GPU. It loads the compiler's real code objects
 * as device memory. To launch a kernel it runs a twin, which is the same device IR compiled for the
 * host, and moves the twin's counts into the code object. Every kernel takes one int.
 *
 *     STANDIN_DEVICES  architectures, joined by commas. All have sramecc+ and xnack-.
 *     STANDIN_MEMORY   what may be copied. "variables": hipMemcpy reads within one variable that
 *                      was looked up, HSA within a code object. "no-hsa": the same without HSA.
 *                      "objects": no HSA, and hipMemcpy reads within a code object.
 *     STANDIN_ROCM     6.0, 6 (6.2 and 6.3) or 7. In 6 a call that succeeds clears the last error.
 *                      In 7 hipSetDevice makes a device active, and hipModuleUnload spoils a strict
 *                      capture.
 *
 * It appends what it is asked to do to ./hip.log. It is as harsh as ROCm 6 and 7's sources (the
 * repositories clr, ROCR-Runtime and rocm-systems) show the real libraries to be. It aborts:
 *
 *  - when asked for a registered variable or kernel that the code object lacks (hip_global.cpp);
 *  - when a shadow is registered twice (hip_platform.cpp);
 *  - on unregistering a variable that was looked up under two shadows (MemObjMap::RemoveMemObj);
 *  - when a module is asked for a variable while another device is current (hip_code_object.hpp);
 *  - when hipGetStreamDeviceId or hipEventRecord is given hipStreamLegacy (hip_intercept.cpp);
 *  - on a copy from memory that it does not know;
 *  - on loading code after an exit handler that it adds when it starts, as comgr is loaded then,
 *    and on any call after its own destructors;
 *  - instead of hanging, when a call waits for a kernel that is waiting for the host.
 *
 * Kernels wait in their stream's queue, and take a millisecond unless told otherwise. Time passes
 * only in nanosleep, which this library replaces, and in the calls that wait:
 *
 *  - hipDeviceSynchronize, for the device, and hipMemcpy, for its blocking streams. Both fail
 * during a capture, and spoil it. So does hipStreamSynchronize, unless the thread is in relaxed
 * mode;
 *  - hipStreamDestroy, for its stream (HostQueue::terminate);
 *  - __hipUnregisterFatBinary: in 6.0 not at all, in 6 as hipDeviceSynchronize, and in 7 for all
 *    devices, but only the first time (hip_platform.cpp);
 *  - in 7, the unload of a module that has given out a variable, for the device (DynCO::~DynCO).
 *
 * A code object with an undefined symbol does not load. A device is active while a stream that has
 * launched on it exists. A hipLibrary_t loads at its first query, on the device that is then
 * current.
 */
#ifndef STANDIN_H
#define STANDIN_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    uint8_t *address;
    size_t size;
    bool looked_up;
    const void *shadow; /* under which it was */
} device_symbol;

typedef struct code_object {
    struct code_object *next;
    int device;
    uint8_t *memory;
    size_t size;
    device_symbol *symbols; /* by name */
    size_t symbol_count;
    bool has_twice_known_variable;
    bool has_known_variable;
    device_symbol **owners; /* for each byte of `memory`, the variable that holds it */
} code_object;

/*
 * From an ELF file or a bundle, compressed or not, which may be freed afterwards. NULL if none
 * fits.
 */
code_object *load_code_object(const void *image, const char *architecture);
device_symbol *find_symbol(const code_object *object, const char *name);

/* Finds the twin among the *.twin files of the current folder. */
void run_kernel(code_object *object, const char *name, int argument, unsigned blocks,
                unsigned threads, unsigned wave_size);

#endif
