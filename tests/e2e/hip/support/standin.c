#include "standin.h"
#include "hip.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 8, DEVICE_TO_HOST = 2, HSA_ERROR = 0x1001, HSA_NOT_STARTED = 0x100b };

typedef struct {
    const void *bundle;
    code_object *loaded[MOST_DEVICES];
    bool unregistered;
} fat_binary;

/* A kernel or variable, by its address on the host. */
typedef struct {
    const void *shadow;
    fat_binary *binary;
    const char *name;
} registration;

static const char *architectures[MOST_DEVICES];
static int device_count;
static bool started, stopped, active[MOST_DEVICES];
static const char *memory_rule;
static code_object *objects;
static void *registrations;
static FILE *log_file;
static _Thread_local int current, last_error;

static void stop(void) {
    stopped = true;
    fflush(log_file);
}

/* Like the real library, starts on first use and stops in an exit handler. */
static void enter(const char *call) {
    if (stopped)
        abort();
    if (!started) {
        static char list[128];
        snprintf(list, sizeof list, "%s", getenv("STANDIN_DEVICES"));
        for (char *name = strtok(list, ","); name; name = strtok(NULL, ","))
            architectures[device_count++] = name;
        memory_rule = getenv("STANDIN_MEMORY");
        log_file = fopen("hip.log", "a");
        started = atexit(stop) == 0;
    }
    if (call && log_file) {
        fprintf(log_file, "%s %d\n", call, current);
        fflush(log_file);
    }
}

static int fail(int error) { return last_error = error; }
static bool is_device(int device) { return device >= 0 && device < device_count; }

int hipGetDeviceCount(int *count) {
    enter(NULL);
    *count = device_count;
    return hipSuccess;
}

int hipGetDevice(int *device) {
    enter(NULL);
    *device = current;
    return hipSuccess;
}

int hipSetDevice(int device) {
    enter(NULL);
    if (!is_device(device))
        return fail(hipErrorInvalidDevice);
    current = device;
    return hipSuccess;
}

int hipGetDevicePropertiesR0600(char *properties, int device) {
    enter(NULL);
    if (!is_device(device))
        return fail(hipErrorInvalidDevice);
    memset(properties, 0, 1472);
    snprintf(properties + 1160, 256, "%s:xnack-", architectures[device]);
    return hipSuccess;
}

int hipDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active) {
    enter(NULL);
    if (!is_device(device))
        return fail(hipErrorInvalidDevice);
    *flags = 0;
    *is_active = active[device];
    return hipSuccess;
}

int hipPeekAtLastError(void) { return last_error; }

int hipGetLastError(void) {
    int error = last_error;
    last_error = hipSuccess;
    return error;
}

/* A stream is the address of its device's flag. */
int hipStreamCreate(void **stream) {
    enter(NULL);
    *stream = &active[current];
    return hipSuccess;
}

int hipGetStreamDeviceId(void *stream) { return stream ? (int)((bool *)stream - active) : current; }

void **__hipRegisterFatBinary(const void *const *wrapper) {
    fat_binary *binary = calloc(1, sizeof *binary);
    binary->bundle = wrapper[1];
    return (void **)binary;
}

void __hipUnregisterFatBinary(fat_binary *binary) { binary->unregistered = true; }

static int compare_shadows(const void *a, const void *b) {
    uintptr_t left = (uintptr_t)((const registration *)a)->shadow;
    uintptr_t right = (uintptr_t)((const registration *)b)->shadow;
    return (left > right) - (left < right);
}

void __hipRegisterVar(fat_binary *binary, const void *shadow, const char *host_name,
                      const char *name) {
    (void)host_name;
    registration *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    *entry = (registration){shadow, binary, strdup(name)};
    *(registration **)tsearch(entry, &registrations, compare_shadows) = entry;
}

void __hipRegisterFunction(fat_binary *binary, const void *shadow, const char *host_name,
                           const char *name) {
    __hipRegisterVar(binary, shadow, host_name, name);
}

static code_object *load(const void *image, int device) {
    code_object *object = load_code_object(image, architectures[device]);
    if (object) {
        enter("load");
        object->device = device;
        object->next = objects;
        objects = object;
    }
    return object;
}

static int resolve(const void *shadow, int device, code_object **object, device_symbol **symbol) {
    registration **entry =
        (registration **)tfind(&(registration){.shadow = shadow}, &registrations, compare_shadows);
    if (!entry || (*entry)->binary->unregistered)
        return fail(hipErrorInvalidSymbol);
    fat_binary *binary = (*entry)->binary;
    if (!binary->loaded[device])
        binary->loaded[device] = load(binary->bundle, device);
    if (!(*object = binary->loaded[device]))
        return fail(hipErrorNoBinaryForGpu);
    if (!(*symbol = find_symbol(*object, (*entry)->name)))
        return fail(hipErrorInvalidSymbol);
    (*symbol)->looked_up = true;
    return hipSuccess;
}

int hipGetSymbolAddress(void **address, const void *shadow) {
    enter(NULL);
    code_object *object;
    device_symbol *symbol;
    int status = resolve(shadow, current, &object, &symbol);
    *address = status ? NULL : symbol->address;
    return status;
}

int hipGetSymbolSize(size_t *size, const void *shadow) {
    enter(NULL);
    code_object *object;
    device_symbol *symbol;
    int status = resolve(shadow, current, &object, &symbol);
    *size = status ? 0 : symbol->size;
    return status;
}

static code_object *object_at(const void *address) {
    code_object *object = objects;
    while (object && (uintptr_t)address - (uintptr_t)object->memory >= object->size)
        object = object->next;
    return object;
}

int hipMemGetAddressRange(uint8_t **base, size_t *size, const uint8_t *address) {
    enter(NULL);
    const code_object *object = object_at(address);
    const device_symbol *owner = object ? object->owners[address - object->memory] : NULL;
    bool whole = strcmp(memory_rule, "objects") == 0;
    if (!object || (!whole && !(owner && owner->looked_up)))
        return fail(hipErrorNotFound);
    *base = whole ? object->memory : owner->address;
    *size = whole ? object->size : owner->size;
    return hipSuccess;
}

int hipMemcpy(void *to, const uint8_t *from, size_t size, int kind) {
    uint8_t *base;
    size_t known;
    bool allowed = kind == DEVICE_TO_HOST && !hipMemGetAddressRange(&base, &known, from) &&
                   from + size <= base + known;
    enter(allowed ? "copy" : "rejected");
    return allowed && memcpy(to, from, size) ? hipSuccess : fail(hipErrorInvalidValue);
}

int hsa_memory_copy(void *to, const uint8_t *from, size_t size) {
    const code_object *object = object_at(from);
    if (strcmp(memory_rule, "no-hsa") == 0 || !object ||
        from + size > object->memory + object->size)
        return HSA_ERROR;
    enter("copy");
    memcpy(to, from, size);
    return 0;
}

int hsa_system_get_info(int attribute, uint16_t *value) {
    *value = attribute == 0;
    return started && !stopped ? 0 : HSA_NOT_STARTED;
}

static void launch(code_object *object, const char *name, void **arguments, unsigned blocks,
                   unsigned threads) {
    active[object->device] = true;
    run_kernel(object, name, *(int *)arguments[0], blocks, threads,
               strncmp(architectures[object->device], "gfx9", 4) == 0 ? 64 : 32);
}

static _Thread_local struct {
    dim3 grid, block;
    size_t shared;
    void *stream;
} pending;

int __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared, void *stream) {
    pending = (__typeof__(pending)){grid, block, shared, stream};
    return hipSuccess;
}

int __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared, void **stream) {
    *grid = pending.grid, *block = pending.block;
    *shared = pending.shared, *stream = pending.stream;
    return hipSuccess;
}

int hipLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                    void *stream) {
    (void)shared;
    enter("launch");
    code_object *object;
    device_symbol *symbol;
    if (resolve(kernel, hipGetStreamDeviceId(stream), &object, &symbol))
        return fail(hipErrorInvalidDeviceFunction);
    if (grid.x)
        launch(object, symbol->name, arguments, grid.x, block.x);
    return hipSuccess;
}

int hipModuleLoadData(void **module, const void *image) {
    enter(NULL);
    return (*module = load(image, current)) ? hipSuccess : fail(hipErrorInvalidImage);
}

/* A file that is no code object stands for a compressed one, whose contents are in NAME.plain. */
int hipModuleLoad(void **module, const char *path) {
    static uint8_t image[1 << 20];
    char plain[256];
    snprintf(plain, sizeof plain, "%s.plain", path);
    FILE *file = fopen(plain, "rb");
    if (!file && !(file = fopen(path, "rb")))
        return fail(hipErrorFileNotFound);
    size_t size = fread(image, 1, sizeof image, file);
    fclose(file);
    enter(NULL);
    return size && (*module = load(image, current)) ? hipSuccess : fail(hipErrorInvalidImage);
}

int hipModuleUnload(void *module) {
    enter("unload");
    for (code_object **link = &objects; *link; link = &(*link)->next) {
        if (*link == module) {
            memset((*link)->memory, 0xdd, (*link)->size);
            *link = (*link)->next;
            return hipSuccess;
        }
    }
    return fail(hipErrorNotFound);
}

int hipModuleGetGlobal(void **address, size_t *size, code_object *module, const char *name) {
    enter(NULL);
    device_symbol *symbol = object_at(module->memory) ? find_symbol(module, name) : NULL;
    if (!symbol)
        return fail(hipErrorNotFound);
    symbol->looked_up = true;
    *address = symbol->address;
    *size = symbol->size;
    return hipSuccess;
}

int hipModuleGetFunction(void **function, void *module, const char *name) {
    enter(NULL);
    return (*function = find_symbol(module, name)) ? hipSuccess : fail(hipErrorNotFound);
}

int hipModuleLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                          unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                          void *stream, void **arguments, void **extra) {
    (void)shared, (void)stream, (void)extra;
    enter("launch");
    const device_symbol *symbol = function;
    launch(object_at(symbol->address), symbol->name, arguments, grid_x * grid_y * grid_z,
           block_x * block_y * block_z);
    return hipSuccess;
}
