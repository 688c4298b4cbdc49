/* The functions that compilers call for offloading. Each passes its call on unchanged. */
#include "construct.h"
#include "copies.h"
#include "devices.h"
#include "globals.h"
#include "routine.h"
#include "support/real.h"
#include "tracing.h"

#include <dlfcn.h>

static _Thread_local unsigned dlclose_depth;

/* Libraries unregister at exit too, but then their globals belong in the final table. */
PT_EXPORT int dlclose(void *library) {
    int (*real)(void *) = PT_REAL(dlclose);
    dlclose_depth++;
    int result = real(library);
    dlclose_depth--;
    return result;
}

PT_EXPORT void __tgt_register_lib(pt_omp_library *library) {
    if (pt_session_wanted()) {
        pt_has_images = true;
        pt_globals_register(library);
    }
    PT_REAL(__tgt_register_lib)(library);
    pt_devices_changed();
}

PT_EXPORT void __tgt_unregister_lib(pt_omp_library *library) {
    pt_tracing_flush(); /* the last library takes the devices with it */
    PT_REAL(__tgt_unregister_lib)(library);
    pt_devices_changed();
    if (dlclose_depth)
        pt_globals_unregister(library);
}

/* Up to LLVM 18. Later compilers put the requirements in an offload entry. */
PT_EXPORT void __tgt_register_requires(int64_t requirements) {
    if (pt_session_wanted())
        pt_globals_require((uint64_t)requirements);
    PT_REAL(__tgt_register_requires)(requirements);
}

static void note_unknown_arguments(uint32_t version) {
    if (pt_lock()) {
        pt_record->flags |= PT_MAPS_UNKNOWN_ARGUMENTS | PT_MAPS_FOREIGN_LAUNCH;
        pt_record->unknown_argument_version = version;
        pt_unlock();
    }
}

PT_EXPORT int __tgt_target_kernel(pt_omp_location *location, int64_t device, int32_t teams,
                                  int32_t threads, void *region,
                                  pt_omp_kernel_arguments *arguments) {
    __typeof__(&__tgt_target_kernel) real = PT_REAL(__tgt_target_kernel);
    uint32_t version = arguments->version;
    if (version < PT_FIRST_KERNEL_VERSION || version > PT_LAST_KERNEL_VERSION) {
        note_unknown_arguments(version);
        return real(location, device, teams, threads, region, arguments);
    }
    bool nowait = version > PT_FIRST_KERNEL_VERSION && arguments->flags & PT_KERNEL_NOWAIT;
    pt_construct construct = {PT_SITE_TARGET,   location,          region, device,
                              arguments->count, &arguments->items, nowait};
    pt_call call;
    bool followed = pt_construct_begin(&call, &construct);
    int result = real(location, device, teams, threads, region, arguments);
    if (followed)
        pt_construct_end(&call, nowait);
    if (result != 0)
        pt_session_flag(PT_MAPS_RAN_ON_HOST);
    return result;
}

/*
 * The `nowait` forms have four more parameters, for dependences. Clang omits them, and libomptarget
 * ignores them.
 */
#define DATA_ENTRY_POINT(name, kind, nowait)                                                       \
    PT_EXPORT void name(pt_omp_location *location, int64_t device, int32_t count, void **bases,    \
                        void **begins, int64_t *sizes, int64_t *types, const char **names,         \
                        void **mappers) {                                                          \
        void (*real)(pt_omp_location *, int64_t, int32_t, void **, void **, int64_t *, int64_t *,  \
                     const char **, void **, int32_t, void *, int32_t, void *) =                   \
            (__typeof__(real))(pt_entry_point)PT_REAL(name);                                       \
        pt_omp_items items = {bases, begins, sizes, types, names, mappers};                        \
        pt_construct construct = {kind,   location, types, device, count > 0 ? (size_t)count : 0,  \
                                  &items, nowait};                                                 \
        pt_call call;                                                                              \
        bool followed = pt_construct_begin(&call, &construct);                                     \
        real(location, device, count, bases, begins, sizes, types, names, mappers, 0, NULL, 0,     \
             NULL);                                                                                \
        if (followed)                                                                              \
            pt_construct_end(&call, nowait);                                                       \
    }

DATA_ENTRY_POINT(__tgt_target_data_begin_mapper, PT_SITE_ENTER_DATA, false)
DATA_ENTRY_POINT(__tgt_target_data_begin_nowait_mapper, PT_SITE_ENTER_DATA, true)
DATA_ENTRY_POINT(__tgt_target_data_end_mapper, PT_SITE_EXIT_DATA, false)
DATA_ENTRY_POINT(__tgt_target_data_end_nowait_mapper, PT_SITE_EXIT_DATA, true)
DATA_ENTRY_POINT(__tgt_target_data_update_mapper, PT_SITE_UPDATE, false)
DATA_ENTRY_POINT(__tgt_target_data_update_nowait_mapper, PT_SITE_UPDATE, true)

PT_EXPORT void __tgt_push_mapper_component(void *mapper, void *base, void *begin, int64_t size,
                                           int64_t type, const char *name) {
    if (pt_current_call) {
        pt_item component = {.base = (uintptr_t)base,
                             .begin = (uintptr_t)begin,
                             .size = size > 0 ? (uint64_t)size : 0,
                             .type = (uint64_t)type,
                             .name = name,
                             .opens_mapper = PT_REAL(__tgt_mapper_num_components)(mapper) == 0};
        pt_construct_add_component(pt_current_call, &component);
    }
    PT_REAL(__tgt_push_mapper_component)(mapper, base, begin, size, type, name);
}

/*
 * libomp calls this until the handle is cleared, which means that the task's copies are complete.
 */
PT_EXPORT void __tgt_target_nowait_query(void **handle) {
    PT_REAL(__tgt_target_nowait_query)(handle);
    if (handle && !*handle)
        pt_copies_task_done(handle);
}
