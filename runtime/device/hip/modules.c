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

enum { NO_DEVICE = -2 };

typedef struct loaded_module {
    struct loaded_module *next;
    void *handle;
    pt_module_kind kind;
    /* The launches that may have run its kernels. The device is NO_DEVICE until a lazy one is used.
     */
    pt_launches launches;
    pt_symbols symbols;
    const char *table_name;      /* any one will do: a module's tables are all equal */
    hsa_executable_t executable; /* its handle is 0 if HSA did not tell */
    pt_saved_counts *saved;
    bool looked_up; /* HIP may have given out a variable; see executables.h */
    hipError_t (*postponed_unload)(void *);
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
static void finish_unloads(void);

/* Whether it has a table, for any device that it may end up on. */
static bool find_table(loaded_module *module, const void *image, size_t size) {
    module->table_name = choose_table(module, pt_hip_current_device(), image, size);
    int count;
    if (module->kind == PT_LAZY_MODULE && pt_hip()->hipGetDeviceCount(&count) == PT_HIP_SUCCESS)
        for (int device = 0; device < count && !module->table_name; device++)
            module->table_name = choose_table(module, device, image, size);
    return module->table_name != NULL;
}

/* `image` may be NULL. */
static void add_module(pt_module_kind kind, void *handle, const void *image, size_t size,
                       const pt_executables *old) {
    loaded_module *module = calloc(1, sizeof *module);
    if (!module) {
        pt_runtime_warn("a HIP module will have no device profile: out of memory");
        return;
    }
    module->handle = handle;
    module->kind = kind;
    module->launches = (pt_launches){NO_DEVICE, pt_latest_launch() + 1, UINT64_MAX};
    module->looked_up = kind == PT_LAZY_MODULE;
    bool instrumented = find_table(module, image, size);

    pthread_mutex_lock(&pt_hip_lock);
    pt_sources.gather_modules = gather_modules;
    pt_sources.finish_unloads = finish_unloads;
    loaded_module **link = find_module(handle);
    bool wanted = instrumented && !*link;
    if (wanted)
        *link = module;
    pthread_mutex_unlock(&pt_hip_lock);
    if (!wanted)
        free_module(module);
    else if (kind == PT_EAGER_MODULE)
        pt_place_module(handle, old);
    finish_unloads();
}

bool pt_is_unplaced(const void *handle) {
    pthread_mutex_lock(&pt_hip_lock);
    const loaded_module *module = *find_module(handle);
    bool unplaced = module && module->launches.device == NO_DEVICE;
    pthread_mutex_unlock(&pt_hip_lock);
    return unplaced;
}

void pt_place_module(const void *handle, const pt_executables *old) {
    int error_number = errno, device = NO_DEVICE;
    pthread_mutex_lock(&pt_hip_lock);
    loaded_module *module = *find_module(handle);
    if (module && module->launches.device == NO_DEVICE) {
        module->launches.device = device = pt_hip_current_device();
        module->executable = pt_find_new_executable(old, module->table_name);
    }
    pthread_mutex_unlock(&pt_hip_lock);
    if (device != NO_DEVICE)
        pt_note_device(device);
    errno = error_number;
}

void pt_note_lookup(const void *handle) {
    pthread_mutex_lock(&pt_hip_lock);
    loaded_module *module = *find_module(handle);
    if (module)
        module->looked_up = true;
    pthread_mutex_unlock(&pt_hip_lock);
}

void pt_add_module(pt_module_kind kind, void *handle, const void *image,
                   const pt_executables *old) {
    int error_number = errno;
    add_module(kind, handle, image, SIZE_MAX, old);
    errno = error_number;
}

void pt_add_module_from_file(pt_module_kind kind, void *handle, const char *path,
                             const pt_executables *old) {
    int error_number = errno;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    off_t size = descriptor < 0 ? 0 : lseek(descriptor, 0, SEEK_END);
    void *image =
        size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, descriptor, 0) : MAP_FAILED;
    add_module(kind, handle, image == MAP_FAILED ? NULL : image, (size_t)size, old);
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
    void *address = pt_find_in_executable(module->executable, module->table_name);
    size_t size;
    if (!address && !find_variable(module, module->table_name, &address, &size)) {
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
    pt_end_reading(memory);
}

static void gather_modules(pt_collection *collection) {
    for (loaded_module *module = modules; module; module = module->next)
        if (module->launches.device == collection->memory.device)
            gather_module(collection, module);
}

/*
 * Needs the lock. A module leaves the list before it is unloaded, since after that another thread
 * may be given its handle.
 */
static loaded_module *save_and_remove(loaded_module **link) {
    loaded_module *module = *link;
    *link = module->next;
    if (module->launches.device != NO_DEVICE)
        pt_collect_from(module->launches.device, gather_module, module);
    return module;
}

/* An unload that waits for the device is made only when there is nothing to wait for. */
static bool is_due(const loaded_module *module) {
    bool waits = module->looked_up || !module->executable.handle;
    return module->postponed_unload &&
           pt_launches_finish(waits ? PT_ALL_LAUNCHES(module->launches.device) : module->launches,
                              0);
}

static void finish_unloads(void) {
    for (;;) {
        pthread_mutex_lock(&pt_hip_lock);
        loaded_module **link = &modules;
        while (*link && !is_due(*link))
            link = &(*link)->next;
        loaded_module *due = *link ? save_and_remove(link) : NULL;
        pthread_mutex_unlock(&pt_hip_lock);
        if (!due)
            return;
        pt_hip_state state;
        if (pt_hip_enter(due->launches.device, &state)) {
            due->postponed_unload(due->handle);
            pt_hip_leave(&state);
        }
        free_module(due);
    }
}

/* Needs the lock. False if none of the module's kernels is running. */
static bool postpone(loaded_module *module, hipError_t (*unload)(void *)) {
    if (module->launches.device == NO_DEVICE || pt_launches_finish(module->launches, 0))
        return false;
    if (!unload) { /* the program is about to unload it behind the wrappers' back */
        pt_await_launches(module->launches);
        return false;
    }
    pt_pin_markers(module->launches);
    module->launches.last = pt_latest_launch();
    module->postponed_unload = unload;
    return true;
}

hipError_t pt_unload_module(hipError_t (*unload)(void *), void *handle) {
    int error_number = errno;
    pthread_mutex_lock(&pt_hip_lock);
    loaded_module **link = find_module(handle), *removed = NULL;
    bool repeated = *link && (*link)->postponed_unload;
    bool postponed = *link && !repeated && postpone(*link, unload);
    if (*link && !repeated && !postponed)
        removed = save_and_remove(link);
    pthread_mutex_unlock(&pt_hip_lock);
    if (repeated)
        return PT_HIP_ERROR_NOT_FOUND;
    finish_unloads();
    errno = error_number;

    hipError_t status = unload && !postponed ? unload(handle) : PT_HIP_SUCCESS;
    if (removed && status == PT_HIP_SUCCESS) {
        free_module(removed);
    } else if (removed) {
        /* ROCm 7 refuses during a capture, and the module's kernels can still run. */
        pthread_mutex_lock(&pt_hip_lock);
        removed->next = modules;
        modules = removed;
        pthread_mutex_unlock(&pt_hip_lock);
    }
    return status;
}
