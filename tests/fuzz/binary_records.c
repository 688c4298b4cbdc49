/*
 * The function records in a binary's sections and debug info, as correlation and check read them.
 */
#include "profile/correlate/records.h"
#include "support/fuzz.h"

static pt_error *read_strings(void *total, const pt_probe *probe) {
    const char *strings[] = {probe->name, probe->linkage_name, probe->file};
    for (size_t i = 0; i < PT_COUNT_OF(strings); i++)
        *(volatile size_t *)total += strings[i] ? strlen(strings[i]) : 0;
    return NULL;
}

static void read_image(const pt_image *image) {
    PT_SCOPED(pt_profile_free) pt_profile build = {0};
    pt_error_free(pt_list_instrumented_functions(image, &build));

    size_t total = 0;
    pt_error_free(pt_visit_probes(image, &(pt_probe_visitor){read_strings, &total, true, NULL}));

    pt_correlation found;
    pt_error_free(
        pt_records_from_sections(image, pt_raw_format_of_llvm(22), NULL, &build.arena, &found));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_object_close) pt_object object = {0};
    pt_error_free(pt_object_open_memory(&object, (pt_bytes){data, size}, "input"));
    for (size_t i = 0; i < object.images.count; i++)
        read_image(&object.images.items[i]);
    return 0;
}
