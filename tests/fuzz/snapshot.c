/* A whole snapshot, or else the packed rows of one file, which a digest would keep from a fuzzer.
 */
#include "coverage/import/snapshot.h"
#include "coverage/import/packing.h"
#include "coverage/import/tables.h"
#include "support/fuzz.h"
#include "support/small_report.h"

static pt_error *unpack(pt_bytes packed, const pt_coverage_options *options,
                        pt_coverage *coverage) {
    PT_SCOPED(pt_builder_free) pt_coverage_builder builder = pt_builder_start(coverage, options);
    pt_source_file *files[2];
    PT_TRY(pt_builder_add_file(&builder, pt_string_of("/a.c"), true, &files[0]));
    PT_TRY(pt_builder_add_file(&builder, pt_string_of("/a.h"), true, &files[1]));
    files[0]->is_used = true;
    pt_unpacker unpacker = {files, PT_COUNT_OF(files), .arena = &coverage->arena};
    pt_error *error = pt_unpack_file(&unpacker, packed, files[0]);
    for (size_t i = 0; i < unpacker.functions.count && !error; i++)
        error = pt_builder_add_function(&builder, unpacker.functions.items[i]);
    PT_VECTOR_FREE(&unpacker.functions);
    PT_TRY(error);
    PT_TRY(pt_add_table_functions(&builder));
    return pt_builder_finish(&builder);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const pt_coverage_options options = {.threads = 1};
    pt_bytes input = {data, size};
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    pt_error *error = pt_looks_like_snapshot(input)
                          ? pt_parse_snapshot(input, keep_stored_root, NULL, &options, &coverage,
                                              &(pt_snapshot_origin){0})
                          : unpack(input, &options, &coverage);
    if (!error)
        exercise_model(&coverage);
    pt_error_free(error);
    return 0;
}
