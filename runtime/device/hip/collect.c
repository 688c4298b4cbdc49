#include "device/hip/collect.h"

#include "hosted/api/device_api.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

pthread_mutex_t pt_hip_lock = PTHREAD_MUTEX_INITIALIZER;

static atomic_bool device_used[PT_HIP_MOST_DEVICES];
static atomic_bool any_device_used;
static atomic_bool exit_handler_waiting;
static atomic_bool up_to_date; /* collected for the exit, with no launch since */
static _Atomic pid_t owner;
static void (*gatherers[PT_HIP_CODE_KINDS])(pt_collection *collection);

void pt_collect_with(pt_hip_code_kind kind, void (*gather)(pt_collection *collection)) {
    gatherers[kind] = gather;
}

void pt_collection_add(pt_collection *collection, const char *failure, pt_module *copy,
                       pt_saved_counts **saved) {
    if (!failure && !pt_make_room((void *)&collection->copies, collection->count,
                                  &collection->capacity, sizeof *copy))
        failure = "out of memory";
    if (!failure)
        failure = pt_keep_new_counts(saved, collection->memory.device, copy);
    if (!failure) {
        collection->copies[collection->count++] = *copy;
        return;
    }
    pt_runtime_warn("a code object's profile on HIP device %d was not written: %s",
                    collection->memory.device, failure);
    collection->failed = true;
    pt_free_snapshot(copy);
}

/* A file goes by the processor alone, without the features that follow a colon in the target. */
static bool save(const pt_collection *collection) {
    const char *target = collection->memory.target[0] ? collection->memory.target : "amdgpu";
    char processor[PT_HIP_TARGET_SIZE] = "";
    memcpy(processor, target, strspn(target, "abcdefghijklmnopqrstuvwxyz0123456789-"));
    return pt_save_device_profiles(collection->copies, collection->count, processor) == 0;
}

bool pt_collect_from(int device, void (*gather)(pt_collection *collection, void *context),
                     void *context) {
    const pt_hip_library *hip = pt_hip();
    pt_collection collection = {.memory = {.hip = hip, .device = device}};
    bool had_error = hip->hipPeekAtLastError && hip->hipPeekAtLastError() != PT_HIP_SUCCESS;
    int current;
    if (hip->hipGetDevice(&current) != PT_HIP_SUCCESS ||
        hip->hipSetDevice(device) != PT_HIP_SUCCESS) {
        pt_runtime_warn("the profile of HIP device %d was not written: HIP cannot reach it",
                        device);
        return false;
    }
    pt_hip_target(device, collection.memory.target);
    /* HSA's copies wait for no stream, and hipMemcpy only for blocking ones. */
    collection.memory.capturing = pt_is_capturing(hip);
    if (!collection.memory.capturing && hip->hipDeviceSynchronize)
        hip->hipDeviceSynchronize();
    gather(&collection, context);

    /* The program must find HIP as it left it. */
    hip->hipSetDevice(current);
    if (!had_error && hip->hipGetLastError)
        hip->hipGetLastError();

    if (collection.count && !save(&collection))
        collection.failed = true;
    for (size_t i = 0; i < collection.count; i++)
        pt_free_snapshot(&collection.copies[i]);
    free(collection.copies);
    return !collection.failed;
}

static void gather_everything(pt_collection *collection, __attribute__((unused)) void *context) {
    for (size_t kind = 0; kind < PT_HIP_CODE_KINDS; kind++)
        if (gatherers[kind])
            gatherers[kind](collection);
}

/* Finds use that the wrappers cannot see, such as a launch from another library. */
static bool is_active(const pt_hip_library *hip, int device) {
    unsigned flags;
    int active;
    return hip->hipDevicePrimaryCtxGetState &&
           hip->hipDevicePrimaryCtxGetState(device, &flags, &active) == PT_HIP_SUCCESS && active;
}

/*
 * Reading a device starts it and loads code onto it, so idle ones are left alone. Only a program
 * that asks for a collection, when no device is known to be in use, has them all read.
 */
static bool collect_devices(bool requested) {
    if (!requested && !any_device_used && !pt_hip_started())
        return true;
    const pt_hip_library *hip = pt_hip();
    int count;
    if (!hip || hip->hipGetDeviceCount(&count) != PT_HIP_SUCCESS) {
        /* Either there is no GPU, or it is ROCm 7, where every call fails after a GPU's fault. */
        if (any_device_used)
            pt_runtime_warn("no device profile was written: HIP has stopped after an error");
        return !any_device_used;
    }
    bool guess = requested && !any_device_used && !hip->hipDevicePrimaryCtxGetState;
    bool succeeded = true;
    for (int device = 0; device < count; device++) {
        bool used = device < PT_HIP_MOST_DEVICES && device_used[device];
        if (used || guess || is_active(hip, device))
            succeeded &= pt_collect_from(device, gather_everything, NULL);
    }
    return succeeded;
}

static bool collect(bool requested) {
    /* A forked child has no use of its parent's devices, and the parent saves their counts. */
    if (owner != getpid())
        return true;
    int error_number = errno;
    pthread_mutex_lock(&pt_hip_lock);
    bool succeeded = collect_devices(requested);
    pthread_mutex_unlock(&pt_hip_lock);
    errno = error_number;
    return succeeded;
}

int __llvm_profile_hip_collect_device_data(void) { return collect(true) ? 0 : -1; }

void pt_collect_before_unload(void) {
    if (!atomic_exchange(&up_to_date, true))
        collect(false);
}

static void exit_handler(void) {
    exit_handler_waiting = false;
    pt_collect_before_unload();
}

void pt_claim_devices(void) { owner = getpid(); }

/* Launches come from many threads, so these flags are written only when they change. */
static void set_flag(atomic_bool *flag, bool value) {
    if (atomic_load_explicit(flag, memory_order_relaxed) != value)
        *flag = value;
}

void pt_note_device(int device) {
    if (device >= 0 && device < PT_HIP_MOST_DEVICES)
        set_flag(&device_used[device], true);
    set_flag(&any_device_used, true);
}

/*
 * Exit handlers run in reverse, so one added after HIP has started runs before HIP stops. A launch
 * from a later handler or destructor adds it again. In a shared library it also runs on dlclose.
 */
void pt_collect_at_exit(void) {
    set_flag(&up_to_date, false);
    if (exit_handler_waiting || atomic_exchange(&exit_handler_waiting, true))
        return;
    pt_claim_devices();
    if (atexit(exit_handler) != 0)
        exit_handler_waiting = false;
}
