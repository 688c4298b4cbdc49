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

static HANDLE lock_as_runtime(const char *path, DWORD creation) {
    HANDLE file = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, 7, NULL, creation, 0, NULL);
    if (!LockFileEx(file, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                    &(OVERLAPPED){.OffsetHigh = 0x7fffffff}))
        exit(1);
    return file;
}

static void say(const char *line) {
    puts(line);
    fflush(stdout);
}

/* As our runtime changes a profile: under its lock, which a reader must wait for. */
static void write_slowly(const char *from, const char *to) {
    static char bytes[1 << 16];
    DWORD size = (DWORD)fread(bytes, 1, sizeof bytes, fopen(from, "rb")), written;
    HANDLE file = lock_as_runtime(to, CREATE_ALWAYS);
    WriteFile(file, bytes, size / 2, &written, NULL);
    say("locked");
    Sleep(700);
    WriteFile(file, bytes + size / 2, size - size / 2, &written, NULL);
}

/* Keeps the lock, and the file open, until its input ends. */
static void hold(const char *path) {
    lock_as_runtime(path, OPEN_EXISTING);
    say("locked");
    getchar();
}

/* This is what Windows does by default, whereas wine exits with 0. */
static BOOL WINAPI end_on_interruption(DWORD event) { ExitProcess(STATUS_CONTROL_C_EXIT); }

static void wait_for_interruption(void) {
    SetConsoleCtrlHandler(end_on_interruption, TRUE);
    say("waiting");
    Sleep(60000);
}

int main(int argc, char **argv) {
    if (strcmp(argv[1], "arguments") == 0)
        print_arguments();
    if (strcmp(argv[1], "lock") == 0)
        write_slowly(argv[2], argv[3]);
    if (strcmp(argv[1], "hold") == 0)
        hold(argv[2]);
    if (strcmp(argv[1], "take") == 0)
        lock_as_runtime(argv[2], OPEN_EXISTING);
    if (strcmp(argv[1], "wait") == 0)
        wait_for_interruption();
    if (strcmp(argv[1], "crash") == 0)
        TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
    return strcmp(argv[1], "exit") == 0 ? atoi(argv[2]) : 0;
}
