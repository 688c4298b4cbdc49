/*
 * While any stream is being captured into a graph, hipDeviceSynchronize and hipMemcpy fail and
 * spoil that capture, on whichever thread it is. HIP can be asked about blocking streams only, so
 * the runtime also counts the captures that it sees begin and end.
 */
#include "device/hip/collect.h"

static atomic_int open_captures;

/* The streams on which they began, as many as fit. Destroying one ends its capture too. */
enum { MOST_ORIGINS = 256 };
static _Atomic(hipStream_t) origins[MOST_ORIGINS];

#define WRAP_BEGIN(name, parameters, arguments)                                                    \
    PT_HIP_WRAP(name, parameters, arguments, open_captures++, note_beginning(status, stream))

#define WRAP_END(name)                                                                             \
    PT_HIP_WRAP(name, (hipStream_t stream, hipGraph_t * graph), (stream, graph), (void)0,          \
                note_end(status, stream))

/* Whether `from` was among the origins. */
static bool replace_origin(hipStream_t from, hipStream_t to) {
    for (size_t i = 0; i < MOST_ORIGINS; i++)
        if (origins[i] == from &&
            atomic_compare_exchange_strong(&origins[i], &(hipStream_t){from}, to))
            return true;
    return false;
}

static void note_beginning(hipError_t status, hipStream_t stream) {
    if (status != PT_HIP_SUCCESS)
        open_captures--;
    else if ((uintptr_t)stream > PT_HIP_LAST_DEFAULT_STREAM)
        replace_origin(NULL, stream);
}

static void count_end(void) {
    /* It may have begun in another library. */
    int count = open_captures;
    while (count > 0 && !atomic_compare_exchange_weak(&open_captures, &count, count - 1))
        continue;
}

static void note_destruction(hipStream_t stream) {
    if (stream && open_captures > 0 && replace_origin(stream, NULL))
        count_end();
}

/* A capture that went wrong ends too, with one of two errors. */
static void note_end(hipError_t status, hipStream_t stream) {
    if (status != PT_HIP_SUCCESS && status != PT_HIP_ERROR_CAPTURE_INVALIDATED &&
        status != PT_HIP_ERROR_CAPTURE_UNJOINED)
        return;
    replace_origin(stream, NULL);
    count_end();
}

PT_HIP_CAPTURE_BEGINNINGS(WRAP_BEGIN)
PT_HIP_CAPTURE_ENDINGS(WRAP_END)
PT_HIP_WRAP(hipStreamDestroy, (hipStream_t stream), (stream), note_destruction(stream), (void)0)

bool pt_is_capturing(const pt_hip_library *hip) {
    hipStreamCaptureStatus status;
    return open_captures > 0 ||
           (hip->hipStreamIsCapturing &&
            hip->hipStreamIsCapturing(NULL, &status) == PT_HIP_ERROR_CAPTURE_IMPLICIT);
}
