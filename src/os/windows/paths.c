#include "os/system/libc.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <wchar.h>

static int64_t nanoseconds_of(FILETIME time) {
    const uint64_t start_of_1970 = UINT64_C(116444736000000000); /* in ticks of 100 ns from 1601 */
    uint64_t ticks = (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return ticks <= start_of_1970                    ? 1
           : ticks - start_of_1970 > INT64_MAX / 100 ? INT64_MAX
                                                     : (int64_t)(ticks - start_of_1970) * 100;
}

/* Of reparse points, only links and junctions lead elsewhere. Files in the cloud are others. */
static pt_node_kind kind_of(DWORD attributes, DWORD tag) {
    return attributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(tag)
               ? PT_NODE_LINK
           : attributes & FILE_ATTRIBUTE_DIRECTORY ? PT_NODE_FOLDER
                                                   : PT_NODE_FILE;
}

bool pt_fstat(int descriptor, pt_file_status *status) {
    *status = (pt_file_status){0};
    HANDLE file = pt_handle_of(descriptor);
    if (GetFileType(file) != FILE_TYPE_DISK) {
        status->modified = status->changed = 1;
        return true;
    }
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_ATTRIBUTE_TAG_INFO reparse = {0};
    if (!pt_win32_check(GetFileInformationByHandle(file, &facts)))
        return false;
    if (facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        GetFileInformationByHandleEx(file, FileAttributeTagInfo, &reparse, sizeof reparse);
    *status = (pt_file_status){.kind = kind_of(facts.dwFileAttributes, reparse.ReparseTag),
                               .size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                               .device = facts.dwVolumeSerialNumber,
                               .inode = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                               .modified = nanoseconds_of(facts.ftLastWriteTime),
                               .changed = nanoseconds_of(facts.ftLastWriteTime)};
    return true;
}

/* Opens a file or a folder only to ask about it. */
static int open_node(const char *path, DWORD flags) {
    return pt_win32_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                         FILE_FLAG_BACKUP_SEMANTICS | flags);
}

static bool find_status(const char *path, DWORD flags, pt_file_status *status) {
    *status = (pt_file_status){0};
    int node = open_node(path, flags);
    bool is_known = node >= 0 && pt_fstat(node, status);
    pt_close_descriptor(&node);
    return is_known;
}

bool pt_stat(const char *path, pt_file_status *status) { return find_status(path, 0, status); }

bool pt_lstat(const char *path, pt_file_status *status) {
    return find_status(path, FILE_FLAG_OPEN_REPARSE_POINT, status);
}

bool pt_exists(const char *path) {
    int node = open_node(path, 0);
    pt_close_descriptor(&node);
    return node >= 0;
}

bool pt_may_write(const char *path) {
    int node = pt_win32_open(path, FILE_WRITE_DATA, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    pt_close_descriptor(&node);
    return node >= 0;
}

bool pt_may_run(const char *path) {
    static const char *const suffixes[] = {".exe", ".com", ".bat", ".cmd"};
    const char *suffix = strrchr(path, '.');
    pt_wide_path wide;
    /* The aliases that the Store puts on PATH cannot be opened, but have attributes. */
    for (size_t i = 0; suffix && i < ARRAYSIZE(suffixes); i++)
        if (pt_strcasecmp(suffix, suffixes[i]) == 0)
            return pt_widen_path(path, &wide) &&
                   !(GetFileAttributesW(wide.text) & FILE_ATTRIBUTE_DIRECTORY);
    return false;
}

bool pt_unlink(const char *path) {
    pt_wide_path wide;
    if (!pt_widen_path(path, &wide))
        return false;
    if (pt_win32_check(DeleteFileW(wide.text)))
        return true;
    pt_file_status status; /* a link to a folder counts as a folder */
    return errno == EACCES && pt_lstat(path, &status) && status.kind == PT_NODE_LINK &&
           pt_rmdir(path);
}

bool pt_mkdir(const char *path, unsigned permissions) {
    (void)permissions; /* each user has a folder of their own for temporary files */
    pt_wide_path wide;
    return pt_widen_path(path, &wide) && pt_win32_check(CreateDirectoryW(wide.text, NULL));
}

bool pt_rmdir(const char *path) {
    pt_wide_path wide;
    return pt_widen_path(path, &wide) && pt_win32_check(RemoveDirectoryW(wide.text));
}

bool pt_link(const char *existing, const char *path) {
    pt_wide_path from, to;
    return pt_widen_path(existing, &from) && pt_widen_path(path, &to) &&
           pt_win32_check(CreateHardLinkW(to.text, from.text, NULL));
}

/* It would need an administrator or Developer Mode. */
bool pt_symlink(const char *target, const char *path) {
    (void)target;
    (void)path;
    errno = EPERM;
    return false;
}

/* Gives the end of a chain of links, if that exists. */
char *pt_readlink(const char *path) {
    pt_file_status status;
    if (pt_lstat(path, &status) && status.kind == PT_NODE_LINK)
        return pt_realpath(path);
    errno = EINVAL;
    return NULL;
}

char *pt_realpath(const char *path) {
    int node = open_node(path, 0);
    if (node < 0)
        return NULL;
    pt_wide_path real;
    DWORD size = GetFinalPathNameByHandleW(pt_handle_of(node), real.text, PT_PATH_LIMIT, 0);
    pt_close(node);
    /* Some drivers, such as those of RAM disks, cannot tell. */
    if ((!size || size >= PT_PATH_LIMIT) && !pt_widen_path(path, &real))
        return NULL;
    size_t end = wcslen(real.text);
    if (end > 2 && real.text[end - 1] == L'\\' && real.text[end - 2] != L':')
        real.text[end - 1] = L'\0';
    return pt_narrow_path(real.text);
}

char *pt_current_folder(void) {
    pt_wide_path wide;
    return pt_widen_path(".", &wide) ? pt_narrow_path(wide.text) : NULL;
}

bool pt_list_folder(const char *path, pt_entry_visitor *visit, void *context) {
    char text[PT_PATH_LIMIT];
    size_t size = pt_strnlen(path, sizeof text - sizeof "/*");
    memcpy(pt_mempcpy(text, path, size), "/*", sizeof "/*");
    pt_wide_path pattern;
    if (!pt_widen_path(size ? text : "", &pattern))
        return false;
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileExW(pattern.text, FindExInfoBasic, &entry, FindExSearchNameMatch,
                                     NULL, FIND_FIRST_EX_LARGE_FETCH);
    if (search == INVALID_HANDLE_VALUE) /* an empty drive lacks even "." */
        return pt_win32_check(GetLastError() == ERROR_FILE_NOT_FOUND) && pt_exists(path);
    bool goes_on = true;
    do {
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, text, sizeof text, NULL, NULL);
        if (strcmp(text, ".") != 0 && strcmp(text, "..") != 0)
            goes_on = visit(context, text, kind_of(entry.dwFileAttributes, entry.dwReserved0));
    } while (goes_on && FindNextFileW(search, &entry));
    bool is_whole = pt_win32_check(!goes_on || GetLastError() == ERROR_NO_MORE_FILES);
    FindClose(search);
    return is_whole;
}
