#include "device/hip/registry.h"

#include "device/hip/collect.h"
#include "device/hip/symbols.h"

#include <errno.h>

/* What a fat binary holds for one kind of device. */
typedef struct listing {
    struct listing *next;
    char target[PT_HIP_TARGET_SIZE];
    pt_symbols symbols;
    bool registered; /* with HIP, each name being its own shadow */
} listing;

typedef struct fat_binary {
    struct fat_binary *next;
    void **handle;      /* NULL once it is unregistered */
    const void *bundle; /* NULL if kpack has moved it out of the program */
    listing *listings;
} fat_binary;

typedef struct {
    const void *shadow;
    char *name;
    fat_binary *binary;
} variable;

static fat_binary *fat_binaries;
static variable *variables;
static size_t variable_count, variable_capacity, sorted_count;
static bool incomplete;

bool pt_registry_is_incomplete(void) { return incomplete; }

static fat_binary *find_binary(void **handle) {
    fat_binary *binary = handle ? fat_binaries : NULL;
    while (binary && binary->handle != handle)
        binary = binary->next;
    return binary;
}

static void add_binary(void **handle, const void *wrapper) {
    enum { BUNDLE_OFFSET = 8 }; /* after a u32 magic number and a u32 version */
    fat_binary *binary = calloc(1, sizeof *binary);
    incomplete |= !binary;
    if (!binary)
        return;
    static const uint32_t kpack_magic = 0x4b504948;
    if (memcmp(wrapper, &kpack_magic, sizeof kpack_magic) != 0)
        memcpy((void *)&binary->bundle, (const char *)wrapper + BUNDLE_OFFSET, sizeof(void *));
    binary->handle = handle;
    binary->next = fat_binaries;
    fat_binaries = binary;
}

static void add_variable(void **handle, const void *shadow, const char *name) {
    char *copy =
        pt_make_room((void *)&variables, variable_count, &variable_capacity, sizeof *variables)
            ? strdup(name)
            : NULL;
    incomplete |= !copy;
    if (copy)
        variables[variable_count++] = (variable){shadow, copy, find_binary(handle)};
}

/* These three are hidden, so that each program or library sees only its own constructors' calls. */

__attribute__((weak)) void **__hipRegisterFatBinary(const void *wrapper) {
    int error_number = errno;
    __typeof__(&__hipRegisterFatBinary) next = PT_HIP_NEXT(__hipRegisterFatBinary);
    void **handle = next ? next(wrapper) : NULL;
    if (handle) {
        pthread_mutex_lock(&pt_hip_lock);
        add_binary(handle, wrapper);
        pthread_mutex_unlock(&pt_hip_lock);
    }
    errno = error_number;
    return handle;
}

/* HIP goes by the first of the two names. */
__attribute__((weak)) void __hipRegisterVar(void **handle, void *shadow, const char *name,
                                            const char *device_name, int external, size_t size,
                                            int constant, int global) {
    int error_number = errno;
    __typeof__(&__hipRegisterVar) next = PT_HIP_NEXT(__hipRegisterVar);
    if (next)
        next(handle, shadow, name, device_name, external, size, constant, global);
    if (pt_is_profile_name(name)) {
        pthread_mutex_lock(&pt_hip_lock);
        add_variable(handle, shadow, name);
        pthread_mutex_unlock(&pt_hip_lock);
    }
    errno = error_number;
}

__attribute__((weak)) void __hipUnregisterFatBinary(void **handle) {
    pt_collect_last();
    pthread_mutex_lock(&pt_hip_lock);
    fat_binary *binary = find_binary(handle);
    if (binary)
        binary->handle = NULL;
    pthread_mutex_unlock(&pt_hip_lock);
    __typeof__(&__hipUnregisterFatBinary) next = PT_HIP_NEXT(__hipUnregisterFatBinary);
    if (next)
        next(handle);
    /* Only now, since HIP held on to the names' addresses. */
    for (listing *unused; binary && (unused = binary->listings); free(unused)) {
        binary->listings = unused->next;
        pt_free_symbols(&unused->symbols);
    }
}

static int compare_shadows(const void *a, const void *b) {
    uintptr_t left = (uintptr_t)((const variable *)a)->shadow;
    uintptr_t right = (uintptr_t)((const variable *)b)->shadow;
    return (left > right) - (left < right);
}

static const variable *find_variable(const void *shadow) {
    if (!variable_count)
        return NULL;
    if (sorted_count != variable_count)
        qsort(variables, sorted_count = variable_count, sizeof *variables, compare_shadows);
    return bsearch(&(variable){.shadow = shadow}, variables, variable_count, sizeof *variables,
                   compare_shadows);
}

const char *pt_registered_name(const void *shadow) {
    const variable *found = find_variable(shadow);
    return found ? found->name : NULL;
}

static const char *get_listing(fat_binary *binary, const char *target, listing **found) {
    for (*found = binary->listings; *found; *found = (*found)->next)
        if (strcmp((*found)->target, target) == 0)
            return NULL;
    if (!binary->bundle)
        return "its device code is in a kpack archive; run the program as it was linked";
    listing *added = calloc(1, sizeof *added);
    const char *failure = added ? pt_list_symbols(binary->bundle, SIZE_MAX, target, &added->symbols)
                                : "out of memory";
    if (failure) {
        free(added);
        return failure;
    }
    memcpy(added->target, target, strlen(target) + 1);
    added->next = binary->listings;
    *found = binary->listings = added;
    return NULL;
}

/* HIP could not load the code for this device, so none of it has run there. */
static bool is_unloadable(hipError_t status) {
    return status == PT_HIP_ERROR_INVALID_IMAGE || status == PT_HIP_ERROR_NO_BINARY ||
           status == PT_HIP_ERROR_INVALID_KERNEL_FILE;
}

const char *pt_find_table(const pt_device_memory *memory, const void *shadow, void **address) {
    *address = NULL;
    const variable *table = find_variable(shadow);
    if ((!table || !table->binary) && incomplete)
        return "out of memory";
    if (!table)
        return "its registration bypassed the runtime, which needs HIP as a shared library";
    if (!pt_is_table_name(table->name))
        return "the variable that was registered as its section table is not one";
    if (!table->binary || !table->binary->handle)
        return NULL;
    if (!memory->target[0])
        return "HIP does not say what kind of device it is";
    listing *contents;
    const char *failure = get_listing(table->binary, memory->target, &contents);
    if (failure || !pt_has_symbol(&contents->symbols, table->name))
        return failure;
    hipError_t status = memory->hip->hipGetSymbolAddress(address, shadow);
    if (status == PT_HIP_SUCCESS)
        return NULL;
    *address = NULL;
    return is_unloadable(status) ? NULL : "HIP could not find its section table";
}

static void list_binary(pt_device_memory *memory, void **handle, listing *contents) {
    const pt_hip_library *hip = memory->hip;
    for (size_t i = 0; i < contents->symbols.count; i++) {
        char *name = contents->symbols.names[i];
        if (pt_is_table_name(name)) /* which has been looked up under the compiler's shadow */
            continue;
        if (!contents->registered)
            hip->hipRegisterVar(handle, name, name, name, 0, 1, 0, 0);
        void *address;
        size_t size;
        if (hip->hipGetSymbolAddress(&address, name) == PT_HIP_SUCCESS &&
            hip->hipGetSymbolSize(&size, name) == PT_HIP_SUCCESS)
            pt_add_variable(memory, address, size);
    }
    contents->registered = true;
}

void pt_list_registered_variables(pt_device_memory *memory, __attribute__((unused)) void *context) {
    if (!memory->hip->hipRegisterVar || !memory->hip->hipGetSymbolSize)
        return;
    for (fat_binary *binary = fat_binaries; binary; binary = binary->next) {
        listing *contents;
        /* A failure leaves a hole, which the reader refuses. */
        if (binary->handle && !get_listing(binary, memory->target, &contents))
            list_binary(memory, binary->handle, contents);
    }
}
