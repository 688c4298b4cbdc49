/*
 * When devices are read. At exit, and at the dlclose of a shared library, there are two occasions:
 *
 *  1. An exit handler that is added after the first launch, so that it runs while HIP can still
 *     load code. It is the only one for a program that has waited for its kernels. It does not wait
 *     long for others, since a later destructor may be what lets a kernel finish.
 *  2. If kernels may have run on, the last moment before HIP unloads the code.
 */
#include "device/hip/collect.h"

#include "hosted/api/device_api.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { SHORT_WAIT_MS = 100, LONG_WAIT_MS = 5000 };

pthread_mutex_t pt_hip_lock = PTHREAD_MUTEX_INITIALIZER;
pt_hip_sources pt_sources;

static atomic_bool device_used[PT_HIP_MOST_DEVICES];
static atomic_bool any_device_used;
static atomic_bool exit_handler_waiting;
static atomic_bool last_handler_ran;
static atomic_bool up_to_date;      /* read for the exit, after every marked launch had finished */
static atomic_bool unmarked_launch; /* there may have been one since HIP last waited */
static _Atomic pid_t owner;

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
    pt_collection collection = {.memory = {.hip = pt_hip(), .device = device}};
    pt_hip_state state;
    if (!pt_hip_enter(device, &state)) {
        pt_runtime_warn("the profile of HIP device %d was not written: HIP cannot reach it",
                        device);
        return false;
    }
    pt_hip_target(device, collection.memory.target);
    gather(&collection, context);
    pt_hip_leave(&state);

    if (collection.count && !save(&collection))
        collection.failed = true;
    for (size_t i = 0; i < collection.count; i++)
        pt_free_snapshot(&collection.copies[i]);
    free(collection.copies);
    return !collection.failed;
}

static void gather_everything(pt_collection *collection, __attribute__((unused)) void *context) {
    if (pt_sources.gather_units)
        pt_sources.gather_units(collection);
    if (pt_sources.gather_modules)
        pt_sources.gather_modules(collection);
}

/* Launches come from many threads, so these flags are written only when they change. */
static void set_flag(atomic_bool *flag, bool value) {
    if (atomic_load_explicit(flag, memory_order_relaxed) != value)
        *flag = value;
}

/* Reading a device starts it and loads code onto it, so idle ones are left alone. */
typedef enum {
    USED_DEVICES,
    ACTIVE_DEVICES,  /* also those in a use that the wrappers did not see */
    POSSIBLE_DEVICES /* the same, or all if nothing is known of any */
} device_choice;

static bool is_chosen(const pt_hip_library *hip, device_choice choice, int device) {
    unsigned flags;
    int active;
    if (device_used[device] || choice == USED_DEVICES)
        return device_used[device];
    if (!hip->hipDevicePrimaryCtxGetState)
        return choice == POSSIBLE_DEVICES && !any_device_used;
    if (hip->hipDevicePrimaryCtxGetState(device, &flags, &active) != PT_HIP_SUCCESS || !active)
        return false;
    unmarked_launch = true;
    return device_used[device] = true;
}

static bool collect(device_choice choice) {
    const pt_hip_library *hip = pt_hip();
    int count;
    if (!hip || hip->hipGetDeviceCount(&count) != PT_HIP_SUCCESS) {
        /* Either there is no GPU, or it is ROCm 7, where every call fails after a GPU's fault. */
        if (any_device_used)
            pt_runtime_warn("no device profile was written: HIP has stopped after an error");
        return !any_device_used;
    }
    bool succeeded = true;
    pthread_mutex_lock(&pt_hip_lock);
    for (int device = 0; device < count && device < PT_HIP_MOST_DEVICES; device++)
        if (is_chosen(hip, choice, device))
            succeeded &= pt_collect_from(device, gather_everything, NULL);
    pthread_mutex_unlock(&pt_hip_lock);
    return succeeded;
}

static pt_hip_sources sources(void) {
    pthread_mutex_lock(&pt_hip_lock);
    pt_hip_sources copy = pt_sources;
    pthread_mutex_unlock(&pt_hip_lock);
    return copy;
}

static bool are_units_loaded(void) {
    pthread_mutex_lock(&pt_hip_lock);
    bool loaded = pt_sources.are_units_loaded && pt_sources.are_units_loaded();
    pthread_mutex_unlock(&pt_hip_lock);
    return loaded;
}

void pt_claim_devices(void) { owner = getpid(); }

/* A forked child has no use of its parent's devices, and the parent saves their counts. */
static bool owns_devices(void) { return owner == getpid(); }

bool pt_await_launches(pt_launches launches) {
    if (pt_launches_finish(launches, LONG_WAIT_MS))
        return true;
    pt_runtime_warn("HIP kernels are still running after %d seconds, so the device profile lacks "
                    "what they have yet to count; wait for them first",
                    LONG_WAIT_MS / 1000);
    return false;
}

int __llvm_profile_hip_collect_device_data(void) {
    if (!owns_devices())
        return 0;
    int error_number = errno;
    bool succeeded = pt_await_launches(PT_ALL_LAUNCHES(PT_HIP_ANY_DEVICE));
    succeeded &= collect(POSSIBLE_DEVICES);
    errno = error_number;
    return succeeded ? 0 : -1;
}

/*
 * HIP waits for kernels before it unregisters a fat binary; how far depends on its version.
 * Unregistering one that it does not know brings just that wait forward, and does nothing else.
 */
static void wait_as_hip_will(void) {
    static void *no_binary;
    if (sources().gather_units && pt_hip() && pt_hip()->hipUnregisterFatBinary)
        pt_hip()->hipUnregisterFatBinary(&no_binary);
}

void pt_collect_last(void) {
    bool outdated = !atomic_exchange(&up_to_date, true);
    if (!owns_devices() || (!outdated && !unmarked_launch))
        return;
    int error_number = errno;
    pt_hip_life life = pt_hip_ask_life();
    /* With no launch seen, the first exit handler has not run. The code has, if it is loaded. */
    if (any_device_used ? life != PT_HIP_DOWN : life == PT_HIP_UP && are_units_loaded()) {
        wait_as_hip_will();
        pt_await_launches(PT_ALL_LAUNCHES(PT_HIP_ANY_DEVICE));
        collect(any_device_used ? USED_DEVICES : ACTIVE_DEVICES);
    } else if (outdated && any_device_used) {
        pt_runtime_warn("HIP shut down while kernels were running, so the device profile lacks "
                        "what they had yet to count; wait for them first");
    }
    unmarked_launch = false;
    errno = error_number;
}

static void first_exit_handler(void) {
    exit_handler_waiting = false;
    if (last_handler_ran) {
        pt_collect_last();
    } else if (owns_devices() && !atomic_exchange(&up_to_date, true)) {
        int error_number = errno;
        if (!pt_launches_finish(PT_ALL_LAUNCHES(PT_HIP_ANY_DEVICE), SHORT_WAIT_MS))
            up_to_date = false;
        collect(ACTIVE_DEVICES);
        errno = error_number;
    }
}

/* A program that has only modules unregisters nothing, so this is its last moment. */
static void last_exit_handler(void) {
    last_handler_ran = true;
    if (!owns_devices() || !any_device_used)
        return;
    pt_collect_last();
    /* After a dlclose the program goes on. */
    if (pt_hip_ask_life() == PT_HIP_UP) {
        if (sources().finish_unloads)
            sources().finish_unloads();
        pt_free_markers();
    }
}

/* Exit handlers run in reverse, so this one follows the destructors of its program or library. */
__attribute__((constructor(101))) static void add_last_exit_handler(void) {
    atexit(last_exit_handler);
}

void pt_note_device(int device) {
    if (device >= 0 && device < PT_HIP_MOST_DEVICES)
        set_flag(&device_used[device], true);
    set_flag(&any_device_used, true);
    set_flag(&up_to_date, false);

    /* A launch from a later exit handler or destructor adds this one again. */
    if (exit_handler_waiting || atomic_exchange(&exit_handler_waiting, true))
        return;
    pt_claim_devices();
    if (atexit(first_exit_handler) != 0)
        exit_handler_waiting = false;
}

void pt_note_unmarked_launch(int device) {
    set_flag(&unmarked_launch, true);
    pt_note_device(device);
}
