#include "hosted/api/device_api.h"

#include "core/merge.h"
#include "core/write.h"
#include "hosted/api/own.h"
#include "hosted/file/fold.h"
#include "hosted/session/session.h"
#include "hosted/support/text.h"

/* The modules may write their own records and values, so they go through a profile in memory. */
static pt_status read_back(const pt_module *modules, size_t count, pt_range *bytes,
                           pt_counts *sets) {
    pt_sink sink = {0};
    for (size_t i = 0; i < count; i++)
        pt_write_profile(&modules[i], &sink);
    PT_CHECK(pt_os_allocate(bytes, sink.size));
    pt_range room = *bytes;
    sink = (pt_sink){.put = pt_put_in_range, .context = &room};
    for (size_t i = 0; i < count; i++) {
        pt_range profile = room;
        if (pt_write_profile(&modules[i], &sink) != 0 ||
            !pt_read_profile(profile, &sets[i].module, &sets[i].values))
            return EINVAL;
        sets[i].identity = pt_identity_of(&sets[i].module);
    }
    return PT_OK;
}

/* If the host's profile goes to a stream, only opens that. */
static pt_status add_to_target_file(const pt_counts *sets, size_t count, const char *target,
                                    pt_os_file *stream) {
    PT_LARGE static pt_destination device; /* the lock guards it */
    PT_VISIT;
    const pt_destination *host = pt_session_destination(&pt_own_session);
    if (pt_own_session.output.is_stream)
        return pt_os_open(host->path, PT_OPEN_STREAM, stream);
    size_t name_at = pt_file_name_at(host->path);
    pt_destination_start_over(&device);
    device.is_pool = host->is_pool;
    device.is_remote = host->is_remote;
    device.version = sets[0].module.version;
    PT_CHECK(pt_format_path(device.path, "%.*s%s.%s", (int)name_at, host->path, target,
                            host->path + name_at));
    return pt_add_to_file(&device, &pt_own_session.process->id, sets, count);
}

static pt_status append_to_stream(pt_os_file stream, pt_range bytes) {
    uint64_t mask = pt_os_hold_write_signals();
    pt_status status = pt_os_append(stream, bytes.begin, bytes.size);
    pt_os_restore_signals(mask, PT_OK);
    pt_os_close(stream);
    return status;
}

int pt_save_device_profiles(const pt_module *modules, size_t module_count, const char *target) {
    if (!module_count)
        return PT_OK;
    pt_range sets;
    pt_range bytes = {0};
    pt_os_file stream = PT_NO_FILE;
    pt_status status = pt_os_allocate(&sets, module_count * sizeof(pt_counts));
    if (!status)
        status = read_back(modules, module_count, &bytes, (pt_counts *)sets.begin);
    if (!status)
        status = add_to_target_file((pt_counts *)sets.begin, module_count, target, &stream);
    if (stream != PT_NO_FILE)
        status = append_to_stream(stream, bytes);
    if (status)
        pt_runtime_warn("cannot write the device profile for %s: %s; its counts are not saved",
                        target, pt_describe(status));
    pt_os_release(&bytes);
    pt_os_release(&sets);
    return status;
}

void pt_runtime_warn(const char *format, ...) {
    uint64_t mask = pt_os_hold_write_signals();
    va_list arguments;
    va_start(arguments, format);
    pt_say_list(format, arguments);
    va_end(arguments);
    pt_os_restore_signals(mask, PT_OK);
}
