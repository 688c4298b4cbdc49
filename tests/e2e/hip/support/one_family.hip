#include "hip.h"

__device__ int always;

/* Every other code object has no instrumented function, and so no section table. */
#ifdef __gfx9_4_generic__
extern "C" __device__ __attribute__((used)) int only_in_family(int value) { return value + 1; }
#endif
