#include "core/hash.h"
#include "os/windows/windows.h"

/* Others may read, write, rename and remove the file meanwhile. No child inherits the handle. */
static pt_status open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags,
                             pt_os_file *file) {
    pt_wide wide;
    *file = PT_NO_FILE;
    PT_CHECK(pt_widen_path(path, &wide));
    HANDLE handle =
        CreateFileW(wide.text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                    disposition, flags, NULL);
    *file = (pt_os_file)(intptr_t)handle;
    return pt_status_unless(handle != INVALID_HANDLE_VALUE);
}

/* Virus scanners and indexers keep others out of a new file for a moment. */
static bool should_try_again(unsigned *attempts) {
    enum { MOST_ATTEMPTS = 20, PAUSE = 10 };
    if (GetLastError() != ERROR_SHARING_VIOLATION || ++*attempts == MOST_ATTEMPTS)
        return false;
    Sleep(PAUSE);
    return true;
}

pt_status pt_os_open(const char *path, pt_open_mode mode, pt_os_file *file) {
    static const DWORD access[] = {[PT_OPEN_READ] = GENERIC_READ,
                                   [PT_OPEN_UPDATE] = GENERIC_READ | GENERIC_WRITE,
                                   [PT_OPEN_NEW] = GENERIC_READ | GENERIC_WRITE,
                                   [PT_OPEN_STREAM] = GENERIC_WRITE};
    pt_status status;
    unsigned attempts = 0;
    do
        status = open_handle(path, access[mode], mode == PT_OPEN_NEW ? CREATE_NEW : OPEN_EXISTING,
                             0, file);
    while (status == EACCES && should_try_again(&attempts));
    return status;
}

void pt_os_close(pt_os_file file) { CloseHandle(pt_handle_of(file)); }

pt_status pt_os_describe_file(pt_os_file file, pt_file_info *info) {
    BY_HANDLE_FILE_INFORMATION facts;
    *info = (pt_file_info){0};
    if (GetFileType(pt_handle_of(file)) != FILE_TYPE_DISK)
        return PT_OK;
    PT_CHECK(pt_status_unless(GetFileInformationByHandle(pt_handle_of(file), &facts)));
    info->id = (pt_file_id){facts.dwVolumeSerialNumber,
                            (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow};
    info->size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow;
    info->is_regular = !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    return PT_OK;
}

pt_status pt_os_describe_path(const char *path, pt_file_info *info) {
    pt_os_file file;
    *info = (pt_file_info){0};
    if (strcmp(path, "/") == 0) /* there is no one root, and a change of drive is no chroot */
        return ENOENT;
    PT_CHECK(open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, &file));
    pt_status status = pt_os_describe_file(file, info);
    pt_os_close(file);
    return status;
}

/* Opening a pipe to look at it would use up its server's connection, so the name must tell. */
bool pt_os_is_stream(const char *path) {
    pt_file_info info;
    return pt_names_device(path) || (!pt_os_describe_path(path, &info) && !info.is_regular);
}

/* A file has the rights that its folder hands down, and is never replaced by another. */
void pt_os_copy_permissions(pt_os_file file, const pt_file_info *model) { (void)file, (void)model; }

#define AT_END SIZE_MAX

static pt_status transfer(pt_os_file file, void *into, const void *from, size_t size,
                          size_t offset) {
    enum { LONGEST_STEP = 1 << 24 };
    HANDLE handle = pt_handle_of(file);
    for (size_t done = 0; done < size;) {
        OVERLAPPED at = {.Offset = offset == AT_END ? AT_END : offset + done};
        DWORD step = size - done < LONGEST_STEP ? (DWORD)(size - done) : LONGEST_STEP;
        bool seeks = offset != AT_END || GetFileType(handle) == FILE_TYPE_DISK;
        PT_CHECK(pt_status_unless(into ? ReadFile(handle, (uint8_t *)into + done, step, &step, &at)
                                       : WriteFile(handle, (const uint8_t *)from + done, step,
                                                   &step, seeks ? &at : NULL)));
        if (!step)
            return into ? ENODATA : ENOSPC;
        done += step;
    }
    return PT_OK;
}

pt_status pt_os_read(pt_os_file file, void *bytes, size_t size, size_t offset) {
    return transfer(file, bytes, NULL, size, offset);
}

pt_status pt_os_write(pt_os_file file, const void *bytes, size_t size, size_t offset) {
    return transfer(file, NULL, bytes, size, offset);
}

pt_status pt_os_append(pt_os_file stream, const void *bytes, size_t size) {
    return transfer(stream, NULL, bytes, size, AT_END);
}

/* The C library keeps that to itself. Appending gives the right sum in either case. */
bool pt_os_only_appends(pt_os_file file) {
    (void)file;
    return true;
}

void pt_os_print_error(const char *line, size_t size) {
    DWORD done;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, (DWORD)size, &done, NULL);
}

/* Backwards, so that the placeholder which hides these bytes is the last to go. */
static pt_status clear_from(pt_os_file file, size_t start, size_t end) {
    pt_range zeros;
    PT_CHECK(pt_os_allocate(&zeros, pt_os_page_size()));
    pt_status status = PT_OK;
    while (end > start && !status) {
        size_t step = (end - start - 1) % zeros.size + 1;
        end -= step;
        status = pt_os_write(file, zeros.begin, step, end);
    }
    pt_os_release(&zeros);
    return status;
}

/*
 * Only a write is sure to lengthen a file that a process has mapped, and nothing can shorten it.
 * Zeros then take the place of what was to be cut off, since readers skip those.
 */
pt_status pt_os_resize(pt_os_file file, size_t size) {
    pt_file_info info;
    PT_CHECK(pt_os_describe_file(file, &info));
    if (size >= info.size)
        return size == info.size ? PT_OK : pt_os_write(file, "", 1, size - 1);
    if (SetFileInformationByHandle(pt_handle_of(file), FileEndOfFileInfo, &size, sizeof size))
        return PT_OK;
    return size && GetLastError() == ERROR_USER_MAPPED_FILE ? clear_from(file, size, info.size)
                                                            : pt_last_status();
}

static pt_status move_file(const pt_wide *from, const pt_wide *to) {
    unsigned attempts = 0;
    while (!MoveFileExW(from->text, to->text, 0))
        if (!should_try_again(&attempts))
            return pt_last_status();
    return PT_OK;
}

pt_status pt_os_rename(const char *from, const char *to) {
    pt_file_info info;
    if (!pt_os_describe_path(to, &info))
        return ENOTSUP;
    pt_wide old_name, new_name;
    PT_CHECK(pt_widen_path(from, &old_name));
    PT_CHECK(pt_widen_path(to, &new_name));
    return move_file(&old_name, &new_name);
}

/*
 * On many file systems a deleted file keeps its name, unusable, until its last handle is closed. So
 * it first gets another, which readers of a folder pass over.
 */
pt_status pt_os_remove(const char *path) {
    static const char prefix[] = ".proftally.";
    enum { DIGITS = 16 };
    pt_file_info info;
    pt_wide name;
    PT_CHECK(pt_os_describe_path(path, &info));
    PT_CHECK(info.is_regular ? pt_widen_path(path, &name) : EISDIR);
    pt_wide hidden = name;
    size_t at = 0;
    for (size_t i = 0; name.text[i]; i++)
        at = name.text[i] == '\\' ? i + 1 : at;
    if (at + sizeof prefix + DIGITS > PT_PATH_SIZE)
        return ENAMETOOLONG;
    for (const char *letter = prefix; *letter; letter++)
        hidden.text[at++] = (WCHAR)*letter;
    uint64_t unique =
        pt_hash_word(pt_hash_word(info.id.inode, GetTickCount64()), GetCurrentThreadId());
    for (size_t i = 0; i < DIGITS; i++, unique /= 10)
        hidden.text[at++] = (WCHAR)('0' + unique % 10);
    hidden.text[at] = 0;
    PT_CHECK(move_file(&name, &hidden));
    DeleteFileW(hidden.text);
    return PT_OK;
}

pt_status pt_os_make_folder(const char *path, unsigned permissions) {
    (void)permissions;
    pt_wide wide;
    PT_CHECK(pt_widen_path(path, &wide));
    return pt_status_unless(CreateDirectoryW(wide.text, NULL));
}

/* Making a link takes a privilege here, so opening follows them and never gives ELOOP. */
// NOLINTNEXTLINE(readability-non-const-parameter): other systems write there
pt_status pt_os_read_link(const char *path, char *target, size_t size) {
    (void)path, (void)target, (void)size;
    return EINVAL;
}
