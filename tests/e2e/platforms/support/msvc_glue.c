/* What LLVM's runtime, which was built with MSVC, needs beyond MinGW's libraries. */
#include <stdint.h>
#include <stdio.h>

uintptr_t __security_cookie = 1;

/* The caller expects every register to survive these two. */
__asm__(".globl __security_check_cookie, __chkstk\n"
        "__security_check_cookie: ret\n"
        "__chkstk: jmp ___chkstk_ms\n");

int __stdio_common_vfprintf(uint64_t options, FILE *file, const char *format, void *locale,
                            va_list arguments) {
    return __mingw_vfprintf(file, format, arguments);
}

int __stdio_common_vsprintf(uint64_t options, char *text, size_t size, const char *format,
                            void *locale, va_list arguments) {
    return __mingw_vsnprintf(text, size, format, arguments);
}
