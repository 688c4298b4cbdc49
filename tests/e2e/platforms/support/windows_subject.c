/* A Windows program for proftally.exe to run. Its first argument says what it does. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <shellapi.h>

static void print_arguments(void) {
    int count;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    FILE *file = fopen("arguments", "wb");
    for (int i = 2; i < count; i++) {
        char text[256];
        WideCharToMultiByte(CP_UTF8, 0, words[i], -1, text, sizeof text, NULL, NULL);
        fprintf(file, "%s\n", text);
    }
    fclose(file);
}

/* As our runtime changes a profile: under its lock, which a reader must wait for. */
static void write_slowly(const char *from, const char *to) {
    static char bytes[1 << 16];
    DWORD size = (DWORD)fread(bytes, 1, sizeof bytes, fopen(from, "rb")), written;
    HANDLE file = CreateFileA(to, GENERIC_READ | GENERIC_WRITE, 7, NULL, CREATE_ALWAYS, 0, NULL);
    LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){.OffsetHigh = 0x7fffffff});
    WriteFile(file, bytes, size / 2, &written, NULL);
    puts("locked");
    fflush(stdout);
    Sleep(700);
    WriteFile(file, bytes + size / 2, size - size / 2, &written, NULL);
}

int main(int argc, char **argv) {
    if (strcmp(argv[1], "arguments") == 0)
        print_arguments();
    if (strcmp(argv[1], "lock") == 0)
        write_slowly(argv[2], argv[3]);
    if (strcmp(argv[1], "crash") == 0)
        TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
    return strcmp(argv[1], "exit") == 0 ? atoi(argv[2]) : 0;
}
