#include "coverage/select/diff.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_diff_free) pt_diff diff = {0};
    pt_error_free(pt_diff_parse((pt_bytes){data, size}, &diff));
    for (const pt_changed_file *file = diff.files.items; file < diff.files.items + diff.files.count;
         file++) {
        /* Old lines keep their order, whatever the patches do. */
        uint64_t next_old = 1;
        for (size_t i = 0; i < file->runs.count; i++) {
            pt_diff_run run = file->runs.items[i];
            if (!run.count || (run.old_line && run.old_line < next_old))
                abort();
            next_old = run.old_line ? (uint64_t)run.old_line + run.count : next_old;
        }
        if (strlen(file->path) > size)
            abort();
    }
    return 0;
}
