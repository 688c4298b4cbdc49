/* Between our terms and those of Windows: errors, UTF-16 and handles. */
#ifndef PT_OS_WINDOWS_WIN32_H
#define PT_OS_WINDOWS_WIN32_H

#include "os/system/files.h"

#include <windows.h>

/* Sets errno from the thread's last error unless `succeeded`, which it returns. */
bool pt_win32_check(BOOL succeeded);

typedef struct {
    wchar_t text[PT_PATH_LIMIT];
} pt_wide_path;

/* The absolute path, in the form that lifts the limit of 260 characters if it needs that. */
bool pt_widen_path(const char *path, pt_wide_path *wide);

/* The reverse, with forward slashes; release it with free. */
char *pt_narrow_path(const wchar_t *wide);

/* Opens with every kind of sharing, as POSIX does, so that we never make another process fail. */
int pt_win32_open(const char *path, DWORD access, DWORD creation, DWORD flags);

/* Windows promises that a handle fits in 32 bits, and the invalid one is -1. */
static inline HANDLE pt_handle_of(int descriptor) { return LongToHandle(descriptor); }

#endif
