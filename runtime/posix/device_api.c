#include "posix/device_api.h"

#include "core/merge.h"
#include "core/write.h"
#include "posix/fold.h"
#include "posix/session.h"
#include "posix/stream.h"
#include "posix/system.h"

#include <errno.h>
#include <stdarg.h>

/* The modules may write their own records and values, so they go through a profile in memory. */
static int read_back(const pt_module *modules, size_t count, pt_range *bytes, pt_counts *sets) {
    pt_sink sink = {0};
    for (size_t i = 0; i < count; i++)
        pt_write_profile(&modules[i], &sink);
    if (!pt_allocate(bytes, sink.size))
        return ENOMEM;
    pt_range room = *bytes;
    sink = (pt_sink){.put = pt_put_in_range, .context = &room};
    for (size_t i = 0; i < count; i++) {
        pt_range profile = room;
        if (pt_write_profile(&modules[i], &sink) != 0 ||
            !pt_read_profile(profile, &sets[i].module, &sets[i].values))
            return EINVAL;
        sets[i].identity = pt_identity_of(&sets[i].module);
    }
    return 0;
}

static int add_to_target_file(const pt_counts *sets, size_t count, const char *target) {
    static pt_destination device;
    const pt_destination *host = pt_session_destination();
    int error = 0;
    if (pt_is_special_file(host->path)) {
        for (size_t i = 0; i < count && !error; i++)
            error = pt_write_to_special_file(host->path, &sets[i]);
        return error;
    }
    size_t name_at = pt_file_name_at(host->path);
    device.pooled = host->pooled;
    device.joined = pt_session_is_in_child(); /* otherwise the file's tags tell */
    if (snprintf(device.path, sizeof device.path, "%.*s%s.%s", (int)name_at, host->path, target,
                 host->path + name_at) >= (int)sizeof device.path)
        return ENAMETOOLONG;
    return pt_add_to_file(&device, sets, count);
}

int pt_save_device_profiles(const pt_module *modules, size_t module_count, const char *target) {
    if (!module_count)
        return 0;
    pt_visit visit;
    pt_enter(&visit);
    pt_session_prepare();
    pt_range sets;
    pt_range bytes = {0};
    int error = pt_allocate(&sets, module_count * sizeof(pt_counts)) ? 0 : ENOMEM;
    if (!error)
        error = read_back(modules, module_count, &bytes, (pt_counts *)sets.begin);
    if (!error)
        error = add_to_target_file((pt_counts *)sets.begin, module_count, target);
    if (error)
        pt_report_fault("write the device profile for", target, error, "its counts are not saved");
    pt_release(&bytes);
    pt_release(&sets);
    pt_leave(&visit);
    return error;
}

void pt_runtime_warn(const char *format, ...) {
    static char line[PATH_MAX];
    pt_visit visit;
    pt_enter(&visit);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    pt_say("%s", line);
    pt_leave(&visit);
}
