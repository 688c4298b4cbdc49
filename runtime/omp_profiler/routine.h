/* Follows a device memory routine, such as omp_target_alloc. Each takes the session's lock. */
#ifndef PT_OMP_PROFILER_ROUTINE_H
#define PT_OMP_PROFILER_ROUTINE_H

#include "call.h"

/* `device` must be ready. False if the call is not followed; then do not call pt_routine_end. */
bool pt_routine_begin(pt_call *call, pt_site_kind kind, int device, const void *return_address);
void pt_routine_end(pt_call *call, pt_interval interval);

/*
 * Whether an offload image has been registered. Until then the routines may be another runtime's.
 */
extern _Atomic bool pt_has_images;

#endif
