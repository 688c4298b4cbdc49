/* What the runtime reads: users' buffers, pool files that anything may have changed, patterns. */
#include "support/fuzz.h"

// NOLINTBEGIN(bugprone-suspicious-include)
#include "core/merge.c"
#include "core/module.c"
#include "core/write.c"
#include "posix/counts.c"
#include "posix/cover.c"
#include "posix/file.c"
#include "posix/file_sink.c"
#include "posix/pattern.c"
#include "posix/segment.c"
#include "posix/system.c"
#include "posix/values.c"
// NOLINTEND(bugprone-suspicious-include)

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
    check(pt_counts_add(&sum, &profile));
    check(pt_counts_add(&sum, &profile));
    pt_range values = sum.values;
    check(pt_find_values(&sum.module, &values) && values.size == sum.values.size);
    pt_counts_latest_time(&sum);

    pt_range slotted;
    check(make_slotted(&slotted, profile.values, 3) && pt_is_slotted(slotted, 3));
    pt_release(&slotted);
    pt_counts_free(&sum);
}

static void read_as_pool(const uint8_t *data, size_t size) {
    int descriptor = memfd_create("pool", 0);
    check(descriptor >= 0 && pt_write_at(descriptor, data, size, 0) == 0);
    pt_segment segment = {0};
    for (size_t at = 0; pt_read_segment(descriptor, size, at, &segment) == PT_FOUND_SEGMENT;
         at = segment.end) {
        check(at <= segment.start && segment.start < segment.end && segment.end <= size);
        fold_twice((pt_range){(uint8_t *)data + segment.start, segment.end - segment.start});
    }
    close(descriptor);
}

static void read_as_pattern(const uint8_t *data, size_t size) {
    static pt_destination destination;
    char *pattern = strndup((const char *)data, size);
    if (pattern && pt_expand_pattern(&destination, pattern, 1, (pt_range){0}) == 0)
        check(destination.name_at <= strnlen(destination.path, PATH_MAX - 1));
    free(pattern);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fold_twice((pt_range){(uint8_t *)data, size});
    read_as_pool(data, size);
    read_as_pattern(data, size);
    pt_find_build_id((pt_range){(uint8_t *)data, size}, 4);
    return 0;
}
