/* Start-up code and console for Arm's MPS2 board with a Cortex-M3, as QEMU models it. */
#include "board.h"

#include <stdint.h>

#define UART_DATA (*(volatile uint32_t *)0x40004000)
#define UART_BUSY (*(volatile uint32_t *)0x40004004 & 1)
#define UART_ENABLE (*(volatile uint32_t *)0x40004008)
#define UART_DIVIDER (*(volatile uint32_t *)0x40004010)
#define RESET_CONTROL (*(volatile uint32_t *)0xe000ed0c)

extern uint8_t data_image[], data_start[], data_end[], zeroed_start[], zeroed_end[], stack_top[];

int main(void);

static void put(char c) {
    while (UART_BUSY) {
    }
    UART_DATA = (uint8_t)c;
}

void board_print(const char *text) {
    for (; *text; text++) {
        if (*text == '\n')
            put('\r');
        put(*text);
    }
}

void reset(void) {
    const uint8_t *from = data_image;
    for (volatile uint8_t *to = data_start; to != data_end; to++)
        *to = *from++;
    for (volatile uint8_t *to = zeroed_start; to != zeroed_end; to++)
        *to = 0;
    UART_DIVIDER = 16;
    UART_ENABLE = 1;
    main();
    RESET_CONTROL = 0x05fa0004; /* which ends QEMU, given -no-reboot */
    for (;;) {
    }
}

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*entry)(void);
} vectors = {stack_top, reset};
