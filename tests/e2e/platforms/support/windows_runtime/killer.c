/* Kills the process before the write that KILL_AT numbers, by way of the image's import table. */
#include "system.h"

IMPORT unsigned GetEnvironmentVariableA(const char *, char *, unsigned);
IMPORT int VirtualProtect(void *, size_t, unsigned, unsigned *);

typedef int writer(void *, const void *, unsigned, unsigned *, void *);
extern writer *__imp_WriteFile;
static writer *real_write;
static int writes_left;

static int write_or_die(void *file, const void *bytes, unsigned size, unsigned *done, void *at) {
    if (--writes_left == 0)
        TerminateProcess(GetCurrentProcess(), 9);
    return real_write(file, bytes, size, done, at);
}

static void install(void *module, unsigned reason, void *unused) {
    char text[16];
    if (real_write || !GetEnvironmentVariableA("KILL_AT", text, sizeof text))
        return;
    for (const char *digit = text; *digit; digit++)
        writes_left = 10 * writes_left + *digit - '0';
    VirtualProtect(&__imp_WriteFile, sizeof real_write, 4, &(unsigned){0});
    real_write = __imp_WriteFile;
    __imp_WriteFile = write_or_die;
}

/* This sorts before the runtime's callback. */
__attribute__((used, section(".CRT$XLAA"))) static void (*const callback)(void *, unsigned,
                                                                          void *) = install;
