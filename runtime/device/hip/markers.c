#include "device/hip/markers.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

typedef struct marker {
    struct marker *next;
    hipEvent_t event;
    int device;
    const void *stream; /* the marker itself once it is pinned */
    uint64_t launch;    /* the one that it follows */
    int recorders;      /* threads that are recording it, which they do without the lock */
} marker;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static marker *markers;
static _Atomic uint64_t latest_launch;

uint64_t pt_latest_launch(void) { return latest_launch; }

/*
 * hipEventQuery looks at the event's stream, even a destroyed one, and spoils its capture. The time
 * from an event to itself gives the same answer from the event alone.
 */
static bool is_reached(const marker *asked) {
    float elapsed;
    return !asked->recorders &&
           pt_hip()->hipEventElapsedTime(&elapsed, asked->event, asked->event) != PT_HIP_NOT_READY;
}

/* One that its stream has finished with, or else a new one. NULL on failure. */
static marker *spare_marker(int device) {
    pt_hip_state state;
    if (!pt_hip_enter(device, &state))
        return NULL;
    marker *spare = markers;
    while (spare && (spare->device != device || !is_reached(spare)))
        spare = spare->next;
    if (!spare && (spare = malloc(sizeof *spare))) {
        *spare = (marker){.next = markers, .device = device};
        if (pt_hip()->hipEventCreate(&spare->event) == PT_HIP_SUCCESS) {
            markers = spare;
        } else {
            free(spare);
            spare = NULL;
        }
    }
    pt_hip_leave(&state);
    return spare;
}

bool pt_mark_launch(int device, hipStream_t stream) {
    const pt_hip_library *hip = pt_hip();
    if (!hip->hipEventCreate || !hip->hipEventRecord || !hip->hipEventElapsedTime)
        return false;
    static _Thread_local char this_thread;
    const void *key = (uintptr_t)stream == PT_HIP_STREAM_PER_THREAD ? &this_thread : stream;

    pthread_mutex_lock(&lock);
    marker *used = markers;
    while (used && (used->device != device || used->stream != key))
        used = used->next;
    if (used || (used = spare_marker(device))) {
        used->stream = key;
        used->launch = ++latest_launch;
        used->recorders++;
    }
    pthread_mutex_unlock(&lock);
    if (!used)
        return false;

    /* This can wait for room in the stream's queue, which must not hold up other streams. */
    bool recorded = hip->hipEventRecord(used->event, stream) == PT_HIP_SUCCESS;
    pthread_mutex_lock(&lock);
    used->recorders--;
    pthread_mutex_unlock(&lock);
    return recorded;
}

static bool follows(const marker *asked, pt_launches launches) {
    return (launches.device == PT_HIP_ANY_DEVICE || launches.device == asked->device) &&
           launches.first <= asked->launch && asked->launch <= launches.last;
}

void pt_pin_markers(pt_launches launches) {
    pthread_mutex_lock(&lock);
    for (marker *each = markers; each; each = each->next)
        if (follows(each, launches))
            each->stream = each;
    pthread_mutex_unlock(&lock);
}

static bool have_finished(pt_launches launches) {
    pthread_mutex_lock(&lock);
    const marker *running = NULL;
    pt_hip_state state;
    if (markers && pt_hip_enter(PT_HIP_ANY_DEVICE, &state)) {
        running = markers;
        while (running && (!follows(running, launches) || is_reached(running)))
            running = running->next;
        pt_hip_leave(&state);
    }
    pthread_mutex_unlock(&lock);
    return !running;
}

bool pt_launches_finish(pt_launches launches, int milliseconds) {
    while (!have_finished(launches)) {
        if (milliseconds-- == 0)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    return true;
}

void pt_free_markers(void) {
    pthread_mutex_lock(&lock);
    for (marker **link = &markers, *each; (each = *link);) {
        if (each->recorders || !pt_hip()->hipEventDestroy) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        pt_hip()->hipEventDestroy(each->event);
        free(each);
    }
    pthread_mutex_unlock(&lock);
}
