#include "core/hash.h"
#include "os/unix/calls.h"

#include <elf.h>
#include <string.h>
#include <sys/prctl.h>

/* Reads the start of a file in /proc as text. */
static bool read_text(const char *path, char *text, size_t size) {
    pt_os_file file;
    if (pt_os_open(path, PT_OPEN_READ, &file))
        return false;
    long length = PT_CALL(read, file, text, size - 1);
    pt_os_close(file);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

/* Linux 6.11 can say it without /proc, whose entries for a new process are slow to make. */
static uint64_t ask_for_namespace(void) {
    enum { PIDFD_OPEN = 434, GET_PID_NAMESPACE = 0xff05 };
    /* A filter could punish so new a call. valgrind, which reports no such features, would
     * complain. */
    if (!pt_auxiliary_value(AT_HWCAP2) || PT_CALL(prctl, PR_GET_SECCOMP) != 0)
        return 0;
    long process = pt_system_call(PIDFD_OPEN, PT_CALL(getpid), 0, 0, 0, 0, 0);
    if (process < 0)
        return 0;
    long namespace = PT_CALL(ioctl, process, GET_PID_NAMESPACE, 0);
    pt_file_info info = {0};
    if (namespace >= 0) {
        pt_os_describe_file((pt_os_file)namespace, &info);
        pt_os_close((pt_os_file)namespace);
    }
    pt_os_close((pt_os_file)process);
    return info.id.inode;
}

uint64_t pt_os_boot_number(void) {
    char boot[40];
    return read_text("/proc/sys/kernel/random/boot_id", boot, sizeof boot)
               ? pt_hash_bytes(0, boot, strlen(boot))
               : 0;
}

/*
 * A namespace's number can be given to a new one. But by then all its processes have ended, so the
 * worst that follows is that an ended process is thought to run.
 */
static uint64_t find_scope(void) {
    uint64_t boot = pt_os_boot_number();
    pt_file_info info = {.id.inode = ask_for_namespace()};
    if (!boot || (!info.id.inode && pt_os_describe_path("/proc/self/ns/pid", &info)))
        return 0;
    return pt_hash_word(boot, info.id.inode);
}

static uint64_t layout_of(uintptr_t random_bytes) { return pt_hash_word(1, random_bytes) >> 32; }

void pt_os_identify_process(pt_process_id *id) {
    /* The bytes also seed the stack protector, so only a part of their hash goes into a file. */
    const void *random = (const void *)pt_auxiliary_value(AT_RANDOM);
    *id = (pt_process_id){find_scope(), pt_os_process_number(), layout_of((uintptr_t)random),
                          random ? pt_hash_bytes(0, random, 16) >> 16 : 0};
}

void pt_os_identify_child(pt_process_id *id_of_parent) {
    /* A child in a new pid namespace cannot see its parent, and is its first process or joins it.
     */
    if ((uint64_t)PT_CALL(getppid) != id_of_parent->number || id_of_parent->number == 1)
        id_of_parent->scope = find_scope();
    id_of_parent->number = pt_os_process_number();
}

uint64_t pt_start_time_in(const char *stat_path) {
    enum { FIELDS_AFTER_NAME = 20 };
    char text[512];
    if (!read_text(stat_path, text, sizeof text))
        return 0;
    const char *at = text + strlen(text);
    while (at > text && *at != ')')
        at--;
    for (unsigned spaces = 0; *at && spaces < FIELDS_AFTER_NAME; at++)
        spaces += *at == ' ';
    return pt_leading_number(at);
}

uint64_t pt_os_start_time(void) { return pt_start_time_in("/proc/self/stat"); }

bool pt_os_has_moved_on(const pt_process_id *other) {
    char path[40] = "/proc/";
    size_t size = strlen(path);
    for (uint64_t rest = other->number; rest; rest /= 10)
        size++;
    memcpy(path + size, "/auxv", sizeof "/auxv");
    for (uint64_t rest = other->number; rest; rest /= 10)
        path[--size] = (char)('0' + rest % 10);
    pt_os_file file;
    pt_status status = pt_os_open(path, PT_OPEN_READ, &file);
    if (status)
        return status == ESRCH;
    uintptr_t pairs[256 / sizeof(uintptr_t)][2] = {{0}}; /* enough for one of 64 bits */
    long length = PT_CALL(read, file, pairs, sizeof pairs);
    pt_os_close(file);
    for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; i++)
        if (pairs[i][0] == AT_RANDOM)
            return layout_of(pairs[i][1]) != other->layout;
    return length == 0;
}

pt_process_fate pt_os_fate_of(const pt_process_id *other, const pt_process_id *self) {
    return pt_fate_of_number(other, self);
}

bool pt_os_is_privileged(void) { return pt_auxiliary_value(AT_SECURE) != 0; }
