#include "hip.h"

__device__ volatile int result;

extern "C" __device__ __attribute__((noinline)) void odd_or_even(int thread) {
    if (thread % 2)
        result = 1;
    else
        result = result + 2;
}

extern "C" __global__ void split(int limit) {
    if (THREAD < limit)
        odd_or_even(THREAD);
}

extern "C" __global__ void never_launched(int value) { result = value; }

extern "C" __global__ __attribute__((no_profile_instrument_function)) void exempt(int value) {
    result = value;
}

extern "C" void launch_split(int blocks, int limit, void *stream) {
    split<<<blocks, 64, 0, stream>>>(limit);
}
