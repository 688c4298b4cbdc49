/* As in rocPRIM and rocThrust: clang registers this kernel's counters, and emits none. */
#pragma clang system_header
#include "hip.h"

template <class T> __global__ void fill(T *place) { *place = T(); }
