/*
 * Wraps the calls that load and unload code. Loads and unloads go straight to HIP: another
 * library's wrapper on the way would count the module again.
 */
#include "device/hip/collect.h"
#include "device/hip/modules.h"

/* The wrapper's `module` is where HIP puts the handle. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP_LOAD(name, parameters, arguments, add, kind, source)                                  \
    PT_HIP_WRAPPER hipError_t name parameters {                                                    \
        const pt_hip_library *hip = pt_hip();                                                      \
        pt_executables old = pt_list_executables();                                                \
        hipError_t status = hip && hip->name ? hip->name arguments : PT_HIP_ERROR_NO_LIBRARY;      \
        if (status == PT_HIP_SUCCESS)                                                              \
            add(kind, *module, source, &old);                                                      \
        free(old.items);                                                                           \
        return status;                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define WRAP_UNLOAD(name)                                                                          \
    PT_HIP_WRAPPER hipError_t name(void *module) {                                                 \
        const pt_hip_library *hip = pt_hip();                                                      \
        return hip && hip->name ? pt_unload_module(hip->name, module) : PT_HIP_ERROR_NO_LIBRARY;   \
    }

#define WRAP_QUERY(name, parameters, arguments)                                                    \
    PT_HIP_WRAP(name, parameters, arguments, pt_executables old = before_query(library),           \
                after_query(status, library, &old))

static pt_executables before_query(hipLibrary_t library) {
    return pt_is_unplaced(library) ? pt_list_executables() : (pt_executables){0};
}

static void after_query(hipError_t status, hipLibrary_t library, pt_executables *old) {
    /* HIP loads the code before it looks for a name. */
    if (status == PT_HIP_SUCCESS || status == PT_HIP_ERROR_NOT_FOUND)
        pt_place_module(library, old);
    free(old->items);
}

WRAP_LOAD(hipModuleLoad, (hipModule_t * module, const char *path), (module, path),
          pt_add_module_from_file, PT_EAGER_MODULE, path)
WRAP_LOAD(hipModuleLoadData, (hipModule_t * module, const void *image), (module, image),
          pt_add_module, PT_EAGER_MODULE, image)
WRAP_LOAD(hipModuleLoadFatBinary, (hipModule_t * module, const void *image), (module, image),
          pt_add_module, PT_EAGER_MODULE, image)
WRAP_LOAD(hipModuleLoadDataEx,
          (hipModule_t * module, const void *image, unsigned count, hipJitOption *options,
           void **values),
          (module, image, count, options, values), pt_add_module, PT_EAGER_MODULE, image)
WRAP_UNLOAD(hipModuleUnload)
PT_HIP_WRAP(hipModuleGetGlobal,
            (void **address, size_t *size, hipModule_t module, const char *name),
            (address, size, module, name), pt_note_lookup(module), (void)0)

WRAP_LOAD(hipLibraryLoadFromFile, (hipLibrary_t * module, const char *path, PT_HIP_LIBRARY_OPTIONS),
          (module, path, jit_options, jit_values, jit_count, options, values, count),
          pt_add_module_from_file, PT_LAZY_MODULE, path)
WRAP_LOAD(hipLibraryLoadData, (hipLibrary_t * module, const void *image, PT_HIP_LIBRARY_OPTIONS),
          (module, image, jit_options, jit_values, jit_count, options, values, count),
          pt_add_module, PT_LAZY_MODULE, image)
WRAP_UNLOAD(hipLibraryUnload)
PT_HIP_LIBRARY_QUERIES(WRAP_QUERY)

void __llvm_profile_offload_register_dynamic_module(int status, void **module, const void *image) {
    if (status == PT_HIP_SUCCESS && module && pt_hip())
        pt_add_module(PT_EAGER_MODULE, *module, image, &(pt_executables){0});
}

void __llvm_profile_offload_unregister_dynamic_module(void *module) {
    pt_unload_module(NULL, module);
}
