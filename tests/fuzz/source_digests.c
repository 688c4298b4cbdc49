/* The input is both the line tables and their strings. */
#include "object/source_digests.h"
#include "support/fuzz.h"

static pt_error *check(void *size, pt_string path, uint64_t digest) {
    if (!digest || path.size > 3 * *(const size_t *)size + 2)
        abort();
    return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_error_free(pt_parse_source_digests((pt_bytes){data, size}, (pt_bytes){data, size},
                                          size % 7 == 0, check, &size));
    return 0;
}
