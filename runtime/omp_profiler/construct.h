/* Follows a construct from entry to return. Each function takes the session's lock. */
#ifndef PT_OMP_PROFILER_CONSTRUCT_H
#define PT_OMP_PROFILER_CONSTRUCT_H

#include "call.h"

typedef struct {
    pt_site_kind kind;
    pt_omp_location *location;
    const void *anchor; /* see pt_construct_site */
    int64_t device;
    size_t count;
    const pt_omp_items *items;
    bool nowait;
} pt_construct;

/* False if the construct is not followed; then do not call pt_construct_end. */
bool pt_construct_begin(pt_call *call, const pt_construct *construct);

/* A custom mapper has named a component. */
void pt_construct_add_component(pt_call *call, const pt_item *component);

void pt_construct_kernel_starts(pt_call *call);
void pt_construct_kernel_ends(pt_call *call);

void pt_construct_end(pt_call *call, bool nowait);

#endif
