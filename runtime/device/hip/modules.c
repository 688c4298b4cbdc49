/* The device code that the program loads itself, with hipModuleLoad and its like. */
#include "device/hip/collect.h"
#include "device/hip/symbols.h"
#include "hosted/api/device_api.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct loaded_module {
    struct loaded_module *next;
    hipModule_t handle;
    int device;
    pt_symbols symbols;
    const char *table_name; /* any one will do: a module's tables are all equal */
    pt_saved_counts *saved;
} loaded_module;

static loaded_module *modules;

static void free_module(loaded_module *module) {
    pt_free_symbols(&module->symbols);
    pt_free_saved_counts(module->saved);
    free(module);
}

/* Unlike a fat binary's, a module's variables can be asked for by guess. NULL if there is none. */
static const char *choose_table(loaded_module *module, const void *image, size_t size) {
    char target[PT_HIP_TARGET_SIZE];
    pt_hip_target(module->device, target);
    if (!image || !target[0] || pt_list_symbols(image, size, target, &module->symbols))
        return PT_OFFLOAD_FIXED_TABLE;
    for (size_t i = 0; i < module->symbols.count; i++)
        if (pt_is_table_name(module->symbols.names[i]))
            return module->symbols.names[i];
    return NULL;
}

/* Needs the lock. The link that points to the module, or else the list's end. */
static loaded_module **find_module(hipModule_t handle) {
    loaded_module **link = &modules;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static void gather_modules(pt_collection *collection);

/* `image` may be NULL. */
static void add_module(hipModule_t handle, int device, const void *image, size_t size) {
    loaded_module *module = calloc(1, sizeof *module);
    if (!module) {
        pt_runtime_warn("a HIP module will have no device profile: out of memory");
        return;
    }
    module->handle = handle;
    module->device = device;
    module->table_name = choose_table(module, image, size);

    pthread_mutex_lock(&pt_hip_lock);
    pt_collect_with(PT_HIP_MODULES, gather_modules);
    loaded_module **link = find_module(handle);
    bool wanted = module->table_name && !*link;
    if (wanted)
        *link = module;
    pthread_mutex_unlock(&pt_hip_lock);
    if (!wanted) {
        free_module(module);
        return;
    }
    pt_note_device(device);
    pt_collect_at_exit();
}

static void add_module_from_file(hipModule_t handle, int device, const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    off_t size = descriptor < 0 ? 0 : lseek(descriptor, 0, SEEK_END);
    void *image =
        size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    add_module(handle, device, image == MAP_FAILED ? NULL : image, (size_t)size);
    if (image != MAP_FAILED)
        munmap(image, (size_t)size);
    if (descriptor >= 0)
        close(descriptor);
}

static void list_variables(pt_device_memory *memory, void *context) {
    const loaded_module *module = context;
    for (size_t i = 0; i < module->symbols.count; i++) {
        void *address;
        size_t size;
        if (memory->hip->hipModuleGetGlobal(&address, &size, module->handle,
                                            module->symbols.names[i]) == PT_HIP_SUCCESS)
            pt_add_variable(memory, address, size);
    }
}

static void gather_module(pt_collection *collection, void *context) {
    loaded_module *module = context;
    pt_device_memory *memory = &collection->memory;
    void *address;
    size_t size;
    if (!memory->hip->hipModuleGetGlobal ||
        memory->hip->hipModuleGetGlobal(&address, &size, module->handle, module->table_name) !=
            PT_HIP_SUCCESS) {
        if (module->symbols.count) /* or else nothing said that it is instrumented */
            pt_collection_add(collection, "HIP could not find its section table", &(pt_module){0},
                              NULL);
        return;
    }
    memory->list_variables = list_variables;
    memory->context = module;
    pt_offload_table table;
    pt_module copy = {0};
    const char *failure = pt_read_table(memory, address, &table);
    if (failure || table.records.start != table.records.stop)
        pt_collection_add(collection, failure ? failure : pt_take_snapshot(memory, &table, &copy),
                          &copy, &module->saved);
    pt_forget_variables(memory);
}

static void gather_modules(pt_collection *collection) {
    for (loaded_module *module = modules; module; module = module->next)
        if (module->device == collection->memory.device)
            gather_module(collection, module);
}

/* A module belongs to the device that was current when it was loaded. */
static int current_device(const pt_hip_library *hip) {
    int device;
    return hip->hipGetDevice(&device) == PT_HIP_SUCCESS ? device : 0;
}

void __llvm_profile_offload_register_dynamic_module(int status, void **module, const void *image) {
    int error_number = errno;
    if (status == PT_HIP_SUCCESS && module && pt_hip())
        add_module(*module, current_device(pt_hip()), image, SIZE_MAX);
    errno = error_number;
}

void __llvm_profile_offload_unregister_dynamic_module(void *module) {
    int error_number = errno;
    pthread_mutex_lock(&pt_hip_lock);
    loaded_module **link = find_module(module), *found = *link;
    if (found) {
        *link = found->next;
        pt_collect_from(found->device, gather_module, found);
        free_module(found);
    }
    pthread_mutex_unlock(&pt_hip_lock);
    errno = error_number;
}

/* These go straight to HIP. Another library's wrapper on the way would count the module again. */

PT_HIP_WRAPPER hipError_t hipModuleLoad(hipModule_t *module, const char *path) {
    const pt_hip_library *hip = pt_hip();
    if (!hip || !hip->hipModuleLoad)
        return PT_HIP_ERROR_NO_LIBRARY;
    hipError_t status = hip->hipModuleLoad(module, path);
    int error_number = errno;
    if (status == PT_HIP_SUCCESS)
        add_module_from_file(*module, current_device(hip), path);
    errno = error_number;
    return status;
}

static hipError_t load_image(hipError_t (*load)(hipModule_t *, const void *), hipModule_t *module,
                             const void *image) {
    hipError_t status = load ? load(module, image) : PT_HIP_ERROR_NO_LIBRARY;
    __llvm_profile_offload_register_dynamic_module(status, module, image);
    return status;
}

PT_HIP_WRAPPER hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    const pt_hip_library *hip = pt_hip();
    return load_image(hip ? hip->hipModuleLoadData : NULL, module, image);
}

PT_HIP_WRAPPER hipError_t hipModuleLoadFatBinary(hipModule_t *module, const void *image) {
    const pt_hip_library *hip = pt_hip();
    return load_image(hip ? hip->hipModuleLoadFatBinary : NULL, module, image);
}

PT_HIP_WRAPPER hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image,
                                              unsigned count, hipJitOption *options,
                                              void **values) {
    const pt_hip_library *hip = pt_hip();
    hipError_t status = hip && hip->hipModuleLoadDataEx
                            ? hip->hipModuleLoadDataEx(module, image, count, options, values)
                            : PT_HIP_ERROR_NO_LIBRARY;
    __llvm_profile_offload_register_dynamic_module(status, module, image);
    return status;
}

PT_HIP_WRAPPER hipError_t hipModuleUnload(hipModule_t module) {
    const pt_hip_library *hip = pt_hip();
    if (!hip || !hip->hipModuleUnload)
        return PT_HIP_ERROR_NO_LIBRARY;
    __llvm_profile_offload_unregister_dynamic_module(module);
    return hip->hipModuleUnload(module);
}
