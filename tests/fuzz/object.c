/* Any file as a binary: its containers, its sections, and its tables of file names. */
#include "object/object.h"
#include "coverage/coverage.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_coverage_input input = {.path = "input", .memory = {data, size}};
    PT_SCOPED(pt_object_close) pt_object object;
    pt_error_free(pt_object_open_memory(&object, input.memory, input.path));
    for (size_t i = 0; i < object.images.count; i++) {
        PT_SCOPED(pt_arena_free) pt_arena arena = {0};
        pt_bytes contents;
        for (int kind = PT_SECTION_COUNTERS; kind <= PT_SECTION_DEBUG_OTHER; kind++)
            pt_error_free(
                pt_image_load(&object.images.items[i], (pt_section_kind)kind, &arena, &contents));
    }
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    if (object.images.count)
        pt_error_free(pt_coverage_load(&coverage, &input, 1, &(pt_coverage_options){.threads = 1}));
    return 0;
}
