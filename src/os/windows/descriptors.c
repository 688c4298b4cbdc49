/*
 * A lock on Windows also stops others from reading the bytes that it covers. So locks go on bytes
 * far past the end of any file.
 */
#include "os/windows/win32.h"

#include <errno.h>
#include <stdio.h>

#define PROFILE_LOCK_OFFSET INT64_C(0x7fffffff00000000) /* as in our runtime */
#define OWN_LOCK_OFFSET INT64_C(0x7ffffffe00000000)

int pt_open(const char *path, pt_open_mode mode) {
    /* Locking needs GENERIC_READ or GENERIC_WRITE, and the latter would spoil appending. */
    static const struct {
        DWORD access, creation, flags;
    } ways[] = {
        [PT_OPEN_READ] = {GENERIC_READ, OPEN_EXISTING, 0},
        [PT_OPEN_PEEK] = {GENERIC_READ, OPEN_EXISTING, 0},
        [PT_OPEN_WRITE] = {GENERIC_WRITE, OPEN_EXISTING, 0},
        [PT_OPEN_NEW] = {GENERIC_WRITE, CREATE_NEW, 0},
        [PT_OPEN_APPEND] = {FILE_APPEND_DATA, OPEN_EXISTING, 0},
        [PT_OPEN_LOG] = {GENERIC_READ | FILE_APPEND_DATA, OPEN_ALWAYS, 0},
        [PT_OPEN_LOCK] = {GENERIC_READ, OPEN_ALWAYS, FILE_FLAG_OPEN_REPARSE_POINT},
    };
    if (mode == PT_OPEN_FOLDER) { /* which cannot be locked, so a file in it stands for it */
        char inside[PT_PATH_LIMIT];
        snprintf(inside, sizeof inside, "%s/.proftally.lock", path);
        return pt_open(inside, PT_OPEN_LOCK);
    }
    return pt_win32_open(path, ways[mode].access, ways[mode].creation, ways[mode].flags);
}

bool pt_close(int descriptor) { return pt_win32_check(CloseHandle(pt_handle_of(descriptor))); }

static const DWORD streams[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};

int pt_descriptor_of(pt_stream stream) { return HandleToLong(GetStdHandle(streams[stream])); }

int pt_duplicate(int descriptor) {
    HANDLE self = GetCurrentProcess(), copy = NULL;
    return pt_win32_check(DuplicateHandle(self, pt_handle_of(descriptor), self, &copy, 0, FALSE,
                                          DUPLICATE_SAME_ACCESS))
               ? HandleToLong(copy)
               : -1;
}

bool pt_redirect(pt_stream stream, int descriptor) {
    int copy = pt_duplicate(descriptor);
    return copy >= 0 && pt_win32_check(SetStdHandle(streams[stream], pt_handle_of(copy)));
}

bool pt_is_terminal(pt_stream stream) {
    HANDLE console = GetStdHandle(streams[stream]);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static OVERLAPPED at(int64_t offset) {
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static DWORD at_once(size_t size) { return size < 1 << 24 ? (DWORD)size : 1 << 24; }

int64_t pt_read_some(int descriptor, void *buffer, size_t size, int64_t offset) {
    OVERLAPPED place = at(offset);
    DWORD count = 0;
    if (ReadFile(pt_handle_of(descriptor), buffer, at_once(size), &count,
                 offset == PT_IN_TURN ? NULL : &place))
        return count;
    DWORD error = GetLastError();
    return pt_win32_check(error == ERROR_HANDLE_EOF || error == ERROR_BROKEN_PIPE) ? 0 : -1;
}

int64_t pt_write_some(int descriptor, const void *data, size_t size, int64_t offset) {
    OVERLAPPED place = at(offset);
    DWORD count = 0;
    return pt_win32_check(WriteFile(pt_handle_of(descriptor), data, at_once(size), &count,
                                    offset == PT_IN_TURN ? NULL : &place))
               ? (int64_t)count
               : -1;
}

static int64_t move(int descriptor, int64_t offset, DWORD from) {
    HANDLE file = pt_handle_of(descriptor);
    LARGE_INTEGER position;
    errno = ESPIPE;
    return GetFileType(file) == FILE_TYPE_DISK &&
                   pt_win32_check(
                       SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = offset}, &position, from))
               ? position.QuadPart
               : -1;
}

int64_t pt_tell(int descriptor) { return move(descriptor, 0, FILE_CURRENT); }

bool pt_seek(int descriptor, int64_t offset) { return move(descriptor, offset, FILE_BEGIN) >= 0; }

bool pt_sync(int descriptor) { return pt_win32_check(FlushFileBuffers(pt_handle_of(descriptor))); }

bool pt_lock_descriptor(int descriptor, pt_lock_mode mode) {
    static const DWORD flags[] = {0, LOCKFILE_EXCLUSIVE_LOCK,
                                  LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY};
    OVERLAPPED place = at(OWN_LOCK_OFFSET);
    UnlockFileEx(pt_handle_of(descriptor), 0, 1, 0, &place);
    place = at(OWN_LOCK_OFFSET);
    return pt_win32_check(LockFileEx(pt_handle_of(descriptor), flags[mode], 0, 1, 0, &place));
}

bool pt_try_profile_lock(int descriptor) {
    OVERLAPPED place = at(PROFILE_LOCK_OFFSET);
    return pt_win32_check(
        LockFileEx(pt_handle_of(descriptor), LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place));
}

/* A new file takes its rights from its folder. */
void pt_set_permissions(int descriptor, unsigned permissions) {
    (void)descriptor;
    (void)permissions;
}
