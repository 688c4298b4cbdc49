#ifndef BOARD_H
#define BOARD_H

/* Writes text to the serial console. */
void board_print(const char *text);

#endif
