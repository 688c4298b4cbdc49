/* Symbolic links need an administrator or Developer Mode. Junctions and hard links do not. */
#include "os/windows/win32.h"

#include <errno.h>
#include <wchar.h>
#include <winioctl.h>

bool pt_link(const char *existing, const char *path) {
    pt_wide_path from, to;
    return pt_widen_path(existing, &from) && pt_widen_path(path, &to) &&
           pt_win32_check(CreateHardLinkW(to.text, from.text, NULL));
}

/* The layout is that of REPARSE_DATA_BUFFER, which only the driver kit declares. */
static bool make_junction(const wchar_t *target, const char *path) {
    struct {
        DWORD tag;
        WORD size, reserved;
        WORD name_offset, name_size, label_offset, label_size;
        wchar_t names[PT_PATH_LIMIT + 8];
    } point = {.tag = IO_REPARSE_TAG_MOUNT_POINT, .names = L"\\??\\"};
    wcscat(point.names, wcsncmp(target, L"\\\\?\\", 4) == 0 ? target + 4 : target);
    point.name_size = (WORD)(wcslen(point.names) * sizeof(wchar_t));
    point.label_offset = (WORD)(point.name_size + sizeof(wchar_t)); /* the label is empty */
    point.size = (WORD)(4 * sizeof(WORD) + point.label_offset + sizeof(wchar_t));
    if (!pt_mkdir(path, 0))
        return false;
    int folder = pt_win32_open(path, GENERIC_WRITE, OPEN_EXISTING,
                               FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    bool is_made =
        folder >= 0 && DeviceIoControl(pt_handle_of(folder), FSCTL_SET_REPARSE_POINT, &point,
                                       point.size + 8U, NULL, 0, &(DWORD){0}, NULL);
    pt_close_descriptor(&folder);
    if (!is_made)
        pt_rmdir(path);
    return is_made;
}

bool pt_symlink(const char *target, const char *path) {
    pt_wide_path from, to;
    pt_file_status status;
    if (!pt_widen_path(target, &from) || !pt_widen_path(path, &to) || !pt_stat(target, &status))
        return false;
    bool is_folder = status.kind == PT_NODE_FOLDER;
    if (is_folder ? make_junction(from.text, path) : pt_link(target, path))
        return true;
    if (!pt_win32_check(CreateSymbolicLinkW(to.text, from.text,
                                            SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE |
                                                (is_folder ? SYMBOLIC_LINK_FLAG_DIRECTORY : 0))))
        return false;
    bool exists = pt_exists(path); /* wine claims to succeed, and does nothing */
    errno = ENOSYS;
    return exists;
}
