#include "hip.h"

__device__ volatile int total;

extern "C" __global__ void repeat(int rounds) {
    for (int round = 0; round < rounds; round++)
        if (THREAD > 0 && THREAD < 4)
            total = round;
}

extern "C" void launch_repeat(int rounds) { repeat<<<1, 64>>>(rounds); }
