#include "device/hip/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static void *handle;
static pt_hip_library library;

/* The library that the program already uses, whatever its name; failing that, the usual ones. */
static void *open_library(void) {
    Dl_info owner;
    void *known = dlsym(RTLD_DEFAULT, "hipGetSymbolAddress");
    void *opened =
        known && dladdr(known, &owner) ? dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    static const char *const names[] = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                                        "libamdhip64.so.5"};
    for (size_t i = 0; !opened && i < sizeof names / sizeof names[0]; i++)
        opened = dlopen(names[i], RTLD_LAZY);
    return opened;
}

static void find(const char *name, void *function_pointer) {
    void *function = handle ? dlsym(handle, name) : NULL;
    memcpy(function_pointer, (const void *)&function, sizeof function);
}

/* The handle also finds HSA's functions, since HIP depends on that library. */
static void load(void) {
    handle = open_library();
#define FIND(result, name, parameters) find(#name, (void *)&library.name);
    PT_HIP_CALLS(FIND)
    find("hipGetDevicePropertiesR0600", (void *)&library.hipGetDevicePropertiesR0600);
    find("__hipRegisterVar", (void *)&library.hipRegisterVar);
    find("__hipUnregisterFatBinary", (void *)&library.hipUnregisterFatBinary);
    dlerror(); /* the program must not find our failures there */
}

const pt_hip_library *pt_hip(void) {
    pthread_once(&load_once, load);
    bool usable = library.hipGetDeviceCount && library.hipGetDevice && library.hipSetDevice &&
                  library.hipGetSymbolAddress && library.hipMemcpy;
    return usable ? &library : NULL;
}

pt_hip_function pt_hip_find_next(const char *name, _Atomic(pt_hip_function) *known) {
    pt_hip_function next = *known;
    if (next)
        return next;
    void *function = dlsym(RTLD_NEXT, name);
    memcpy((void *)&next, (const void *)&function, sizeof function);
    if (!function) {
        pthread_once(&load_once, load);
        find(name, (void *)&next);
        dlerror();
    }
    return *known = next;
}

int pt_hip_current_device(void) {
    int device;
    return pt_hip() && library.hipGetDevice(&device) == PT_HIP_SUCCESS ? device : 0;
}

static bool select_device(int device) {
    return device == pt_hip_current_device() || library.hipSetDevice(device) == PT_HIP_SUCCESS;
}

bool pt_hip_enter(int device, pt_hip_state *state) {
    state->had_error = library.hipPeekAtLastError && library.hipPeekAtLastError() != PT_HIP_SUCCESS;
    if (library.hipGetDevice(&state->device) != PT_HIP_SUCCESS ||
        (device != PT_HIP_ANY_DEVICE && !select_device(device)))
        return false;
    state->capture_mode = PT_HIP_CAPTURE_RELAXED;
    if (library.hipThreadExchangeStreamCaptureMode)
        library.hipThreadExchangeStreamCaptureMode(&state->capture_mode);
    return true;
}

void pt_hip_leave(pt_hip_state *state) {
    if (library.hipThreadExchangeStreamCaptureMode)
        library.hipThreadExchangeStreamCaptureMode(&state->capture_mode);
    select_device(state->device);
    if (!state->had_error && library.hipGetLastError)
        library.hipGetLastError();
}

void pt_hip_target(int device, char target[PT_HIP_TARGET_SIZE]) {
    _Alignas(16) char properties[PT_HIP_PROPERTIES_ROOM] = {0};
    const char *found = "";
    if (library.hipGetDevicePropertiesR0600) {
        if (library.hipGetDevicePropertiesR0600(properties, device) == PT_HIP_SUCCESS)
            found = properties + PT_HIP_6_ARCHITECTURE_OFFSET;
    } else if (library.hipGetDeviceProperties &&
               library.hipGetDeviceProperties(properties, device) == PT_HIP_SUCCESS) {
        found = properties + PT_HIP_5_ARCHITECTURE_OFFSET;
    }
    snprintf(target, PT_HIP_TARGET_SIZE, "%.*s", PT_HIP_TARGET_SIZE - 1,
             strncmp(found, "gfx", 3) == 0 ? found : "");
}

pt_hip_life pt_hip_ask_life(void) {
    uint16_t version;
    if (!pt_hip() || !library.hsa_system_get_info)
        return PT_HIP_NO_TELLING;
    return library.hsa_system_get_info(PT_HSA_INFO_MAJOR_VERSION, &version) == PT_HSA_SUCCESS
               ? PT_HIP_UP
               : PT_HIP_DOWN;
}
