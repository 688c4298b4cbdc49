/* The calls in proftally/runtime.h that are about files and buffers. */
#include "proftally/runtime.h"

#include "core/write.h"
#include "hosted/api/own.h"
#include "hosted/session/session.h"
#include "hosted/support/text.h"

#include <string.h>

static pt_session *const this_session = &pt_own_session;

void __llvm_profile_set_filename(const char *pattern) {
    PT_VISIT;
    pt_session_set_pattern(this_session, pattern);
}

static const char *file_name(void) {
    const pt_destination *destination = pt_session_destination(this_session);
    return destination->path + destination->name_at;
}

static void copy_file_name(char name[PT_PATH_SIZE]) {
    PT_VISIT;
    memcpy(name, file_name(), strlen(file_name()) + 1);
}

const char *__llvm_profile_get_filename(void) {
    char name[PT_PATH_SIZE];
    copy_file_name(name); /* the allocator may wait for a thread that wants the lock */
    pt_os_note_written(name, strlen(name) + 1);
    int error_number = errno;
    const char *copy = strdup(name);
    errno = error_number;
    return copy ? copy : "";
}

const char *__llvm_profile_get_path_prefix(void) {
    PT_LARGE static char prefix[PT_PATH_SIZE];
    PT_VISIT;
    size_t size = pt_file_name_at(file_name());
    memcpy(prefix, file_name(), size);
    prefix[size] = '\0';
    return prefix;
}

int __llvm_profile_set_file_object(FILE *file, int merge) {
    PT_VISIT;
    if (pt_session_counts(this_session))
        pt_session_set_file_object(this_session, file, merge != 0);
    return 0;
}

static int write_profile(bool then_pause) {
    pt_parcel parcel;
    pt_visit visit = pt_enter();
    pt_status status = pt_session_write(this_session, &parcel);
    if (then_pause && pt_session_counts(this_session) &&
        !pt_session_destination(this_session)->is_continuous)
        pt_session_pause(this_session);
    pt_leave(&visit);
    return pt_deliver(&parcel) || status ? -1 : 0;
}

int __llvm_profile_write_file(void) { return write_profile(false); }
int __llvm_profile_dump(void) { return write_profile(true); }

void __llvm_profile_set_dumped(void) {
    PT_VISIT;
    if (pt_session_counts(this_session))
        pt_session_pause(this_session);
}

void __llvm_profile_reset_counters(void) {
    PT_VISIT;
    if (pt_session_counts(this_session))
        pt_session_reset(this_session);
}

void __llvm_profile_initialize_file(void) {
    PT_VISIT;
    if (!this_session->output.is_chosen)
        pt_session_set_pattern(this_session, NULL);
}

int __llvm_profile_register_write_file_atexit(void) {
    PT_VISIT;
    pt_session_start(this_session);
    return 0;
}

void __llvm_profile_initialize(void) {
    __llvm_profile_initialize_file();
    __llvm_profile_register_write_file_atexit();
}

int __llvm_profile_is_continuous_mode_enabled(void) {
    PT_VISIT;
    return pt_session_destination(this_session)->is_continuous;
}

void __llvm_profile_enable_continuous_mode(void) {
    PT_VISIT;
    pt_session_destination(this_session)->is_continuous = true;
}

void __llvm_profile_disable_continuous_mode(void) {
    PT_VISIT;
    pt_session_destination(this_session)->is_continuous = false;
}

/* Weak, as LLVM's gcov runtime brings its own of these three. */
__attribute__((weak)) void __llvm_profile_set_dir_mode(unsigned mode) {
    pt_folder_permissions = mode;
}
__attribute__((weak)) unsigned __llvm_profile_get_dir_mode(void) { return pt_folder_permissions; }
__attribute__((weak)) void __llvm_profile_recursive_mkdir(const char *path) {
    PT_VISIT;
    pt_make_parent_folders(path);
}

/* Enough for full sites, since values may appear between asking for the size and writing. */
static size_t buffer_size(void) {
    pt_counts fullest = this_session->module.blank;
    fullest.values = this_session->module.live.of[PT_VALUES];
    pt_sink measure = {0};
    pt_put_profile(&fullest, &measure);
    return measure.size;
}

uint64_t __llvm_profile_get_size_for_buffer(void) {
    PT_VISIT;
    return pt_session_counts(this_session) ? buffer_size() : 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the sink writes there
int __llvm_profile_write_buffer(char *buffer) {
    PT_VISIT;
    if (!pt_session_counts(this_session))
        return 0;
    pt_counts own = {0};
    pt_range limited = {0};
    pt_range room = {(uint8_t *)buffer, buffer_size()};
    int status = -1;
    if (!pt_session_own_counts(this_session, &own) &&
        !pt_pack_values(&limited, own.values, PT_ADD, (pt_range){0},
                        this_session->module.slots.slot_count)) {
        pt_counts fitting = own;
        fitting.values = limited;
        status = pt_put_profile(&fitting, &(pt_sink){.put = pt_put_in_range, .context = &room});
        memset(room.begin, 0, room.size); /* readers skip zeros */
        pt_os_note_written(buffer, buffer_size());
    }
    pt_os_release(&limited);
    pt_counts_free(&own);
    return status;
}

static int read_buffer(const char *profile, uint64_t size, bool merge) {
    PT_VISIT;
    pt_range rest = {(uint8_t *)profile, (size_t)size};
    pt_counts found;
    int status = 1;
    while (profile && pt_session_counts(this_session) &&
           pt_next_matching_profile(&rest, &this_session->module.blank.module, &found))
        if ((status =
                 merge && pt_add_to_live(&this_session->module, &this_session->own.view, &found)))
            break;
    return status;
}

int __llvm_profile_check_compatibility(const char *profile, uint64_t size) {
    return read_buffer(profile, size, false);
}

int __llvm_profile_merge_from_buffer(const char *profile, uint64_t size) {
    return read_buffer(profile, size, true);
}
