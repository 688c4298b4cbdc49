/* Console helpers for the test programs. */
#ifndef CHECK_H
#define CHECK_H

#include "board.h"

#include <proftally/firmware.h>

#define CHECK(condition) ((condition) ? (void)0 : board_print("FAILED: " #condition "\n"))

static inline void print_line(void *context, const char *line) {
    (void)context;
    board_print(line);
}

/* Prints bytes in the form that extract_raw reads. */
static inline int print_raw(void *context, const void *bytes, size_t size) {
    (void)context;
    board_print("raw:");
    for (const unsigned char *at = bytes; size--; at++) {
        char digits[3];
        digits[0] = "0123456789ABCDEF"[*at >> 4];
        digits[1] = "0123456789ABCDEF"[*at & 15];
        digits[2] = '\0';
        board_print(digits);
    }
    board_print("\n");
    return 0;
}

#endif
