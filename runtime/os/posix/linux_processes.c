/* /proc stands in for the list of processes that bsd_processes.c reads. */
#include "os/posix/identity.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* Gives the name. The line has that in brackets, the state, five numbers, and the flags. */
static uint64_t read_process(const char *number, bool *is_live_fork) {
    enum { HAS_NOT_EXECUTED = 0x40 };
    char text[256] = "/proc/";
    memcpy(stpncpy(text + strlen(text), number, 20), "/stat", sizeof "/stat");
    pt_os_file file;
    if (pt_os_open(text, PT_OPEN_READ, &file))
        return 0;
    long length = PT_CALL(read, file, text, sizeof text - 1);
    pt_os_close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *start = strchr(text, '(');
    const char *end = strrchr(text, ')');
    if (!start || !end)
        return 0;
    const char *flags = end;
    for (unsigned spaces = 0; *flags && spaces < 7; flags++)
        spaces += *flags == ' ';
    *is_live_fork = end[2] != 'Z' && strtoul(flags, NULL, 10) & HAS_NOT_EXECUTED;
    return pt_hash_of_name(start + 1, (size_t)(end - start - 1));
}

uint64_t pt_name_of_process(uint64_t number) {
    char digits[24] = "";
    char *first = digits + sizeof digits - 1;
    for (; number; number /= 10)
        *--first = (char)('0' + number % 10);
    return read_process(first, &(bool){false});
}

bool pt_may_have_fork_named(uint64_t name) {
    pt_os_file processes;
    if (pt_os_open("/proc", PT_OPEN_READ, &processes))
        return true;
    struct dirent64 entries[4];
    bool may_have = false;
    for (long size;
         !may_have && (size = PT_CALL(getdents64, processes, entries, sizeof entries));) {
        may_have = size < 0;
        for (long at = 0; at < size && !may_have;) {
            const struct dirent64 *entry = (const struct dirent64 *)((const char *)entries + at);
            bool is_live_fork = false;
            may_have = read_process(entry->d_name, &is_live_fork) == name && is_live_fork;
            at += entry->d_reclen;
        }
    }
    pt_os_close(processes);
    return may_have;
}
