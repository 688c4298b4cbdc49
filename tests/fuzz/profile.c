/* The raw, indexed and text readers. Whatever merges must also be written and read back. */
#include "support/fuzz.h"

#include "profile/indexed/indexed.h"
#include "profile/indexed/output_version.h"
#include "profile/input/read.h"
#include "profile/merge/merge.h"
#include "profile/text/text.h"

static void require(pt_error *error) {
    if (error)
        abort();
}

static void write_and_read_back(pt_profile *merged) {
    PT_SCOPED(pt_output_free) pt_output text = {0};
    require(pt_write_text_profile(merged, 1, &text));

    pt_output_version chosen;
    require(pt_choose_output_version(merged, (pt_version_request){0}, &chosen));
    PT_SCOPED(pt_output_free) pt_output file = {0};
    require(pt_write_indexed_profile(merged, &(pt_indexed_options){chosen.version, 1}, &file));
    PT_SCOPED(pt_profile_free) pt_profile read = {0};
    require(pt_decode_indexed((pt_bytes){(const uint8_t *)file.data, file.size}, NULL, &read));
    if (read.functions.count != merged->functions.count)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_bytes bytes = {data, size};
    PT_SCOPED(pt_profile_free) pt_profile read = {0};
    pt_error_free(pt_decode_profile(bytes, NULL, NULL, &read));

    const pt_merge_input inputs[] = {{"first", 1, bytes}, {"second", 3, bytes}};
    PT_SCOPED(pt_profile_free) pt_profile merged = {0};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    pt_error *error =
        pt_merge(inputs, size ? 2 : 0, &(pt_merge_options){.threads = 1}, &merged, &outcome);
    if (!error)
        write_and_read_back(&merged);
    pt_error_free(error);
    return 0;
}
