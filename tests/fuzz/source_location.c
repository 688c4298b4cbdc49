/* Location strings: whatever is found must lie within the text. */
#include "format/source_location.h"
#include "support/fuzz.h"

#include <stdlib.h>

static void check_within(pt_location_text part, pt_location_text whole) {
    if (part.size && (part.data < whole.data || part.data + part.size > whole.data + whole.size))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_location_text text = {(const char *)data, size};
    for (pt_source_kind kind = PT_SOURCE_CONSTRUCT; kind <= PT_SOURCE_ITEM; kind++) {
        pt_source_location location = pt_parse_source_location(text, kind);
        check_within(location.name, text);
        check_within(location.file, text);
    }
    return 0;
}
