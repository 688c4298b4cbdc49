/* Between the runtime's names and errors and those of Windows. */
#include "os/windows/windows.h"

pt_status pt_last_status(void) {
    static const struct {
        uint16_t error, status;
    } known[] = {
        {ERROR_ACCESS_DENIED, EACCES},       {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_BROKEN_PIPE, EPIPE},          {ERROR_COMMITMENT_LIMIT, ENOMEM},
        {ERROR_DIRECTORY, ENOTDIR},          {ERROR_DISK_FULL, ENOSPC},
        {ERROR_DISK_QUOTA_EXCEEDED, EDQUOT}, {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_FILE_NOT_FOUND, ENOENT},      {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},    {ERROR_HANDLE_EOF, ENODATA},
        {ERROR_INVALID_HANDLE, EBADF},       {ERROR_INVALID_NAME, EINVAL},
        {ERROR_INVALID_PARAMETER, EINVAL},   {ERROR_NO_DATA, EPIPE},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},   {ERROR_NOT_READY, ENODEV},
        {ERROR_OUTOFMEMORY, ENOMEM},         {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_SHARING_VIOLATION, EACCES},   {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_WRITE_PROTECT, EROFS},
    };
    DWORD error = GetLastError();
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++)
        if (known[i].error == error)
            return known[i].status;
    return EIO;
}

pt_status pt_widen(const char *text, pt_wide *wide) {
    return MultiByteToWideChar(CP_UTF8, 0, text, -1, wide->text, PT_PATH_SIZE) ? PT_OK
                                                                               : ENAMETOOLONG;
}

pt_status pt_narrow(const WCHAR *wide, char *text, size_t size) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) ? PT_OK
                                                                                  : ENAMETOOLONG;
}

/* The absolute path, with backslashes only, goes at `full`. */
static pt_status resolve(const char *path, WCHAR *full, DWORD size) {
    pt_wide given;
    PT_CHECK(pt_widen(path, &given));
    DWORD length = GetFullPathNameW(given.text, size, full, NULL);
    return length >= size ? ENAMETOOLONG : pt_status_unless(length);
}

static bool starts_with(const WCHAR *text, const char *start) {
    while (*start && *text == (WCHAR)*start)
        text++, start++;
    return !*start;
}

pt_status pt_widen_path(const char *path, pt_wide *wide) {
    enum { ROOM = sizeof "\\\\?\\UNC" };
    WCHAR *full = wide->text + ROOM;
    PT_CHECK(resolve(path, full, PT_PATH_SIZE - ROOM));
    const char *prefix = "\\\\?\\";
    if (starts_with(full, "\\\\?\\") || starts_with(full, "\\\\.\\")) {
        prefix = "";
    } else if (starts_with(full, "\\\\")) {
        prefix = "\\\\?\\UNC";
        full++;
    }
    WCHAR *next = wide->text;
    while (*prefix)
        *next++ = (WCHAR)*prefix++;
    while ((*next++ = *full++)) {
    }
    return PT_OK;
}

/* `\name` and `C:name` depend on a current drive or folder, and NUL and CON lie in no folder. */
bool pt_os_anchor_path(char path[PT_PATH_SIZE]) {
    bool has_drive = path[0] && path[1] == ':';
    bool has_root = pt_os_is_separator(path[has_drive ? 2 : 0]);
    if (has_root && (has_drive || pt_os_is_separator(path[1])))
        return true;
    pt_wide full;
    char text[PT_PATH_SIZE];
    if (resolve(path, full.text, PT_PATH_SIZE) || pt_narrow(full.text, text, sizeof text))
        return has_drive || has_root;
    if (!has_drive && !has_root && !starts_with(full.text, "\\\\.\\"))
        return false;
    memcpy(path, text, strlen(text) + 1);
    return true;
}

pt_status pt_os_current_folder(char *path, size_t size) {
    pt_wide folder;
    DWORD length = GetCurrentDirectoryW(PT_PATH_SIZE, folder.text);
    PT_CHECK(length >= PT_PATH_SIZE ? ENAMETOOLONG : pt_status_unless(length));
    return pt_narrow(folder.text, path, size);
}

const char *pt_os_temporary_folder(void) {
    static char path[PT_PATH_SIZE];
    pt_wide folder;
    DWORD length = GetTempPathW(PT_PATH_SIZE, folder.text);
    if (!length || length >= PT_PATH_SIZE)
        return NULL;
    folder.text[length - 1] = 0; /* it ends with a backslash */
    return pt_narrow(folder.text, path, sizeof path) ? NULL : path;
}

/* All that starts with \\.\ does, except a drive. */
bool pt_names_device(const char *path) {
    pt_wide full;
    return !resolve(path, full.text, PT_PATH_SIZE) && starts_with(full.text, "\\\\.\\") &&
           full.text[4] && full.text[5] != ':';
}
