/* A process's offload record, through to every form of the report. */
#include "report/offload/offload.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_offload_free) pt_offload_profile profile = {.nanoseconds_per_tick = 0.4};
    PT_SCOPED(pt_free_pointer) uint8_t *aligned = malloc(size + !size);
    if (!aligned)
        return 0;
    memcpy(aligned, data, size);
    /* As in the command, what was read before an error is still reported. */
    pt_error_free(pt_offload_add_record(&profile, (pt_bytes){aligned, size}));
    pt_error_free(pt_offload_finish(&profile));

    pt_offload_run run = {&profile, (const char *[]){"program", NULL}, .signal = 11};
    PT_SCOPED(pt_output_free) pt_output output = {0};
    pt_error_free(pt_offload_write_text(&output, &run));
    pt_error_free(pt_offload_write_json(&output, &run));
    pt_error_free(pt_offload_write_html(&output, &run));
    pt_error_free(pt_offload_write_trace(&output, &run));
    return 0;
}
