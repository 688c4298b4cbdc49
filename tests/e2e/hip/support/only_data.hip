/* Clang registers a section table for this unit, and emits none. */
#include "hip.h"

__device__ int lookup[4] = {1, 2, 3, 4};
