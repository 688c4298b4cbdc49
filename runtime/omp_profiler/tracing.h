/*
 * Device times from OMPT's tracing, which some runtimes offer, such as AMD's. The records arrive
 * later and on any thread. An id that the tool hands out as each operation begins tells whose they
 * are. Operations whose records never come, as in a crash, count at the average of the others.
 */
#ifndef PT_OMP_PROFILER_TRACING_H
#define PT_OMP_PROFILER_TRACING_H

#include "format/map_record.h"
#include "support/openmp.h"

#include <stdbool.h>

/* From OMPT's device_initialize. Does nothing if the device cannot be traced. */
void pt_tracing_start(int number, void *device, pt_ompt_lookup lookup);

/* Whether any device is traced. */
extern _Atomic bool pt_is_tracing;

/* A new id, which is never zero. */
uint64_t pt_tracing_id(void);

/* With the session's lock: the operation's time is to be added to `sum`. */
void pt_tracing_expect(uint64_t id, pt_maps_amount *sum, uint64_t bytes);

/* Without the lock: has the runtime deliver the records that it holds. */
void pt_tracing_flush(void);

/* From OMPT's device_finalize: the device may no longer be used. */
void pt_tracing_end(int number);

#endif
