/*
 * Under wine, NAME.exe runs the Linux program NAME and waits for it. Wine would start that itself,
 * but neither wait nor pass standard error on. Paths become those of Linux again.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#include <shellapi.h>

static char *for_linux(const wchar_t *wide) {
    static const char prefix_of_c[] = DRIVE_C;
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc(size + sizeof prefix_of_c), *drive;
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    while ((drive = strstr(text, "Z:/")))
        memmove(drive, drive + 2, strlen(drive + 1));
    if ((drive = strstr(text, "C:")) && drive[2] && strchr("/\\", drive[2])) {
        memmove(drive + strlen(prefix_of_c), drive + 2, strlen(drive + 1));
        memcpy(drive, prefix_of_c, strlen(prefix_of_c));
        while ((drive = strchr(drive, '\\')))
            *drive = '/';
    }
    return text;
}

static void pass_on(const wchar_t *complaints) {
    FILE *file = _wfopen(complaints, L"rb");
    char bytes[4096];
    for (DWORD size; (size = fread(bytes, 1, sizeof bytes, file));)
        WriteFile(GetStdHandle(STD_ERROR_HANDLE), bytes, size, &size, NULL);
    fclose(file);
    DeleteFileW(complaints);
}

int main(void) {
    wchar_t folder[MAX_PATH], complaints[MAX_PATH];
    GetTempPathW(MAX_PATH, folder);
    GetTempFileNameW(folder, L"err", 0, complaints);
    static char *words[4096] = {"/bin/sh", "-c", "exec env \"$@\" 2>\"$0\""};
    int count = 3, given;
    words[count++] = for_linux(complaints);
    for (const wchar_t *at = GetEnvironmentStringsW(); *at; at += wcslen(at) + 1) {
        char *variable = for_linux(at);
        if (strncmp(variable, "LINUX_", 6) == 0) { /* wine has its own PATH and HOME */
            for (char *bar; (bar = strchr(variable, '|'));)
                *bar = '/';
            words[count++] = variable + 6;
        } else if (strncmp(variable, "LLVM_", 5) == 0 || strncmp(variable, "PROFTALLY_", 10) == 0) {
            words[count++] = variable;
        }
    }
    words[count++] = "LC_ALL=C";

    wchar_t **arguments = CommandLineToArgvW(GetCommandLineW(), &given);
    for (wchar_t *slash = arguments[0]; (slash = wcschr(slash, '\\'));)
        *slash = '/';
    char *name = for_linux(arguments[0]);
    name[strlen(name) - strlen(".exe")] = '\0';
    words[count++] = strstr(name, "/bridges/") ? strrchr(name, '/') + 1 : name;
    for (int i = 1; i < given; i++)
        words[count++] = for_linux(arguments[i]);

    LONG(WINAPI * spawn)(char **words, int waits) =
        (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    LONG status = spawn(words, TRUE);
    pass_on(complaints);
    return status;
}
