#include "coverage/import/lcov.h"
#include "support/fuzz.h"
#include "support/small_report.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    pt_error *error = pt_parse_lcov((pt_bytes){data, size}, "input", NULL,
                                    &(pt_coverage_options){.threads = 1}, &coverage);
    if (!error)
        exercise_model(&coverage);
    pt_error_free(error);
    return 0;
}
