/* Wraps HIP's launch calls, to learn which devices are in use and when their kernels finish. */
#include "device/hip/collect.h"
#include "device/hip/markers.h"

#include <string.h>

/* A launch on such a stream only adds a node to a graph. */
static bool is_captured(const pt_hip_library *hip, hipStream_t stream) {
    hipStreamCaptureStatus capture;
    return stream && hip->hipStreamIsCapturing &&
           hip->hipStreamIsCapturing(stream, &capture) == PT_HIP_SUCCESS && capture;
}

static void note_launch(hipStream_t stream, bool per_thread) {
    const pt_hip_library *hip = pt_hip();
    if (!hip)
        return;
    /* hipGetStreamDeviceId and ROCm 6's hipEventRecord take hipStreamLegacy for a pointer. */
    if ((uintptr_t)stream <= PT_HIP_STREAM_LEGACY)
        stream = per_thread ? (hipStream_t)PT_HIP_STREAM_PER_THREAD : NULL;
    int device = stream && hip->hipGetStreamDeviceId ? hip->hipGetStreamDeviceId(stream) : -1;
    if (device < 0)
        device = pt_hip_current_device();
    if (is_captured(hip, stream) || pt_mark_launch(device, stream))
        pt_note_device(device);
    else
        pt_note_unmarked_launch(device);
}

/* For `count` structures of `size` bytes, each with a stream at `offset`. */
static void note_launches(const void *list, size_t count, size_t size, size_t offset) {
    for (size_t i = 0; i < count; i++) {
        hipStream_t stream;
        memcpy((void *)&stream, (const char *)list + (i * size) + offset, sizeof stream);
        note_launch(stream, false);
    }
}

/* No call follows a launch that failed: in ROCm 6 it would clear the program's last error. */
#define WRAP_LAUNCH(name, parameters, arguments, note)                                             \
    PT_HIP_WRAP(name, parameters, arguments, (void)0, if (status == PT_HIP_SUCCESS)(note))

#define WRAP_STREAM_LAUNCH(name, parameters, arguments)                                            \
    WRAP_LAUNCH(name, parameters, arguments, note_launch(stream, false))
#define WRAP_PER_THREAD_LAUNCH(name, parameters, arguments)                                        \
    WRAP_LAUNCH(name, parameters, arguments, note_launch(stream, true))
#define WRAP_UNMARKED_LAUNCH(name, parameters, arguments)                                          \
    WRAP_LAUNCH(name, parameters, arguments, pt_note_unmarked_launch(pt_hip_current_device()))
#define WRAP_CONFIGURED_LAUNCH(name, parameters, arguments)                                        \
    WRAP_LAUNCH(name, parameters, arguments,                                                       \
                note_launches(configuration, 1, 0, PT_HIP_CONFIGURATION_STREAM_OFFSET))
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP_LIST_LAUNCH(name, item_type, count_type, stream_offset)                               \
    WRAP_LAUNCH(name, (item_type * list, count_type count, unsigned flags), (list, count, flags),  \
                note_launches(list, (size_t)count, PT_HIP_LAUNCH_SIZE, stream_offset))
// NOLINTEND(bugprone-macro-parentheses)

PT_HIP_STREAM_LAUNCHES(WRAP_STREAM_LAUNCH)
PT_HIP_PER_THREAD_LAUNCHES(WRAP_PER_THREAD_LAUNCH)
PT_HIP_UNMARKED_LAUNCHES(WRAP_UNMARKED_LAUNCH)
PT_HIP_CONFIGURED_LAUNCHES(WRAP_CONFIGURED_LAUNCH)
PT_HIP_LIST_LAUNCHES(WRAP_LIST_LAUNCH)
