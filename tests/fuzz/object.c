/* Any file as a binary: its containers, its sections, and its tables of file names. */
#include "object/object.h"
#include "coverage/llvm/mapping.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_mapping_input input = {.path = "input", .memory = {data, size}};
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
    if (!object.images.count)
        return 0;
    PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping =
        pt_mapping_new(&(pt_mapping_options){.threads = 1});
    pt_error *failure = pt_mapping_add(mapping, &input, 1);
    pt_error_free(failure ? failure
                          : pt_mapping_evaluate(mapping, &(pt_profiled_binary){0}, 1,
                                                &(pt_evaluation_options){.model.threads = 1},
                                                &coverage));
    return 0;
}
