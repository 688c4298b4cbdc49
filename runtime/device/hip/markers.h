/*
 * Tells whether launched kernels have finished, without waiting for any. Each stream has a marker:
 * an event of the runtime's own, recorded again after every launch.
 *
 * Waiting for a device or a stream would hang on a kernel that is waiting for the host, and would
 * spoil a graph capture. Nor can a stream be asked later: by then it may be captured, destroyed,
 * or another thread's.
 */
#ifndef PT_HIP_MARKERS_H
#define PT_HIP_MARKERS_H

#include "device/hip/library.h"

/* Launches are numbered from 1. This is those on `device`, from `first` to `last`. */
typedef struct {
    int device; /* or PT_HIP_ANY_DEVICE */
    uint64_t first, last;
} pt_launches;

#define PT_ALL_LAUNCHES(device) ((pt_launches){device, 1, UINT64_MAX})

/* After a launch on `stream`, which is not being captured. False if it could not be marked. */
bool pt_mark_launch(int device, hipStream_t stream);

/* The number of the latest launch. */
uint64_t pt_latest_launch(void);

/* Leaves the markers where they are, so that later launches do not hide when these finish. */
void pt_pin_markers(pt_launches launches);

/* Whether they have all finished, or do so in that time. */
bool pt_launches_finish(pt_launches launches, int milliseconds);

void pt_free_markers(void);

#endif
