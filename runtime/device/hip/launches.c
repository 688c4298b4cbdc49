/* Wraps HIP's launch calls, to learn which devices a program uses without starting any. */
#include "device/hip/collect.h"

#include <string.h>

/* Runs ahead of the launch, so that hipGetLastError still speaks of the launch. */
static void note_stream(hipStream_t stream) {
    const pt_hip_library *hip = pt_hip();
    if (!hip)
        return;
    /* hipGetStreamDeviceId takes hipStreamLegacy for a pointer. */
    bool is_own = (uintptr_t)stream > PT_HIP_LAST_DEFAULT_STREAM;
    int device = is_own && hip->hipGetStreamDeviceId ? hip->hipGetStreamDeviceId(stream) : -1;
    if (device >= 0 || hip->hipGetDevice(&device) == PT_HIP_SUCCESS)
        pt_note_device(device);
}

static void note_stream_in(const void *structure, size_t offset) {
    hipStream_t stream;
    if (structure) {
        memcpy((void *)&stream, (const char *)structure + offset, sizeof stream);
        note_stream(stream);
    }
}

static void note_streams(const hipLaunchParams *launches, int count) {
    for (int i = 0; i < count; i++)
        note_stream_in(launches, ((size_t)i * PT_HIP_LAUNCH_SIZE) + PT_HIP_LAUNCH_STREAM_OFFSET);
}

#define WRAP_LAUNCH(name, parameters, arguments, note)                                             \
    PT_HIP_WRAP(name, parameters, arguments, note, pt_collect_at_exit())
#define WRAP_STREAM_LAUNCH(name, parameters, arguments)                                            \
    WRAP_LAUNCH(name, parameters, arguments, note_stream(stream))
#define WRAP_PLAIN_LAUNCH(name, parameters, arguments)                                             \
    WRAP_LAUNCH(name, parameters, arguments, note_stream(NULL))
#define WRAP_CONFIGURED_LAUNCH(name, parameters, arguments)                                        \
    WRAP_LAUNCH(name, parameters, arguments,                                                       \
                note_stream_in(configuration, PT_HIP_CONFIGURATION_STREAM_OFFSET))
#define WRAP_LIST_LAUNCH(name)                                                                     \
    WRAP_LAUNCH(name, (hipLaunchParams * launches, int count, unsigned flags),                     \
                (launches, count, flags), note_streams(launches, count))

PT_HIP_STREAM_LAUNCHES(WRAP_STREAM_LAUNCH)
PT_HIP_PLAIN_LAUNCHES(WRAP_PLAIN_LAUNCH)
PT_HIP_CONFIGURED_LAUNCHES(WRAP_CONFIGURED_LAUNCH)
PT_HIP_LIST_LAUNCHES(WRAP_LIST_LAUNCH)
