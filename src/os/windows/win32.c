#include "os/windows/win32.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

static int error_number_of(DWORD error) {
    enum { ELEVATION_REQUIRED = 740 }; /* older headers lack it */
    static const struct {
        int number;
        DWORD errors[7];
    } known[] = {
        {ENOENT,
         {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_DRIVE, ERROR_INVALID_NAME,
          ERROR_BAD_NETPATH, ERROR_BAD_NET_NAME, ERROR_BAD_PATHNAME}},
        {EACCES, {ERROR_ACCESS_DENIED, ERROR_SHARING_VIOLATION, ERROR_USER_MAPPED_FILE}},
        {EPERM, {ERROR_PRIVILEGE_NOT_HELD, ELEVATION_REQUIRED}},
        {EEXIST, {ERROR_FILE_EXISTS, ERROR_ALREADY_EXISTS}},
        {ENOMEM, {ERROR_NOT_ENOUGH_MEMORY, ERROR_OUTOFMEMORY, ERROR_COMMITMENT_LIMIT}},
        {ENOSPC, {ERROR_DISK_FULL, ERROR_HANDLE_DISK_FULL}},
        {ENOEXEC, {ERROR_BAD_EXE_FORMAT, ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_BAD_FORMAT}},
        {EPIPE, {ERROR_BROKEN_PIPE, ERROR_NO_DATA, ERROR_PIPE_NOT_CONNECTED}},
        {ENAMETOOLONG, {ERROR_FILENAME_EXCED_RANGE, ERROR_INSUFFICIENT_BUFFER}},
        {ENOSYS, {ERROR_NOT_SUPPORTED, ERROR_INVALID_FUNCTION, ERROR_CALL_NOT_IMPLEMENTED}},
        {EWOULDBLOCK, {ERROR_LOCK_VIOLATION}},
        {EILSEQ, {ERROR_NO_UNICODE_TRANSLATION}},
        {EMFILE, {ERROR_TOO_MANY_OPEN_FILES}},
        {ENOTDIR, {ERROR_DIRECTORY}},
        {ENOTEMPTY, {ERROR_DIR_NOT_EMPTY}},
        {EBADF, {ERROR_INVALID_HANDLE}},
        {EINVAL, {ERROR_INVALID_PARAMETER}},
        {EROFS, {ERROR_WRITE_PROTECT}},
        {EXDEV, {ERROR_NOT_SAME_DEVICE}},
    };
    for (size_t i = 0; error && i < ARRAYSIZE(known); i++)
        for (size_t j = 0; j < ARRAYSIZE(known[i].errors); j++)
            if (known[i].errors[j] == error)
                return known[i].number;
    return EIO;
}

bool pt_win32_check(BOOL succeeded) {
    if (!succeeded)
        errno = error_number_of(GetLastError());
    return succeeded;
}

bool pt_widen_path(const char *path, pt_wide_path *wide) {
    enum { PREFIX_ROOM = 8, LONGEST_PLAIN = MAX_PATH - 13 }; /* a folder leaves room for a name */
    pt_wide_path given;
    if (!pt_win32_check(MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given.text,
                                            PT_PATH_LIMIT) > 0))
        return false;
    DWORD size = GetFullPathNameW(given.text, PT_PATH_LIMIT - PREFIX_ROOM, wide->text, NULL);
    if (!size || size >= PT_PATH_LIMIT - PREFIX_ROOM) {
        errno = size ? ENAMETOOLONG : ENOENT;
        return false;
    }
    bool is_remote = wide->text[0] == L'\\';
    if (size <= LONGEST_PLAIN || (is_remote && wcschr(L"?.", wide->text[2])))
        return true;
    const wchar_t *prefix = is_remote ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemmove(wide->text + wcslen(prefix), wide->text + is_remote, size + 1);
    wmemcpy(wide->text, prefix, wcslen(prefix));
    return true;
}

char *pt_narrow_path(const wchar_t *wide) {
    bool is_remote = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
    wide += is_remote ? 6 : wcsncmp(wide, L"\\\\?\\", 4) == 0 ? 4 : 0;
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *path = malloc((size_t)size);
    if (!path)
        return NULL;
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, size, NULL, NULL);
    if (is_remote)
        path[0] = '/';
    else if (path[0] && path[1] == ':')
        path[0] = (char)toupper((unsigned char)path[0]);
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return path;
}

int pt_win32_open(const char *path, DWORD access, DWORD creation, DWORD flags) {
    pt_wide_path wide;
    if (!pt_widen_path(path, &wide))
        return -1;
    HANDLE file =
        CreateFileW(wide.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    creation, flags, NULL);
    if (!pt_win32_check(file != INVALID_HANDLE_VALUE) && errno == EACCES &&
        !(flags & FILE_FLAG_BACKUP_SEMANTICS)) {
        DWORD attributes = GetFileAttributesW(wide.text);
        if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
            errno = EISDIR;
    }
    return HandleToLong(file);
}
