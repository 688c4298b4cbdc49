/* The device code that the program loads itself, with hipModuleLoad and its like. */
#include "device/hip/modules.h"

#include "device/hip/collect.h"
#include "device/hip/symbols.h"
#include "hosted/api/device_api.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { NO_DEVICE = -1 };

typedef struct loaded_module {
    struct loaded_module *next;
    void *handle;
    pt_module_kind kind;
    int device; /* NO_DEVICE until a lazy one is used */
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
static const char *choose_table(loaded_module *module, int device, const void *image, size_t size) {
    char target[PT_HIP_TARGET_SIZE];
    pt_hip_target(device, target);
    pt_free_symbols(&module->symbols);
    if (!image || !target[0] || pt_list_symbols(image, size, target, &module->symbols))
        return PT_OFFLOAD_FIXED_TABLE;
    for (size_t i = 0; i < module->symbols.count; i++)
        if (pt_is_table_name(module->symbols.names[i]))
            return module->symbols.names[i];
    return NULL;
}

/* Needs the lock. The link that points to the module, or else the list's end. */
static loaded_module **find_module(const void *handle) {
    loaded_module **link = &modules;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

static void gather_modules(pt_collection *collection);

static int current_device(void) {
    int device;
    return pt_hip()->hipGetDevice(&device) == PT_HIP_SUCCESS ? device : 0;
}

/* Whether it has a table, for any device that it may end up on. */
static bool find_table(loaded_module *module, const void *image, size_t size) {
    module->table_name = choose_table(module, current_device(), image, size);
    int count;
    if (module->kind == PT_LAZY_MODULE && pt_hip()->hipGetDeviceCount(&count) == PT_HIP_SUCCESS)
        for (int device = 0; device < count && !module->table_name; device++)
            module->table_name = choose_table(module, device, image, size);
    return module->table_name != NULL;
}

/* `image` may be NULL. */
static void add_module(pt_module_kind kind, void *handle, const void *image, size_t size) {
    loaded_module *module = calloc(1, sizeof *module);
    if (!module) {
        pt_runtime_warn("a HIP module will have no device profile: out of memory");
        return;
    }
    module->handle = handle;
    module->kind = kind;
    module->device = NO_DEVICE;
    bool instrumented = find_table(module, image, size);

    pthread_mutex_lock(&pt_hip_lock);
    pt_collect_with(PT_HIP_MODULES, gather_modules);
    loaded_module **link = find_module(handle);
    bool wanted = instrumented && !*link;
    if (wanted)
        *link = module;
    pthread_mutex_unlock(&pt_hip_lock);
    if (!wanted)
        free_module(module);
    else if (kind == PT_EAGER_MODULE)
        pt_place_module(handle);
}

void pt_place_module(const void *handle) {
    int error_number = errno;
    pthread_mutex_lock(&pt_hip_lock);
    loaded_module *module = *find_module(handle);
    bool is_new = module && module->device == NO_DEVICE;
    if (is_new) {
        module->device = current_device();
        pt_note_device(module->device);
    }
    pthread_mutex_unlock(&pt_hip_lock);
    if (is_new)
        pt_collect_at_exit();
    errno = error_number;
}

void pt_add_module(pt_module_kind kind, void *handle, const void *image) {
    int error_number = errno;
    add_module(kind, handle, image, SIZE_MAX);
    errno = error_number;
}

void pt_add_module_from_file(pt_module_kind kind, void *handle, const char *path) {
    int error_number = errno;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    off_t size = descriptor < 0 ? 0 : lseek(descriptor, 0, SEEK_END);
    void *image =
        size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    add_module(kind, handle, image == MAP_FAILED ? NULL : image, (size_t)size);
    if (image != MAP_FAILED)
        munmap(image, (size_t)size);
    if (descriptor >= 0)
        close(descriptor);
    errno = error_number;
}

static bool find_variable(const loaded_module *module, const char *name, void **address,
                          size_t *size) {
    const pt_hip_library *hip = pt_hip();
    __typeof__(hip->hipModuleGetGlobal) get =
        module->kind == PT_LAZY_MODULE ? hip->hipLibraryGetGlobal : hip->hipModuleGetGlobal;
    return get && get(address, size, module->handle, name) == PT_HIP_SUCCESS;
}

static void list_variables(pt_device_memory *memory, void *context) {
    const loaded_module *module = context;
    for (size_t i = 0; i < module->symbols.count; i++) {
        void *address;
        size_t size;
        if (find_variable(module, module->symbols.names[i], &address, &size))
            pt_add_variable(memory, address, size);
    }
}

static void gather_module(pt_collection *collection, void *context) {
    loaded_module *module = context;
    pt_device_memory *memory = &collection->memory;
    void *address;
    size_t size;
    if (!find_variable(module, module->table_name, &address, &size)) {
        const char *cause = module->kind == PT_LAZY_MODULE && !memory->hip->hipLibraryGetGlobal
                                ? "this HIP has no hipLibraryGetGlobal; load it with hipModuleLoad"
                                : "HIP could not find its section table";
        if (module->symbols.count) /* or else nothing said that it is instrumented */
            pt_collection_add(collection, cause, &(pt_module){0}, NULL);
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

hipError_t pt_unload_module(hipError_t (*unload)(void *), void *handle) {
    int error_number = errno;
    /* It leaves the list first: once it is unloaded, another thread may be given its handle. */
    pthread_mutex_lock(&pt_hip_lock);
    loaded_module **link = find_module(handle), *found = *link;
    if (found) {
        *link = found->next;
        if (found->device != NO_DEVICE)
            pt_collect_from(found->device, gather_module, found);
    }
    pthread_mutex_unlock(&pt_hip_lock);
    errno = error_number;

    hipError_t status = unload ? unload(handle) : PT_HIP_SUCCESS;
    if (found && status == PT_HIP_SUCCESS) {
        free_module(found);
    } else if (found) {
        /* ROCm 7 refuses during a capture, and the module's kernels can still run. */
        pthread_mutex_lock(&pt_hip_lock);
        found->next = modules;
        modules = found;
        pthread_mutex_unlock(&pt_hip_lock);
    }
    return status;
}
