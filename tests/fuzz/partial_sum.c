/* The input is a partial sum without its magic number and release, so seeds outlive a release. */
#include "base/output.h"
#include "profile/input/partial.h"
#include "support/fuzz.h"

#include <proftally/proftally.h>

enum { MAGIC_SIZE = 8 };

static void write_both_forms(const proftally_profile *profile) {
    for (int text = 0; text < 2; text++) {
        proftally_write_options options = {sizeof options, .text = text, .keep_vtable_names = true};
        void *data;
        proftally_error_free(
            proftally_profile_write_memory(profile, &options, &data, &(size_t){0}));
        proftally_free(data);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_output_free) pt_output file = {0};
    pt_write_partial(&(pt_profile){0}, &file);
    file.size = MAGIC_SIZE + 1 + strlen(PT_VERSION);
    pt_put_bytes(&file, data, size);

    proftally_input inputs[] = {{NULL, 1, file.data, file.size}, {NULL, 3, file.data, file.size}};
    proftally_merge_options options = {sizeof options, .threads = 1};
    void *sum;
    size_t sum_size;
    proftally_error *error = proftally_merge_partial(inputs, 1, &options, &sum, &sum_size);
    if (error) {
        proftally_error_free(error);
        return 0;
    }
    /* What one step wrote, the next must read. */
    inputs[0] = (proftally_input){NULL, 1, sum, sum_size};
    proftally_profile *merged;
    if (proftally_merge(inputs, 2, &options, &merged))
        abort();
    write_both_forms(merged);
    proftally_profile_free(merged);
    proftally_free(sum);
    return 0;
}
