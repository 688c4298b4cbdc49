/* What the runtime reads: users' buffers, pool files that anything may have changed, patterns. */
#include "support/fuzz.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "core/merge.c"
#include "core/module.c"
#include "core/write.c"
#include "hosted/file/destination.c"
#include "hosted/file/file_sink.c"
#include "hosted/file/placeholder.c"
#include "hosted/file/segment.c"
#include "hosted/module/counts.c"
#include "hosted/module/targets.c"
#include "hosted/module/values.c"
#include "hosted/support/text.c"
#include "os/linux/file_locks.c"
#include "os/linux/large_pages.c"
#include "os/linux/memory.c"
#include "os/linux/process.c"
#include "os/linux/system_call.c"
#include "os/unix/file_locks.c"
#include "os/unix/files.c"
#include "os/unix/memory.c"
#include "os/unix/process.c"
// NOLINTEND(bugprone-suspicious-include)

#include <stdlib.h>

const char *pt_os_variable(const char *name) { return getenv(name); }
bool pt_os_has_standard_error(pt_host *host) { return host; }

static void check(bool condition) {
    if (!condition)
        abort();
}

/* Whatever is accepted can be added up, and the sum is valid too. */
static void fold_twice(pt_range bytes) {
    pt_counts profile = {0};
    if (!pt_read_profile(bytes, &profile.module, &profile.values))
        return;
    check(pt_same_functions(&profile.module, &profile.module));
    pt_counts sum = {0};
    check(!pt_counts_add(&sum, &profile));
    check(!pt_counts_add(&sum, &profile));
    pt_range values = sum.values;
    check(pt_find_values(&sum.module, &values) && values.size == sum.values.size);
    pt_flags_are_blank(&sum.module);

    pt_range slotted;
    check(!pt_make_slots(&slotted, (pt_slot_layout){sum.values, 3}));
    check(pt_is_slotted((pt_slot_layout){slotted, 3}));
    pt_os_release(&slotted);
    pt_counts_free(&sum);
}

static void read_as_pool(const uint8_t *data, size_t size) {
    int descriptor = memfd_create("pool", 0);
    check(descriptor >= 0 && pt_os_write(descriptor, data, size, 0) == 0);
    pt_segment segment = {0};
    pt_found found;
    for (size_t at = 0;
         !pt_read_segment(descriptor, size, at, &segment, &found) && found == PT_FOUND_SEGMENT;
         at = segment.end) {
        check(at <= segment.start && segment.start < segment.end && segment.end <= size);
        pt_range bytes = {(uint8_t *)data + segment.start, segment.end - segment.start};
        fold_twice(bytes);
        pt_module module;
        pt_range values;
        if (pt_read_profile(bytes, &module, &values) &&
            !pt_read_values(descriptor, &segment, &module, &values))
            pt_os_release(&values);
    }
    close(descriptor);
}

static void read_as_pattern(const uint8_t *data, size_t size) {
    static pt_destination destination;
    char *pattern = strndup((const char *)data, size);
    if (pattern && pt_expand_pattern(&destination, pattern, 1, (pt_range){0}) == 0)
        check(destination.name_at <= strnlen(destination.path, PT_PATH_SIZE - 1));
    free(pattern);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fold_twice((pt_range){(uint8_t *)data, size});
    read_as_pool(data, size);
    read_as_pattern(data, size);
    pt_find_build_id((pt_range){(uint8_t *)data, size}, 4);
    return 0;
}
