/*
 * The raw, indexed and text readers. A merge must equal the plain sum of its decoded inputs, and
 * must read back from its indexed file as it was.
 */
#include "support/fuzz.h"

#include "format/indexed.h"
#include "profile/indexed/indexed.h"
#include "profile/indexed/output_version.h"
#include "profile/input/read.h"
#include "profile/merge/merge.h"
#include "profile/text/text.h"
#include "profile/values.h"

static void require(bool holds) {
    if (!holds)
        abort();
}

static bool same_items(const void *a, const void *b, size_t count, size_t item_size) {
    return count == 0 || memcmp(a, b, count * item_size) == 0;
}

/* `expected` may have more values in a site than a file has room for. */
static void compare_sites(const pt_function *actual, const pt_function *expected,
                          pt_value_kind kind) {
    require(actual->site_counts[kind] == expected->site_counts[kind]);
    for (uint32_t i = 0; i < expected->site_counts[kind]; i++) {
        const pt_value_site *a = &pt_function_sites(actual, kind)[i],
                            *b = &pt_function_sites(expected, kind)[i];
        require(pt_stored_value_count(a) == pt_stored_value_count(b) &&
                same_items(a->values, b->values, pt_stored_value_count(b), sizeof(pt_value)));
    }
}

/* Compares what an indexed file of `version` can hold. */
static void compare(const pt_profile *actual, const pt_profile *expected, unsigned version) {
    require(actual->functions.count == expected->functions.count);
    for (size_t i = 0; i < expected->functions.count; i++) {
        const pt_function *b = &expected->functions.items[i];
        const pt_function *a = pt_profile_find(actual, b->name_md5, b->hash);
        require(a && pt_string_equal(a->name, b->name) && a->counter_count == b->counter_count &&
                same_items(a->counters, b->counters, b->counter_count, sizeof(uint64_t)));
        require(version < PT_INDEXED_BITMAPS ||
                (a->bitmap_size == b->bitmap_size &&
                 same_items(a->bitmap, b->bitmap, b->bitmap_size, 1)));
        for (pt_value_kind kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
            if (kind != PT_VALUE_VTABLE || version >= PT_INDEXED_VTABLES)
                compare_sites(a, b, kind);
    }
    require(actual->binary_ids.count == expected->binary_ids.count);
    for (size_t i = 0; i < expected->binary_ids.count; i++)
        require(pt_bytes_equal(actual->binary_ids.items[i], expected->binary_ids.items[i]));
}

static void compare_traces(const pt_profile *actual, const pt_profile *expected) {
    require(actual->traces.count == expected->traces.count);
    for (size_t i = 0; i < expected->traces.count; i++) {
        const pt_trace *a = &actual->traces.items[i], *b = &expected->traces.items[i];
        require(a->weight == b->weight && a->length == b->length &&
                same_items(a->name_md5s, b->name_md5s, b->length, sizeof(uint64_t)));
    }
}

/* This takes none of the merge's shortcuts. */
static void compare_with_plain_sum(const pt_profile *merged, const pt_profile *read) {
    PT_SCOPED(pt_profile_free) pt_profile sum = {0};
    PT_SCOPED(pt_conflicts_free) pt_conflicts conflicts = {0};
    require(!pt_profile_add(&sum, read, 1) && !pt_profile_add(&sum, read, 3) &&
            !pt_profile_settle(&sum, &conflicts));
    compare(merged, &sum, PT_INDEXED_NEWEST);
}

static void write_and_read_back(pt_profile *merged) {
    PT_SCOPED(pt_output_free) pt_output text = {0};
    require(!pt_write_text_profile(merged, 1, &text));

    pt_output_version chosen;
    require(!pt_choose_output_version(merged, (pt_version_request){0}, &chosen));
    PT_SCOPED(pt_output_free) pt_output file = {0};
    require(!pt_write_indexed_profile(merged, &(pt_indexed_options){chosen.version, 1}, &file));
    PT_SCOPED(pt_profile_free) pt_profile read = {0};
    require(!pt_decode_indexed(pt_bytes_of_string(pt_output_text(&file)), NULL, &read));
    compare(&read, merged, chosen.version);
    if (chosen.version >= PT_INDEXED_TRACES && (merged->variant & PT_VARIANT_TEMPORAL))
        compare_traces(&read, merged);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_bytes bytes = {data, size};
    PT_SCOPED(pt_profile_free) pt_profile read = {0};
    pt_error *read_error = pt_decode_profile(bytes, NULL, NULL, &read);

    const pt_merge_input inputs[] = {{.path = "first", .weight = 1, .memory = bytes},
                                     {.path = "second", .weight = 3, .memory = bytes}};
    PT_SCOPED(pt_profile_free) pt_profile merged = {0};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    pt_error *error =
        pt_merge(inputs, size ? 2 : 0, &(pt_merge_options){.threads = 1}, &merged, &outcome);
    /* Only a merge reads console logs, and only it refuses implausible counts. */
    if (!error && !read_error)
        compare_with_plain_sum(&merged, &read);
    if (!error)
        write_and_read_back(&merged);
    pt_error_free(read_error);
    pt_error_free(error);
    return 0;
}
