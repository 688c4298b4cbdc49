/* Wraps HIP's launch calls, to learn which devices a program uses without starting any. */
#include "device/hip/collect.h"

#include <stdatomic.h>
#include <string.h>

/* Runs ahead of the launch, so that hipGetLastError still speaks of the launch. */
static void note_stream(hipStream_t stream) {
    const pt_hip_library *hip = pt_hip();
    if (!hip)
        return;
    int device = stream && hip->hipGetStreamDeviceId ? hip->hipGetStreamDeviceId(stream) : -1;
    if (device >= 0 || hip->hipGetDevice(&device) == PT_HIP_SUCCESS)
        pt_note_device(device);
}

static void note_streams(const hipLaunchParams *launches, int count) {
    for (int i = 0; launches && i < count; i++) {
        const char *launch = (const char *)launches + (size_t)i * PT_HIP_LAUNCH_SIZE;
        hipStream_t stream;
        memcpy((void *)&stream, launch + PT_HIP_LAUNCH_STREAM_OFFSET, sizeof stream);
        note_stream(stream);
    }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP_LAUNCH(name, parameters, arguments, note)                                             \
    PT_HIP_WRAPPER hipError_t name parameters {                                                    \
        static hipError_t(*_Atomic known) parameters;                                              \
        hipError_t(*next) parameters = known;                                                      \
        if (!next) {                                                                               \
            pt_hip_find_next(#name, (void *)&next);                                                \
            if (!(known = next))                                                                   \
                return PT_HIP_ERROR_NO_LIBRARY;                                                    \
        }                                                                                          \
        note;                                                                                      \
        hipError_t status = next arguments;                                                        \
        pt_collect_at_exit();                                                                      \
        return status;                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define WRAP_STREAM_LAUNCH(name, parameters, arguments)                                            \
    WRAP_LAUNCH(name, parameters, arguments, note_stream(stream))
#define WRAP_PLAIN_LAUNCH(name, parameters, arguments)                                             \
    WRAP_LAUNCH(name, parameters, arguments, note_stream(NULL))
#define WRAP_LIST_LAUNCH(name)                                                                     \
    WRAP_LAUNCH(name, (hipLaunchParams * launches, int count, unsigned flags),                     \
                (launches, count, flags), note_streams(launches, count))

PT_HIP_STREAM_LAUNCHES(WRAP_STREAM_LAUNCH)
PT_HIP_PLAIN_LAUNCHES(WRAP_PLAIN_LAUNCH)
PT_HIP_LIST_LAUNCHES(WRAP_LIST_LAUNCH)
