#include "board.h"

#include <proftally/firmware.h>

static const char *decide(int celsius) {
    if (celsius < -40)
        return "sensor fault\n";
    if (celsius < 19)
        return "heating\n";
    return "idle\n";
}

static void print_line(void *context, const char *line) {
    (void)context;
    board_print(line);
}

static void control(void) {
    for (int celsius = 16; celsius < 21; celsius++)
        board_print(decide(celsius));
}

int main(void) {
    control();
    return proftally_print(print_line, NULL);
}
