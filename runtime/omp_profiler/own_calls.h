/*
 * The profiler's own use of a device. It is kept out of the profile and out of libomptarget's log.
 * Call these without the session's lock, and only where the runtime holds no lock of its own.
 */
#ifndef PT_OMP_PROFILER_OWN_CALLS_H
#define PT_OMP_PROFILER_OWN_CALLS_H

#include "format/map_record.h"
#include "model/waste.h"

/*
 * Reads device memory back. The content is unknown if that fails. Memory that is `on_host` is read
 * in place, which spares silencing the log: that is shared, so other threads' lines could be lost.
 */
pt_content pt_read_back(uint32_t device, bool on_host, uintptr_t address, uint64_t size);

/* The content of host memory. If that takes long to read, the construct's time leaves it out. */
static inline pt_content pt_read_host(uintptr_t host, uint64_t size) {
    return size < PT_LARGE_COPY ? pt_content_of(host, (size_t)size)
                                : pt_read_back(0, true, host, size);
}

/* Times a few copies to and from the device. False if it cannot be done. */
bool pt_measure_rates(int device, pt_maps_rate rates[PT_DIRECTIONS]);

#endif
