#include "coverage/select/diff.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_diff_free) pt_diff diff = {0};
    pt_error_free(pt_diff_parse((pt_bytes){data, size}, &diff));
    size_t range_count = 0;
    for (size_t i = 0; i < diff.files.count; i++) {
        const pt_changed_file *file = &diff.files.items[i];
        if (strlen(file->path) > size || file->first_range != range_count)
            abort();
        range_count += file->range_count;
    }
    for (size_t i = 0; i < range_count; i++)
        if (!diff.ranges.items[i].first || diff.ranges.items[i].first > diff.ranges.items[i].last)
            abort();
    return 0;
}
