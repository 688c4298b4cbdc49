/* The device code that is compiled into the program; see format/offload.h. */
#include "device/hip/collect.h"
#include "device/hip/symbols.h"
#include "hosted/api/device_api.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct unit {
    struct unit *next;
    const void *table; /* a shadow */
    const void **shadows;
    size_t shadow_count;
    size_t shadow_capacity;
    bool shadows_lost; /* for want of memory: there is nothing to check, but all can be read */
    bool misplaced;    /* shadows arrived ahead of the table */
    pt_saved_counts *saved;
} unit;

/* A name that was registered with HIP as a variable, with this struct as its shadow. */
typedef struct extra_shadow {
    struct extra_shadow *next;
} extra_shadow;

typedef struct fat_binary {
    struct fat_binary *next;
    void **handle;
    const void *bundle;
    extra_shadow *shadows;
    bool has_shadows;
} fat_binary;

static unit *units, **units_end = &units;
static fat_binary *fat_binaries;

static void gather_units(pt_collection *collection);

/* Constructors may run on several threads, and a unit's calls all come from one. */
static _Thread_local unit *current_unit;
static _Thread_local bool current_unit_lost, shadows_came_first;

void __llvm_profile_offload_register_shadow_variable(void *shadow) {
    int error_number = errno;
    pt_claim_devices();
    current_unit = calloc(1, sizeof *current_unit);
    current_unit_lost = !current_unit;
    if (current_unit) {
        current_unit->table = shadow;
        current_unit->misplaced = shadows_came_first;
        pthread_mutex_lock(&pt_hip_lock);
        pt_collect_with(PT_HIP_UNITS, gather_units);
        *units_end = current_unit;
        units_end = &current_unit->next;
        pthread_mutex_unlock(&pt_hip_lock);
    } else {
        pt_runtime_warn("a HIP translation unit will have no device profile: out of memory");
    }
    shadows_came_first = false;
    errno = error_number;
}

void __llvm_profile_offload_register_section_shadow_variable(void *shadow) {
    unit *owner = current_unit;
    if (!owner) {
        shadows_came_first = !current_unit_lost;
        return;
    }
    int error_number = errno;
    pthread_mutex_lock(&pt_hip_lock);
    if (pt_make_room((void *)&owner->shadows, owner->shadow_count, &owner->shadow_capacity,
                     sizeof *owner->shadows))
        owner->shadows[owner->shadow_count++] = shadow;
    else
        owner->shadows_lost = true;
    pthread_mutex_unlock(&pt_hip_lock);
    errno = error_number;
}

/* The compiler's constructors make the next two calls, which pass through here. */
__attribute__((weak)) void **__hipRegisterFatBinary(const void *wrapper) {
    void **(*next)(const void *);
    pt_hip_find_next("__hipRegisterFatBinary", (void *)&next);
    void **handle = next ? next(wrapper) : NULL;
    fat_binary *binary = handle && wrapper ? calloc(1, sizeof *binary) : NULL;
    if (binary) {
        enum { BUNDLE_OFFSET = 8 }; /* after a u32 magic number and a u32 version */
        memcpy((void *)&binary->bundle, (const char *)wrapper + BUNDLE_OFFSET, sizeof(void *));
        binary->handle = handle;
        pthread_mutex_lock(&pt_hip_lock);
        binary->next = fat_binaries;
        fat_binaries = binary;
        pthread_mutex_unlock(&pt_hip_lock);
    }
    return handle;
}

__attribute__((weak)) void __hipUnregisterFatBinary(void **handle) {
    pt_collect_before_unload();
    for (fat_binary *binary = fat_binaries; binary; binary = binary->next)
        if (binary->handle == handle)
            binary->handle = NULL;
    void (*next)(void **);
    pt_hip_find_next("__hipUnregisterFatBinary", (void *)&next);
    if (next)
        next(handle);
}

static void register_variable(void *context, const char *name) {
    fat_binary *binary = context;
    extra_shadow *shadow = malloc(sizeof *shadow);
    if (!shadow)
        return; /* which leaves a hole that the reader refuses */
    shadow->next = binary->shadows;
    binary->shadows = shadow;
    pt_hip()->hipRegisterVar(binary->handle, shadow, name, name, 0, sizeof *shadow, 0, 0);
}

/* The compiler registers only the kernels' variables, so every other function's is added here. */
static void list_variables(pt_device_memory *memory, __attribute__((unused)) void *context) {
    const pt_hip_library *hip = memory->hip;
    for (fat_binary *binary = fat_binaries; binary; binary = binary->next) {
        if (!binary->handle || !binary->bundle || !hip->hipRegisterVar || !hip->hipGetSymbolSize)
            continue;
        if (!binary->has_shadows)
            pt_list_profile_symbols(binary->bundle, SIZE_MAX, memory->architecture,
                                    register_variable, binary);
        binary->has_shadows = true;
        for (const extra_shadow *shadow = binary->shadows; shadow; shadow = shadow->next) {
            void *address;
            size_t size;
            if (hip->hipGetSymbolAddress(&address, shadow) == PT_HIP_SUCCESS &&
                hip->hipGetSymbolSize(&size, shadow) == PT_HIP_SUCCESS)
                pt_add_variable(memory, address, size);
        }
    }
}

static const char *check_unit(const pt_hip_library *hip, const unit *checked,
                              const pt_offload_table *table, const pt_module *copy) {
    if (checked->misplaced)
        return "a kernel's variables were registered ahead of their section table";
    if (checked->shadows_lost)
        return NULL;
    if (checked->shadow_count % PT_OFFLOAD_SHADOWS_PER_KERNEL)
        return "it did not register four variables for each kernel";
    for (size_t i = 0; i < checked->shadow_count; i += PT_OFFLOAD_SHADOWS_PER_KERNEL) {
        pt_offload_kernel kernel;
        memcpy((void *)&kernel, (const void *)&checked->shadows[i], sizeof kernel);
        const char *failure = pt_check_kernel(hip, table, copy, &kernel);
        if (failure)
            return failure;
    }
    return NULL;
}

/* One code object: a unit, or with -fgpu-rdc all the units that were linked together. */
typedef struct {
    pt_offload_table table;
    pt_module copy;
    unit *first_unit;
    const char *failure;
} code_object;

typedef struct {
    code_object *items;
    size_t count;
    size_t capacity;
} code_objects;

/* Whether a unit is unloaded, was not built for this device, or has no instrumented function. */
static bool is_absent(hipError_t status) {
    return status == PT_HIP_ERROR_INVALID_SYMBOL || status == PT_HIP_ERROR_NO_BINARY ||
           status == PT_HIP_ERROR_NOT_FOUND;
}

/* Returns a failure that concerns this unit alone. */
static const char *read_unit(pt_device_memory *memory, unit *source, code_objects *objects) {
    void *address;
    hipError_t status = memory->hip->hipGetSymbolAddress(&address, source->table);
    if (status != PT_HIP_SUCCESS)
        return is_absent(status) ? NULL : "HIP could not find its section table";
    pt_offload_table table;
    const char *failure = pt_read_table(memory, address, &table);
    if (failure)
        return failure;

    size_t index = objects->count;
    while (index && objects->items[index - 1].table.records.start != table.records.start)
        index--;
    if (!index) {
        if (!pt_make_room((void *)&objects->items, objects->count, &objects->capacity,
                          sizeof *objects->items))
            return "out of memory";
        code_object *added = &objects->items[objects->count];
        *added = (code_object){.table = table, .first_unit = source};
        added->failure = pt_take_snapshot(memory, &table, &added->copy);
        index = ++objects->count;
    }
    code_object *object = &objects->items[index - 1];
    if (!object->failure)
        object->failure = check_unit(memory->hip, source, &object->table, &object->copy);
    return NULL;
}

static void gather_units(pt_collection *collection) {
    collection->memory.list_variables = list_variables;
    code_objects objects = {0};
    for (unit *source = units; source; source = source->next) {
        const char *failure = read_unit(&collection->memory, source, &objects);
        if (failure)
            pt_collection_add(collection, failure, &(pt_module){0}, NULL);
    }
    for (size_t i = 0; i < objects.count; i++) {
        code_object *object = &objects.items[i];
        pt_collection_add(collection, object->failure, &object->copy, &object->first_unit->saved);
    }
    free(objects.items);
    pt_forget_variables(&collection->memory);
}
