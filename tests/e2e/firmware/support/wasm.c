#include "board.h"

__attribute__((import_name("put"))) void put(int character);
int main(void);
void __wasm_call_ctors(void);

void board_print(const char *text) {
    while (*text)
        put(*text++);
}

/* Naming the constructors stops the linker from calling them, so nothing registers. */
void (*volatile constructors)(void);

void _start(void) {
    constructors = __wasm_call_ctors;
    main();
}
