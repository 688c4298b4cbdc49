/* Big-endian PowerPC under qemu-ppc, with two system calls for a console and a power switch. */
#include "board.h"

int main(void);

static void system_call(long number, long first, const void *second, long third) {
    register long r0 __asm__("r0") = number, r3 __asm__("r3") = first, r5 __asm__("r5") = third;
    register const void *r4 __asm__("r4") = second;
    __asm__ volatile("sc" : "+r"(r0), "+r"(r3), "+r"(r4), "+r"(r5) : : "memory", "cr0");
}

void board_print(const char *text) {
    long size = 0;
    while (text[size])
        size++;
    system_call(4, 1, text, size);
}

void _start(void) { system_call(1, main(), 0, 0); }
