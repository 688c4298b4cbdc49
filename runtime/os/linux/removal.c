/* Tells that a file has been removed, for a process that can no longer look its name up. */
#include "os/unix/calls.h"

#include <fcntl.h>
#include <string.h>

/* The host may have closed the descriptor, and opened something else with its number. */
static bool describe_held(const pt_held_file *held, struct stat *status) {
    return held->id.inode && PT_CALL(newfstatat, held->file, "", status, AT_EMPTY_PATH) == 0 &&
           pt_is_same_file((pt_file_id){status->st_dev, status->st_ino}, held->id);
}

void pt_os_let_go(pt_held_file *held) {
    if (describe_held(held, &(struct stat){0}) && PT_CALL(fcntl, held->file, F_GETFL) & O_PATH)
        pt_os_close(held->file);
    *held = (pt_held_file){0};
}

void pt_os_hold(pt_held_file *held, const char *path, pt_file_id id) {
    enum { OUT_OF_THE_WAY = 200 }; /* the host's next descriptors keep their numbers */
    long opened = PT_CALL(openat, AT_FDCWD, path, O_PATH | O_CLOEXEC);
    if (opened < 0)
        return;
    if (describe_held(&(pt_held_file){(pt_os_file)opened, id}, &(struct stat){0})) {
        pt_os_let_go(held);
        long file = -1;
        for (long lowest = OUT_OF_THE_WAY; file < 0 && lowest > 10; lowest /= 2) /* past a limit */
            file = PT_CALL(fcntl, opened, F_DUPFD_CLOEXEC, lowest);
        if (file >= 0)
            *held = (pt_held_file){(pt_os_file)file, id};
    }
    pt_os_close((pt_os_file)opened);
}

bool pt_os_held_file_is_removed(const pt_held_file *held) {
    struct stat status = {0};
    return describe_held(held, &status) && !status.st_nlink;
}

static char *put_hexadecimal(char *at, uintptr_t number) {
    for (int shift = (63 - __builtin_clzll(number)) / 4 * 4; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[number >> shift & 15];
    return at;
}

/* /proc has a link for each mapping, which is named by its bounds. */
bool pt_os_mapped_file_is_removed(pt_range mapping) {
    static const char suffix[] = " (deleted)";
    PT_LARGE static char target[PT_PATH_SIZE + sizeof suffix]; /* the lock guards it */
    char link[64] = "/proc/self/map_files/";
    char *end = put_hexadecimal(link + strlen(link), (uintptr_t)mapping.begin);
    *end++ = '-';
    put_hexadecimal(end, (uintptr_t)mapping.begin + pt_whole_pages(mapping.size));
    return !pt_os_read_link(link, target, sizeof target) && strlen(target) > strlen(suffix) &&
           strcmp(target + strlen(target) - strlen(suffix), suffix) == 0;
}
