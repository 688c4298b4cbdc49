#include "base/demangle/demangle.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_string symbol = {(const char *)data, size};
    PT_SCOPED(pt_output_free) pt_output name = {0};
    for (int with_signature = 0; with_signature < 2; with_signature++) {
        name.size = 0;
        if (!pt_demangle_cxx(symbol, with_signature, &name) && name.size)
            abort();
    }
    return 0;
}
