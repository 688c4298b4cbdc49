#include "os/system/machine.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

char *pt_temporary_folder(void) {
    pt_wide_path wide;
    return pt_win32_check(GetTempPathW(PT_PATH_LIMIT, wide.text) > 0) ? pt_narrow_path(wide.text)
                                                                      : NULL;
}

int pt_open_scratch(void) {
    uint64_t serial;
    char *folder = pt_fill_randomly(&serial, sizeof serial) ? pt_temporary_folder() : NULL;
    if (!folder)
        return -1;
    char path[PT_PATH_LIMIT];
    snprintf(path, sizeof path, "%sproftally.%016" PRIx64, folder, serial);
    free(folder);
    return pt_win32_open(path, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                         FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

/* Unlike MoveFileEx this replaces a file that others have open, but only NTFS can do it. */
static bool rename_as_posix(const char *replacement, const pt_wide_path *path) {
    enum { FILE_RENAME_INFO_EX = 22, REPLACE_IF_EXISTS = 1, POSIX_SEMANTICS = 2 };
    struct {
        DWORD flags;
        HANDLE folder;
        DWORD name_size;
        pt_wide_path name;
    } request = {REPLACE_IF_EXISTS | POSIX_SEMANTICS, NULL,
                 (DWORD)(wcslen(path->text) * sizeof(wchar_t)), *path};
    int file = pt_win32_open(replacement, DELETE, OPEN_EXISTING, 0);
    bool is_done =
        file >= 0 && SetFileInformationByHandle(pt_handle_of(file),
                                                (FILE_INFO_BY_HANDLE_CLASS)FILE_RENAME_INFO_EX,
                                                &request, sizeof request);
    pt_close_descriptor(&file);
    return is_done;
}

/* Virus scanners and indexers hold a new file open for a moment. */
bool pt_replace(const char *replacement, const char *path) {
    enum { LONGEST_PAUSE = 1000 }; /* milliseconds; the pauses double up to it */
    pt_wide_path from, to;
    if (!pt_widen_path(replacement, &from) || !pt_widen_path(path, &to))
        return false;
    for (DWORD pause = 1; pause < LONGEST_PAUSE; pause *= 2) {
        if (pt_win32_check(MoveFileExW(from.text, to.text, MOVEFILE_REPLACE_EXISTING)))
            return true;
        if (errno != EACCES)
            return false;
        if (rename_as_posix(replacement, &to))
            return true;
        Sleep(pause);
    }
    errno = EACCES;
    return false;
}

/* The short names of DOS, which a volume may be set not to keep. */
bool pt_plain_alias(const char *folder, int descriptor, char alias[PT_PATH_LIMIT]) {
    (void)descriptor;
    pt_wide_path wide, brief;
    DWORD size =
        pt_widen_path(folder, &wide) ? GetShortPathNameW(wide.text, brief.text, MAX_PATH) : 0;
    if (!size || size >= MAX_PATH)
        return false;
    for (DWORD i = 0; i <= size; i++) {
        if (brief.text[i] > '~' || brief.text[i] == '%')
            return false;
        alias[i] = brief.text[i] == '\\' ? '/' : (char)brief.text[i];
    }
    return true;
}
