/*
 * Enough of NVIDIA's driver for libomptarget's real CUDA plug-in, on one thread. As on a GPU, the
 * host cannot touch device memory, and copies wait in their stream until it is waited for. Kernels
 * do nothing.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Device addresses have a bit set that makes them invalid on the host. */
#define DEVICE_BIT (UINT64_C(1) << 62)
enum { NOT_FOUND = 500, MOST_QUEUED = 4096 };

typedef struct {
    size_t count;
    struct {
        void *to;
        const void *from;
        size_t size;
    } copies[MOST_QUEUED];
} stream;

static void *behind(uint64_t address) {
    if (!(address & DEVICE_BIT))
        abort();
    return (void *)(address ^ DEVICE_BIT);
}

int cuStreamCreate(stream **queue) { return !(*queue = calloc(1, sizeof **queue)); }

int cuStreamSynchronize(stream *queue) {
    for (size_t i = 0; i < queue->count; i++)
        memcpy(queue->copies[i].to, queue->copies[i].from, queue->copies[i].size);
    queue->count = 0;
    return 0;
}

int cuStreamQuery(stream *queue) { return cuStreamSynchronize(queue); }

static int enqueue(stream *queue, void *to, const void *from, size_t size) {
    if (queue->count == MOST_QUEUED)
        cuStreamSynchronize(queue);
    queue->copies[queue->count++] = (__typeof__(*queue->copies)){to, from, size};
    return 0;
}

int cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t size, stream *queue) {
    return enqueue(queue, behind(to), from, size);
}

int cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t size, stream *queue) {
    return enqueue(queue, to, behind(from), size);
}

int cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t size, stream *queue) {
    return enqueue(queue, behind(to), behind(from), size);
}

int cuMemAlloc_v2(uint64_t *address, size_t size) {
    *address = (uintptr_t)calloc(1, size) | DEVICE_BIT;
    return 0;
}

int cuMemAllocHost_v2(void **address, size_t size) {
    *address = calloc(1, size);
    return 0;
}

int cuMemFreeHost(void *address) {
    free(address);
    return 0;
}

int cuMemFree_v2(uint64_t address) {
    free(behind(address));
    return 0;
}

int cuModuleLoadDataEx(const void **module, const void *image) {
    *module = image;
    return 0;
}

int cuModuleGetGlobal_v2(uint64_t *address, size_t *size, const char *image, const char *name) {
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)image;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(image + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        const Elf64_Sym *symbols = (const Elf64_Sym *)(image + table->sh_offset);
        for (size_t i = 0; table->sh_type == SHT_SYMTAB && i < table->sh_size / sizeof *symbols;
             i++)
            if (strcmp(image + sections[table->sh_link].sh_offset + symbols[i].st_name, name) == 0)
                return cuMemAlloc_v2(address, *size = symbols[i].st_size);
    }
    return NOT_FOUND;
}

int cuDeviceGetAttribute(int *value, int attribute) {
    enum { WARP_SIZE = 10, MAJOR = 75, MINOR = 76 };
    *value = attribute == MAJOR ? 9 : attribute == MINOR ? 0 : attribute == WARP_SIZE ? 32 : 1024;
    return 0;
}

int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
    return *flags = *active = 0;
}

#define GIVES(name, type, value)                                                                   \
    int name(type *result) {                                                                       \
        *result = (type)(value);                                                                   \
        return 0;                                                                                  \
    }
GIVES(cuDeviceGetCount, int, 1)
GIVES(cuDeviceGet, int, 0)
GIVES(cuCtxGetDevice, int, 0)
GIVES(cuDriverGetVersion, int, 12090)
GIVES(cuFuncGetAttribute, int, 1024)
GIVES(cuDeviceTotalMem_v2, size_t, 1 << 30)
GIVES(cuCtxGetLimit, size_t, 1 << 20)
GIVES(cuDevicePrimaryCtxRetain, void *, 8)
GIVES(cuModuleGetFunction, void *, 8)
GIVES(cuEventCreate, void *, 8)

// clang-format off
#define SUCCEEDS(name) int name(void) { return 0; }
SUCCEEDS(cuInit) SUCCEEDS(cuLaunchKernel) SUCCEEDS(cuModuleUnload) SUCCEEDS(cuStreamDestroy_v2)
SUCCEEDS(cuCtxSetCurrent) SUCCEEDS(cuCtxSetLimit) SUCCEEDS(cuDevicePrimaryCtxRelease_v2)
SUCCEEDS(cuDevicePrimaryCtxSetFlags_v2) SUCCEEDS(cuEventRecord) SUCCEEDS(cuStreamWaitEvent)
SUCCEEDS(cuEventSynchronize) SUCCEEDS(cuEventDestroy)

#define UNUSED(name) int name(void) { abort(); }
UNUSED(cuDeviceGetName) UNUSED(cuGetErrorString) UNUSED(cuMemAllocManaged)
UNUSED(cuMemAllocAsync) UNUSED(cuMemFreeAsync) UNUSED(cuMemcpyDtoH_v2)
UNUSED(cuMemcpyHtoD_v2) UNUSED(cuDeviceCanAccessPeer) UNUSED(cuCtxEnablePeerAccess)
UNUSED(cuMemcpyPeerAsync)
    // clang-format on
