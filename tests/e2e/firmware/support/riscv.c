/* QEMU's "virt" board, which loads the image into cleared memory. */
#include "board.h"

int main(void);

void board_print(const char *text) {
    while (*text)
        *(volatile char *)0x10000000 = *text++;
}

void run(void) {
    main();
    *(volatile unsigned *)0x100000 = 0x5555; /* power off */
}

__asm__(".section .start, \"ax\"\n.globl _start\n_start: li sp, 0x80800000\ncall run\n.text");
