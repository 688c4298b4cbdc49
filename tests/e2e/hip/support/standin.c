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

typedef struct {
    int device;
    bool blocking;
    bool used;
} stream_state;

typedef struct {
    const void *image;
    code_object *loaded;
} lazy_library;

typedef struct queued_kernel {
    struct queued_kernel *next;
    code_object *object;
    const char *name;
    int argument;
    unsigned blocks, threads;
    bool blocking;
} queued_kernel;

static queued_kernel *queue;
static const stream_state *captured;
static int capture_mode;
static bool capture_spoiled, is_rocm_7, faulted;
static const char *architectures[MOST_DEVICES];
static int device_count;
static bool started, stopped, active[MOST_DEVICES];
static int used_streams[MOST_DEVICES];
static const char *memory_rule;
static code_object *objects;
static void *registrations;
static FILE *log_file;
static _Thread_local int current, last_error;

static _Noreturn void die(const char *why, const char *name) {
    fprintf(stderr, "HIP aborts: %s%s\n", why, name);
    abort();
}

static void stop(void) {
    stopped = true;
    fflush(log_file);
}

static void note(const char *call) {
    fprintf(log_file, "%s %d\n", call, current);
    fflush(log_file);
}

/* Like the real library, starts on first use and stops in an exit handler. */
static void enter(const char *call) {
    if (stopped)
        die("a call after shutdown", "");
    if (!started) {
        static char list[128];
        snprintf(list, sizeof list, "%s", getenv("STANDIN_DEVICES"));
        for (char *name = strtok(list, ","); name; name = strtok(NULL, ","))
            architectures[device_count++] = name;
        memory_rule = getenv("STANDIN_MEMORY");
        is_rocm_7 = strcmp(getenv("STANDIN_ROCM"), "7") == 0;
        log_file = fopen("hip.log", "a");
        started = atexit(stop) == 0;
    }
    if (!is_rocm_7)
        last_error = hipSuccess;
    if (call)
        note(call);
}

static int fail(int error) { return last_error = error; }
static bool is_device(int device) { return device >= 0 && device < device_count; }

void standin_fault(void) { faulted = true; }

int hipGetDeviceCount(int *count) {
    enter(NULL);
    *count = device_count;
    return faulted ? fail(hipErrorIllegalAddress) : hipSuccess;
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
    active[device] |= is_rocm_7;
    return hipSuccess;
}

int hipGetDevicePropertiesR0600(char *properties, int device) {
    enter(NULL);
    if (!is_device(device))
        return fail(hipErrorInvalidDevice);
    memset(properties, 0, 1472);
    snprintf(properties + 1160, 256, "%s:sramecc+:xnack-", architectures[device]);
    return hipSuccess;
}

int hipDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active) {
    enter(NULL);
    if (!is_device(device))
        return fail(hipErrorInvalidDevice);
    *flags = 0;
    *is_active = active[device] |= used_streams[device] > 0;
    return hipSuccess;
}

int hipPeekAtLastError(void) { return last_error; }

int hipGetLastError(void) {
    int error = last_error;
    last_error = hipSuccess;
    return error;
}

int hipStreamCreateWithFlags(void **stream, unsigned flags) {
    enter(NULL);
    stream_state *made = malloc(sizeof *made);
    *made = (stream_state){current, !(flags & hipStreamNonBlocking), false};
    *stream = made;
    return hipSuccess;
}

int hipStreamDestroy(void *stream) {
    enter(NULL);
    const stream_state *state = stream;
    used_streams[state->device] -= state->used;
    if (captured == stream)
        captured = NULL;
    free(stream);
    return hipSuccess;
}

static bool is_default(const void *stream) {
    return !stream || stream == hipStreamLegacy || stream == hipStreamPerThread;
}

static stream_state state_of(const void *stream) {
    return is_default(stream) ? (stream_state){current, true, false}
                              : *(const stream_state *)stream;
}

int hipGetStreamDeviceId(void *stream) {
    if (stream == hipStreamLegacy)
        die("hipStreamLegacy taken for a pointer", "");
    return state_of(stream).device;
}

int hipStreamBeginCapture(void *stream, int mode) {
    enter(NULL);
    capture_mode = mode;
    captured = stream;
    capture_spoiled = false;
    return hipSuccess;
}

int hipStreamEndCapture(void *stream, void **graph) {
    enter(NULL);
    *graph = stream;
    captured = NULL;
    return capture_spoiled ? fail(hipErrorStreamCaptureInvalidated) : hipSuccess;
}

int hipStreamIsCapturing(void *stream, int *status) {
    enter(NULL);
    if (!stream && captured && captured->blocking)
        return fail(hipErrorStreamCaptureImplicit);
    *status = stream && stream == captured;
    return hipSuccess;
}

static void drain(bool only_blocking) {
    for (queued_kernel **link = &queue, *kernel; (kernel = *link);) {
        if (kernel->object->device != current || (only_blocking && !kernel->blocking)) {
            link = &kernel->next;
            continue;
        }
        run_kernel(kernel->object, kernel->name, kernel->argument, kernel->blocks, kernel->threads,
                   strncmp(architectures[current], "gfx9", 4) == 0 ? 64 : 32);
        *link = kernel->next;
        free(kernel);
    }
}

int hipDeviceSynchronize(void) {
    enter(NULL);
    if (captured) {
        capture_spoiled = true;
        return hipErrorStreamCaptureUnsupported;
    }
    drain(false);
    return hipSuccess;
}

/* Kernels that have not run by now never will. */
static void unload(code_object *object) {
    if (object->has_twice_known_variable)
        die("a variable was looked up under two shadows", "");
    for (queued_kernel **link = &queue; *link;) {
        if ((*link)->object == object)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    code_object **link = &objects;
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
    memset(object->memory, 0xdd, object->size);
}

void **__hipRegisterFatBinary(const void *const *wrapper) {
    fat_binary *binary = calloc(1, sizeof *binary);
    binary->bundle = wrapper[1];
    return (void **)binary;
}

void __hipUnregisterFatBinary(fat_binary *binary) {
    binary->unregistered = true;
    for (int device = 0; device < MOST_DEVICES; device++)
        if (binary->loaded[device])
            unload(binary->loaded[device]);
}

static int compare_shadows(const void *a, const void *b) {
    uintptr_t left = (uintptr_t)((const registration *)a)->shadow;
    uintptr_t right = (uintptr_t)((const registration *)b)->shadow;
    return (left > right) - (left < right);
}

void __hipRegisterVar(fat_binary *binary, const void *shadow, const char *name) {
    registration *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    *entry = (registration){shadow, binary, strdup(name)};
    registration **known = (registration **)tsearch(entry, &registrations, compare_shadows);
    if (*known != entry && !(*known)->binary->unregistered)
        die("a shadow was registered twice: ", name);
    *known = entry;
}

void __hipRegisterFunction(fat_binary *binary, const void *shadow, const char *host_name,
                           const char *name) {
    (void)host_name;
    __hipRegisterVar(binary, shadow, name);
}

/* The linker wrapper's constructor names these, whether it needs them or not. */
void __hipRegisterManagedVar(void) { abort(); }
void __hipRegisterSurface(void) { abort(); }
void __hipRegisterTexture(void) { abort(); }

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
        return fail(hipErrorInvalidKernelFile);
    if (!(*symbol = find_symbol(*object, (*entry)->name)))
        die("the code object lacks ", (*entry)->name);
    (*object)->has_twice_known_variable |= (*symbol)->shadow && (*symbol)->shadow != shadow;
    (*symbol)->shadow = shadow;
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
    if (captured) {
        capture_spoiled = true;
        return fail(hipErrorStreamCaptureImplicit);
    }
    uint8_t *base;
    size_t known;
    if (kind != DEVICE_TO_HOST || hipMemGetAddressRange(&base, &known, from) != hipSuccess)
        die("hipMemcpy from unknown memory", "");
    bool allowed = from + size <= base + known;
    enter(allowed ? "copy" : "rejected");
    drain(true);
    return allowed && memcpy(to, from, size) ? hipSuccess : fail(hipErrorInvalidValue);
}

int hsa_memory_copy(void *to, const uint8_t *from, size_t size) {
    if (strcmp(memory_rule, "variables") != 0)
        return HSA_ERROR;
    const code_object *object = object_at(from);
    if (stopped || !object || from + size > object->memory + object->size)
        die("hsa_memory_copy from unknown memory", "");
    note("copy");
    memcpy(to, from, size);
    return 0;
}

int hsa_system_get_info(int attribute, uint16_t *value) {
    *value = attribute == 0;
    return started && !stopped ? 0 : HSA_NOT_STARTED;
}

static void launch(code_object *object, const char *name, void **arguments, unsigned blocks,
                   unsigned threads, stream_state *stream) {
    if (is_default(stream) || !stream->used)
        used_streams[object->device]++;
    if (!is_default(stream))
        stream->used = true;
    queued_kernel **end = &queue;
    while (*end)
        end = &(*end)->next;
    *end = malloc(sizeof **end);
    **end = (queued_kernel){
        NULL, object, name, *(int *)arguments[0], blocks, threads, state_of(stream).blocking};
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
    if (resolve(kernel, state_of(stream).device, &object, &symbol))
        return fail(hipErrorInvalidDeviceFunction);
    if (grid.x)
        launch(object, symbol->name, arguments, grid.x, block.x, stream);
    return hipSuccess;
}

int hipModuleLoadData(void **module, const void *image) {
    enter(NULL);
    return (*module = load(image, current)) ? hipSuccess : fail(hipErrorInvalidImage);
}

/* Valid until the next call. */
static const void *read_image(const char *path) {
    static uint8_t image[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    size_t size = fread(image, 1, sizeof image, file);
    fclose(file);
    return size ? image : NULL;
}

int hipModuleLoad(void **module, const char *path) {
    const void *image = read_image(path);
    return image ? hipModuleLoadData(module, image) : fail(hipErrorFileNotFound);
}

int hipModuleUnload(void *module) {
    enter("unload");
    if (is_rocm_7 && captured && capture_mode != hipStreamCaptureModeRelaxed) {
        capture_spoiled = true;
        return fail(hipErrorStreamCaptureUnsupported);
    }
    if (object_at(((code_object *)module)->memory) != module)
        return fail(hipErrorNotFound);
    unload(module);
    return hipSuccess;
}

int hipModuleGetGlobal(void **address, size_t *size, code_object *module, const char *name) {
    enter(NULL);
    if (module->device != current)
        die("a module of another device was asked for ", name);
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
    (void)shared, (void)extra;
    enter("launch");
    const device_symbol *symbol = function;
    launch(object_at(symbol->address), symbol->name, arguments, grid_x * grid_y * grid_z,
           block_x * block_y * block_z, stream);
    return hipSuccess;
}

int hipModuleLaunchCooperativeKernel(void *function, unsigned grid_x, unsigned grid_y,
                                     unsigned grid_z, unsigned block_x, unsigned block_y,
                                     unsigned block_z, unsigned shared, void *stream,
                                     void **arguments) {
    return hipModuleLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                 shared, stream, arguments, NULL);
}

int hipDrvLaunchKernelEx(const HIP_LAUNCH_CONFIG *configuration, void *function, void **arguments,
                         void **extra) {
    const unsigned *grid = configuration->grid, *block = configuration->block;
    return hipModuleLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                 configuration->shared, configuration->stream, arguments, extra);
}

int hipGetFuncBySymbol(void **function, const void *kernel) {
    enter(NULL);
    code_object *object;
    device_symbol *symbol = NULL;
    int status = resolve(kernel, current, &object, &symbol);
    *function = symbol;
    return status;
}

int hipLibraryLoadData(void **library, const void *image, int *jit_options, void **jit_values,
                       unsigned jit_count, int *options, void **values, unsigned count) {
    (void)jit_options, (void)jit_values, (void)options, (void)values, (void)count;
    enter(NULL);
    if (!image || jit_count)
        return fail(hipErrorInvalidValue);
    lazy_library *made = malloc(sizeof *made);
    *made = (lazy_library){image, NULL};
    *library = made;
    return hipSuccess;
}

int hipLibraryLoadFromFile(void **library, const char *path, int *jit_options, void **jit_values,
                           unsigned jit_count, int *options, void **values, unsigned count) {
    return hipLibraryLoadData(library, read_image(path), jit_options, jit_values, jit_count,
                              options, values, count);
}

static code_object *build(lazy_library *library) {
    return library->loaded ? library->loaded : (library->loaded = load(library->image, current));
}

int hipLibraryGetKernel(void **kernel, void *library, const char *name) {
    return build(library) ? hipModuleGetFunction(kernel, build(library), name)
                          : fail(hipErrorInvalidImage);
}

int hipLibraryGetGlobal(void **address, size_t *size, void *library, const char *name) {
    return build(library) ? hipModuleGetGlobal(address, size, build(library), name)
                          : fail(hipErrorInvalidImage);
}

int hipLibraryUnload(void *library) {
    enter("unload");
    if (((lazy_library *)library)->loaded)
        unload(((lazy_library *)library)->loaded);
    free(library);
    return hipSuccess;
}
