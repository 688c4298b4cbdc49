#include "library.h"

void clear(int *place) { fill<<<1, 1>>>(place); }

/* So the code objects of one bundle differ in their variables. */
#ifdef __gfx942__
extern "C" __device__ __attribute__((used)) int only_on_gfx942(int value) { return value + 1; }
#endif
