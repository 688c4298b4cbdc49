/*
 * While any stream is being captured into a graph, hipDeviceSynchronize and hipMemcpy fail and
 * spoil that capture, on whichever thread it is. HIP can be asked about blocking streams only, so
 * the runtime also counts the captures that it sees begin and end.
 */
#include "device/hip/collect.h"

static atomic_int open_captures;

#define WRAP_BEGIN(name, parameters, arguments)                                                    \
    PT_HIP_WRAP(name, parameters, arguments, open_captures++,                                      \
                open_captures -= status != PT_HIP_SUCCESS)

#define WRAP_END(name)                                                                             \
    PT_HIP_WRAP(name, (hipStream_t stream, hipGraph_t * graph), (stream, graph), (void)0,          \
                note_end(status))

/* A capture that went wrong ends too, with one of two errors. */
static void note_end(hipError_t status) {
    if (status != PT_HIP_SUCCESS && status != PT_HIP_ERROR_CAPTURE_INVALIDATED &&
        status != PT_HIP_ERROR_CAPTURE_UNJOINED)
        return;
    /* It may have begun in another library. */
    int count = open_captures;
    while (count > 0 && !atomic_compare_exchange_weak(&open_captures, &count, count - 1))
        continue;
}

PT_HIP_CAPTURE_BEGINNINGS(WRAP_BEGIN)
PT_HIP_CAPTURE_ENDINGS(WRAP_END)

bool pt_is_capturing(const pt_hip_library *hip) {
    hipStreamCaptureStatus status;
    return open_captures > 0 ||
           (hip->hipStreamIsCapturing &&
            hip->hipStreamIsCapturing(NULL, &status) == PT_HIP_ERROR_CAPTURE_IMPLICIT);
}
