/* What only Linux can tell. Each answer is the one that keeps every count. */
#include "os/os.h"

void pt_os_will_write(pt_range pages) { (void)pages; }

pt_range pt_os_changed_part(pt_range data) { return data; }

#ifndef PT_PLAIN_POSIX
bool pt_os_has_moved_on(const pt_process_id *other) {
    (void)other;
    return false;
}

bool pt_os_may_be_mapped(const pt_process_id *holder, const char *name, uint64_t since) {
    (void)holder, (void)name, (void)since;
    return true;
}
#endif

bool pt_os_is_remote(const char *folder) {
    (void)folder;
    return false;
}

uint64_t pt_os_boot_number(void) { return 0; }

void pt_os_hold(pt_held_file *held, const char *path, pt_file_id id) {
    (void)held, (void)path, (void)id;
}

void pt_os_let_go(pt_held_file *held) { (void)held; }

bool pt_os_held_file_is_removed(const pt_held_file *held) {
    (void)held;
    return false;
}

bool pt_os_mapped_file_is_removed(pt_range mapping) {
    (void)mapping;
    return false;
}

/* No lock outlasts its descriptor or handle, so there are no marks. */
bool pt_os_set_mark(pt_os_file file, size_t offset) {
    (void)file, (void)offset;
    return false;
}

bool pt_os_has_mark(pt_os_file file, size_t offset, size_t size) {
    (void)file, (void)offset, (void)size;
    return false;
}

bool pt_os_marks_last(pt_os_file file) {
    (void)file;
    return false;
}
