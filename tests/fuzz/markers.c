#include "coverage/select/markers.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint32_t last_line = size % 16;
    uint8_t *flags = calloc(last_line + 1, 1);
    if (flags &&
        (pt_apply_markers((pt_string){(const char *)data, size}, flags, last_line) > size ||
         flags[0]))
        abort();
    free(flags);
    return 0;
}
