#include "standin.h"
#include "hip.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HSA_LOADER = 0x201 };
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
    code_object *object; /* NULL once that is unloaded: the kernel runs on, but counts in vain */
    const char *name;
    int argument;
    unsigned blocks, threads;
    const stream_state *stream;
    long number;
    long milliseconds_left; /* negative while it waits for the host */
} queued_kernel;

/* It is reached once the stream has run the kernels up to `number`. */
typedef struct {
    int device;
    const stream_state *stream;
    long number;
} event_state;

static queued_kernel *queue;
static long launch_count, next_duration = 1;
static const stream_state *captured;
static int capture_mode;
static _Thread_local int thread_capture_mode;
static bool capture_spoiled, is_rocm_6_0, is_rocm_7, faulted;
static const char *architectures[MOST_DEVICES];
static int device_count;
static bool started, comgr_stopped, stopped, active[MOST_DEVICES];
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

static void stop_comgr(void) { comgr_stopped = true; }
static void stop(void) { stopped = true; }
__attribute__((constructor)) static void construct(void) { atexit(stop); }

static void note(const char *call) {
    fprintf(log_file, "%s %d\n", call, current);
    fflush(log_file);
}

/* Like the real library, starts on first use. */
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
        is_rocm_6_0 = strcmp(getenv("STANDIN_ROCM"), "6.0") == 0;
        log_file = fopen("hip.log", "a");
        started = atexit(stop_comgr) == 0;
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

static stream_state *state_of(void *stream) {
    static stream_state null_streams[MOST_DEVICES];
    static _Thread_local stream_state *own_streams[MOST_DEVICES];
    if (stream == hipStreamPerThread) {
        if (!own_streams[current])
            hipStreamCreateWithFlags((void **)&own_streams[current], 0);
        return own_streams[current];
    }
    if (stream && stream != hipStreamLegacy)
        return stream;
    null_streams[current].device = current;
    null_streams[current].blocking = true;
    return &null_streams[current];
}

static queued_kernel **first_on(const stream_state *stream) {
    queued_kernel **link = &queue;
    while (*link && (*link)->stream != stream)
        link = &(*link)->next;
    return link;
}

static void finish(queued_kernel **link) {
    queued_kernel *kernel = *link;
    if (kernel->milliseconds_left < 0)
        die("a call waits for a kernel that is waiting for the host", "");
    if (kernel->object)
        run_kernel(kernel->object, kernel->name, kernel->argument, kernel->blocks, kernel->threads,
                   strncmp(architectures[kernel->object->device], "gfx9", 4) == 0 ? 64 : 32);
    *link = kernel->next;
    free(kernel);
}

static void wait_for_stream(const stream_state *stream) {
    while (*first_on(stream))
        finish(first_on(stream));
}

static void wait_for_device(int device, bool only_blocking) {
    for (queued_kernel **link = &queue; *link;) {
        if ((*link)->stream->device == device && (!only_blocking || (*link)->stream->blocking))
            finish(link);
        else
            link = &(*link)->next;
    }
}

int nanosleep(const struct timespec *time, struct timespec *left) {
    (void)left;
    for (long passed = 0; passed < time->tv_sec * 1000 + time->tv_nsec / 1000000; passed++) {
        for (queued_kernel **link = &queue; *link;) {
            if (link == first_on((*link)->stream) && (*link)->milliseconds_left > 0 &&
                --(*link)->milliseconds_left == 0)
                finish(link);
            else
                link = &(*link)->next;
        }
    }
    return 0;
}

void standin_set_duration(long milliseconds) { next_duration = milliseconds; }

void standin_release(void) {
    for (queued_kernel *kernel = queue; kernel; kernel = kernel->next)
        kernel->milliseconds_left = labs(kernel->milliseconds_left);
}

int hipStreamDestroy(void *stream) {
    enter(NULL);
    const stream_state *state = stream;
    wait_for_stream(state);
    used_streams[state->device] -= state->used;
    if (captured == stream)
        captured = NULL;
    free(stream);
    return hipSuccess;
}

int hipGetStreamDeviceId(void *stream) {
    if (stream == hipStreamLegacy)
        die("hipStreamLegacy taken for a pointer", "");
    return state_of(stream)->device;
}

int hipEventCreate(event_state **event) {
    enter("create-event");
    *event = malloc(sizeof **event);
    **event = (event_state){.device = current};
    return hipSuccess;
}

int hipEventRecord(event_state *event, void *stream) {
    enter(NULL);
    if (hipGetStreamDeviceId(stream) != event->device)
        return fail(hipErrorInvalidValue);
    if (state_of(stream) == captured)
        die("an event became part of the program's graph", "");
    *event = (event_state){event->device, state_of(stream), launch_count};
    return hipSuccess;
}

/* Only from an event to itself. */
int hipEventElapsedTime(float *milliseconds, const event_state *start, const event_state *stop) {
    enter(NULL);
    *milliseconds = 0;
    if (start != stop || !stop->stream)
        return fail(hipErrorInvalidValue);
    const queued_kernel *first = *first_on(stop->stream);
    if (!first || first->number > stop->number)
        return hipSuccess;
    return is_rocm_7 ? hipErrorNotReady : fail(hipErrorNotReady);
}

int hipEventDestroy(event_state *event) {
    enter("destroy-event");
    free(event);
    return hipSuccess;
}

int hipThreadExchangeStreamCaptureMode(int *mode) {
    enter(NULL);
    int old = thread_capture_mode;
    thread_capture_mode = *mode;
    *mode = old;
    return hipSuccess;
}

/* For a call that only relaxed mode allows. */
static bool spoils_strict_capture(void) {
    bool spoils = captured && capture_mode != hipStreamCaptureModeRelaxed &&
                  thread_capture_mode != hipStreamCaptureModeRelaxed;
    capture_spoiled |= spoils;
    return spoils;
}

int hipStreamSynchronize(void *stream) {
    enter(NULL);
    if (spoils_strict_capture())
        return fail(hipErrorStreamCaptureUnsupported);
    wait_for_stream(state_of(stream));
    return hipSuccess;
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

int hipDeviceSynchronize(void) {
    enter(NULL);
    if (captured) {
        capture_spoiled = true;
        return hipErrorStreamCaptureUnsupported;
    }
    wait_for_device(current, false);
    return hipSuccess;
}

static void unload(code_object *object) {
    if (object->has_twice_known_variable)
        die("a variable was looked up under two shadows", "");
    if (is_rocm_7 && object->has_known_variable)
        wait_for_device(object->device, false);
    for (queued_kernel *kernel = queue; kernel; kernel = kernel->next)
        if (kernel->object == object)
            kernel->object = NULL;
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
    static bool has_waited;
    if (started && !is_rocm_6_0 && !is_rocm_7)
        hipDeviceSynchronize();
    for (int device = 0; is_rocm_7 && !has_waited && device < device_count; device++)
        wait_for_device(device, false);
    has_waited = true;
    if (!binary->bundle) /* it was never registered */
        return;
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
    if (comgr_stopped)
        die("code was loaded after comgr's destructors", "");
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

static int copy(void *to, const uint8_t *from, size_t size, int kind) {
    uint8_t *base;
    size_t known;
    if (kind != DEVICE_TO_HOST || hipMemGetAddressRange(&base, &known, from) != hipSuccess)
        die("a copy from unknown memory", "");
    bool allowed = from + size <= base + known;
    enter(allowed ? "copy" : "rejected");
    return allowed && memcpy(to, from, size) ? hipSuccess : fail(hipErrorInvalidValue);
}

int hipMemcpy(void *to, const uint8_t *from, size_t size, int kind) {
    if (captured) {
        capture_spoiled = true;
        return fail(hipErrorStreamCaptureImplicit);
    }
    wait_for_device(current, true);
    return copy(to, from, size, kind);
}

int hipMemcpyAsync(void *to, const uint8_t *from, size_t size, int kind, void *stream) {
    if (state_of(stream)->blocking)
        wait_for_device(current, true);
    wait_for_stream(state_of(stream));
    return copy(to, from, size, kind);
}

static bool has_hsa(void) { return started && strcmp(memory_rule, "variables") == 0; }

static int iterate_executables(int (*visit)(code_object *, void *), void *context) {
    for (code_object *object = objects; object; object = object->next)
        visit(object, context);
    return 0;
}

int hsa_system_get_major_extension_table(uint16_t extension, uint16_t version, size_t size,
                                         void *table) {
    if (!has_hsa() || extension != HSA_LOADER || version != 1)
        return HSA_ERROR;
    void *functions[7] = {[6] = iterate_executables};
    memcpy(table, functions, size < sizeof functions ? size : sizeof functions);
    return 0;
}

int hsa_executable_iterate_symbols(code_object *object,
                                   int (*visit)(code_object *, device_symbol *, void *),
                                   void *context) {
    for (size_t i = 0; i < object->symbol_count; i++)
        visit(object, &object->symbols[i], context);
    return 0;
}

int hsa_executable_symbol_get_info(const device_symbol *symbol, int attribute, void *value) {
    enum { NAME_LENGTH = 1, NAME = 2, ADDRESS = 21 };
    if (attribute == NAME_LENGTH)
        *(uint32_t *)value = (uint32_t)strlen(symbol->name);
    else if (attribute == NAME)
        memcpy(value, symbol->name, strlen(symbol->name));
    else if (attribute == ADDRESS)
        *(uint64_t *)value = (uintptr_t)symbol->address;
    else
        return HSA_ERROR;
    return 0;
}

int hsa_memory_copy(void *to, const uint8_t *from, size_t size) {
    if (!has_hsa())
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
                   unsigned threads, void *handle) {
    stream_state *stream = state_of(handle);
    if (stream == captured)
        return;
    used_streams[stream->device] += !stream->used;
    stream->used = true;
    queued_kernel **end = &queue;
    while (*end)
        end = &(*end)->next;
    *end = malloc(sizeof **end);
    **end = (queued_kernel){NULL,    object, name,           *(int *)arguments[0], blocks,
                            threads, stream, ++launch_count, next_duration};
    next_duration = 1;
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
    if (resolve(kernel, state_of(stream)->device, &object, &symbol))
        return fail(hipErrorInvalidDeviceFunction);
    if (grid.x)
        launch(object, symbol->name, arguments, grid.x, block.x, stream);
    return hipSuccess;
}

int hipLaunchKernel_spt(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared,
                        void *stream) {
    return hipLaunchKernel(kernel, grid, block, arguments, shared,
                           stream ? stream : hipStreamPerThread);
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
    if (is_rocm_7 && spoils_strict_capture())
        return fail(hipErrorStreamCaptureUnsupported);
    if (object_at(((code_object *)module)->memory) != module)
        return fail(hipErrorNotFound);
    unload(module);
    return hipSuccess;
}

int hipModuleGetGlobal(void **address, size_t *size, void *handle, const char *name) {
    code_object *module = handle;
    enter(NULL);
    if (module->device != current)
        die("a module of another device was asked for ", name);
    device_symbol *symbol = object_at(module->memory) ? find_symbol(module, name) : NULL;
    if (!symbol)
        return fail(hipErrorNotFound);
    symbol->looked_up = module->has_known_variable = true;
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

int hipExtModuleLaunchKernel(void *function, unsigned threads_x, unsigned threads_y,
                             unsigned threads_z, unsigned block_x, unsigned block_y,
                             unsigned block_z, size_t shared, void *stream, void **arguments,
                             void **extra, void *start, void *stop, unsigned flags) {
    (void)start, (void)stop, (void)flags;
    return hipModuleLaunchKernel(function, threads_x / block_x, threads_y / block_y,
                                 threads_z / block_z, block_x, block_y, block_z, (unsigned)shared,
                                 stream, arguments, extra);
}

/* As with the flags that tell it not to wait. */
int hipModuleLaunchCooperativeKernelMultiDevice(hipFunctionLaunchParams *list, unsigned count,
                                                unsigned flags) {
    (void)flags;
    for (const hipFunctionLaunchParams *at = list; at < list + count; at++)
        hipModuleLaunchKernel(at->function, at->grid[0], at->grid[1], at->grid[2], at->block[0],
                              at->block[1], at->block[2], at->shared, at->stream, at->arguments,
                              NULL);
    return hipSuccess;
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
