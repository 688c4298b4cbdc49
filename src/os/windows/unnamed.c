/* A file that is marked for deletion keeps its name until it is closed, and can be unmarked. */
#include "os/windows/win32.h"

static bool mark_for_deletion(int descriptor, bool is_marked) {
    FILE_DISPOSITION_INFO mark = {is_marked};
    return pt_win32_check(SetFileInformationByHandle(pt_handle_of(descriptor), FileDispositionInfo,
                                                     &mark, sizeof mark));
}

static bool is_on_local_drive(const char *path) {
    pt_wide_path wide;
    return pt_widen_path(path, &wide) && wide.text[1] == L':' &&
           GetDriveTypeW((wchar_t[]){wide.text[0], L':', L'\\', 0}) != DRIVE_REMOTE;
}

/* Some servers refuse to write to a marked file. */
int pt_open_unnamed(const char *path) {
    int file =
        is_on_local_drive(path) ? pt_win32_open(path, GENERIC_WRITE | DELETE, CREATE_NEW, 0) : -1;
    if (file < 0 || mark_for_deletion(file, true))
        return file;
    pt_close(file);
    pt_unlink(path);
    return -1;
}

bool pt_name_unnamed(int descriptor, const char *path) {
    (void)path;
    return mark_for_deletion(descriptor, false);
}
