/*
 * Stands in for the static part of Microsoft's C library, which cannot be installed here. It starts
 * and ends a program or DLL in the same order, on top of ucrtbase.dll.
 */
#include <stddef.h>

typedef void (*step)(void);
#define IN(name) __attribute__((used, section(name)))

IN(".CRT$XCA") static const step first_constructor;
IN(".CRT$XCZ") static const step last_constructor;
IN(".CRT$XLA") static const step first_callback;
IN(".CRT$XLZ") static const step last_callback;
IN(".tls") static char first_local;
IN(".tls$ZZZ") static char last_local;

unsigned _tls_index;
const struct {
    const void *start, *end, *index, *callbacks;
    unsigned zeros, characteristics;
} _tls_used = {&first_local, &last_local, &_tls_index, &first_callback + 1, 0, 0};

int _fltused;
const void *type_info_vtable __asm__("??_7type_info@@6B@");
__asm__(".globl __chkstk\n__chkstk: jmp ___chkstk_ms\n");

void _initterm(const step *first, const step *last);

int _crt_atexit(step handler), _configure_narrow_argv(int mode), *__p___argc(void);
char ***__p___argv(void);
_Noreturn void exit(int status);
__attribute__((weak)) int main(int count, char **arguments); /* a DLL has none */

static step handlers[16];
static size_t handler_count;

int atexit(step handler) {
    if (main)
        return _crt_atexit(handler);
    handlers[handler_count++] = handler;
    return 0;
}

int _DllMainCRTStartup(void *module, unsigned reason, void *reserved) {
    if (reason == 1)
        _initterm(&first_constructor, &last_constructor);
    while (reason == 0 && handler_count)
        handlers[--handler_count]();
    return 1;
}

void mainCRTStartup(void) {
    _configure_narrow_argv(1);
    _initterm(&first_constructor, &last_constructor);
    exit(main(*__p___argc(), *__p___argv()));
}
