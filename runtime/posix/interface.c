/* The calls in proftally/runtime.h that are about files and buffers. */
#include "proftally/runtime.h"

#include "core/write.h"
#include "posix/file.h"
#include "posix/lifetime.h"
#include "posix/self.h"
#include "posix/session.h"
#include "posix/stream.h"
#include "posix/system.h"
#include "posix/values.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Enters the runtime until the end of the scope. */
#define VISIT                                                                                      \
    __attribute__((cleanup(pt_leave))) pt_visit visit;                                             \
    pt_enter(&visit)

/* The same, for calls after which a child's counts could reach a file twice. */
#define VISIT_FOR_FILE                                                                             \
    watch_forks_if_counting();                                                                     \
    VISIT

static void watch_forks_if_counting(void) {
    pt_visit visit;
    pt_enter(&visit);
    bool counting = pt_session_prepare();
    pt_leave(&visit);
    if (counting)
        pt_watch_forks();
}

void __llvm_profile_set_filename(const char *pattern) {
    VISIT_FOR_FILE;
    pt_session_set_pattern(pattern);
}

static const char *file_name(void) {
    pt_session_prepare();
    const pt_destination *destination = pt_session_destination();
    return destination->path + destination->name_at;
}

const char *__llvm_profile_get_filename(void) {
    char name[PATH_MAX];
    pt_visit visit;
    pt_enter(&visit);
    memcpy(name, file_name(), strlen(file_name()) + 1);
    pt_leave(&visit); /* before the allocator, whose lock a forking thread may hold */
    const char *copy = strdup(name);
    errno = visit.error_number;
    return copy ? copy : "";
}

const char *__llvm_profile_get_path_prefix(void) {
    static char prefix[PATH_MAX];
    VISIT;
    const char *name = file_name();
    size_t size = pt_file_name_at(name);
    memcpy(prefix, name, size);
    prefix[size] = '\0';
    return prefix;
}

int __llvm_profile_set_file_object(FILE *file, int merge) {
    VISIT_FOR_FILE;
    if (pt_session_prepare())
        pt_session_set_file_object(file, merge != 0);
    return 0;
}

int __llvm_profile_write_file(void) {
    VISIT_FOR_FILE;
    return pt_session_prepare() && pt_session_write() != 0 ? -1 : 0;
}

int __llvm_profile_dump(void) {
    VISIT_FOR_FILE;
    if (!pt_session_prepare())
        return 0;
    int error = pt_session_write();
    if (!pt_session_destination()->continuous)
        pt_session_pause();
    return error ? -1 : 0;
}

void __llvm_profile_set_dumped(void) {
    VISIT;
    if (pt_session_prepare())
        pt_session_pause();
}

void __llvm_profile_reset_counters(void) {
    VISIT;
    if (pt_session_prepare())
        pt_session_reset();
}

void __llvm_profile_initialize_file(void) { __llvm_profile_set_filename(NULL); }

int __llvm_profile_register_write_file_atexit(void) {
    VISIT_FOR_FILE;
    if (pt_session_prepare())
        pt_session_start();
    return 0;
}

void __llvm_profile_initialize(void) {
    __llvm_profile_initialize_file();
    __llvm_profile_register_write_file_atexit();
}

static pt_destination *destination(void) {
    pt_session_prepare();
    return pt_session_destination();
}

int __llvm_profile_is_continuous_mode_enabled(void) {
    VISIT;
    return destination()->continuous;
}

void __llvm_profile_enable_continuous_mode(void) {
    VISIT;
    destination()->continuous = true;
}

void __llvm_profile_disable_continuous_mode(void) {
    VISIT;
    destination()->continuous = false;
}

/* Weak, as LLVM's gcov runtime brings its own of these three. */
__attribute__((weak)) void __llvm_profile_set_dir_mode(unsigned mode) { pt_folder_mode = mode; }
__attribute__((weak)) unsigned __llvm_profile_get_dir_mode(void) { return pt_folder_mode; }

__attribute__((weak)) void __llvm_profile_recursive_mkdir(char *path) {
    VISIT;
    pt_make_parent_folders(path);
}

/* Enough for full sites, since values may appear between asking for the size and writing. */
static size_t buffer_size(void) {
    pt_counts fullest = pt_self.sections;
    fullest.module.write_records = NULL;
    pt_sink measure = {0};
    pt_write_counts(&fullest, &measure);
    return measure.size;
}

uint64_t __llvm_profile_get_size_for_buffer(void) {
    VISIT;
    return pt_session_prepare() ? buffer_size() : 0;
}

int __llvm_profile_write_buffer(char *buffer) {
    VISIT;
    if (!pt_session_prepare())
        return 0;
    pt_counts own;
    pt_range limited = {0};
    pt_range room = {(uint8_t *)buffer, buffer_size()};
    int status = -1;
    if (pt_session_own_counts(&own) &&
        pt_pack_values(&limited, own.values, PT_ADD, (pt_range){0}, pt_self.slot_count)) {
        pt_counts fitting = {.module = own.module, .values = limited};
        status = pt_write_counts(&fitting, &(pt_sink){.put = pt_put_in_range, .context = &room});
        memset(room.begin, 0, room.size); /* readers skip zeros */
    }
    pt_release(&limited);
    pt_counts_free(&own);
    return status;
}

static int read_buffer(const char *profile, uint64_t size, bool merge) {
    VISIT;
    pt_range rest = {(uint8_t *)profile, (size_t)size};
    pt_counts found;
    int status = 1;
    while (profile && pt_session_prepare() &&
           pt_next_matching_profile(&rest, &pt_self.sections.module, &found)) {
        status = 0;
        if (merge)
            pt_session_add(&found);
    }
    return status;
}

int __llvm_profile_check_compatibility(const char *profile, uint64_t size) {
    return read_buffer(profile, size, false);
}

int __llvm_profile_merge_from_buffer(const char *profile, uint64_t size) {
    return read_buffer(profile, size, true);
}
