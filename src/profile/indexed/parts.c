#include "profile/indexed/layout.h"

#include "format/indexed.h"
#include "format/raw.h"
#include "profile/names.h"
#include "profile/summary.h"

/* LLVM's summaries go by the hash's bit alone, even in front-end profiles. */
static pt_error *put_summary(const pt_profile *profile, bool context_sensitive, pt_output *output) {
    PT_SCOPED(pt_summary_free) pt_summary summary = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        if (context_sensitive == ((function->hash & PT_HASH_CONTEXT_SENSITIVE) != 0))
            PT_TRY_ALLOC(pt_summary_add(&summary, function));
    }
    pt_cutoff cutoffs[PT_DEFAULT_CUTOFF_COUNT];
    PT_TRY(pt_summary_cutoffs(&summary, pt_default_cutoffs, PT_DEFAULT_CUTOFF_COUNT, cutoffs));

    const uint64_t fields[] = {summary.function_count,     summary.counter_count,
                               summary.max_function_count, summary.max_count,
                               summary.max_internal_count, summary.total};
    pt_put_word(output, PT_COUNT_OF(fields));
    pt_put_word(output, PT_DEFAULT_CUTOFF_COUNT);
    pt_put_words(output, fields, PT_COUNT_OF(fields));
    for (size_t i = 0; i < PT_DEFAULT_CUTOFF_COUNT; i++) {
        const uint64_t entry[] = {cutoffs[i].cutoff, cutoffs[i].min_count,
                                  cutoffs[i].counter_count};
        pt_put_words(output, entry, PT_COUNT_OF(entry));
    }
    return pt_output_finish(output);
}

static void put_padded(pt_output *output, const void *data, size_t size) {
    pt_put_word(output, size);
    pt_put_bytes(output, data, size);
    pt_put_repeated(output, 0, -size % 8);
}

static pt_error *put_binary_ids(const pt_profile *profile, pt_output *output) {
    uint64_t size = 0;
    for (size_t i = 0; i < profile->binary_ids.count; i++)
        size += 8 + pt_align_up(profile->binary_ids.items[i].size, 8);
    pt_put_word(output, size);
    for (size_t i = 0; i < profile->binary_ids.count; i++)
        put_padded(output, profile->binary_ids.items[i].data, profile->binary_ids.items[i].size);
    return pt_output_finish(output);
}

static int compare_names(const void *a, const void *b) {
    return pt_string_compare(*(const pt_string *)a, *(const pt_string *)b);
}

/* Not compressed, since some builds of LLVM have no zlib. */
static pt_error *put_vtable_names(const pt_profile *profile, pt_output *output) {
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_string) names = {0};
    for (size_t i = 0; i < profile->symbols.count; i++) {
        pt_string name = profile->symbols.items[i].name;
        /*
         * Only a text profile can have a name with the separator in it, which would not read back.
         */
        if (profile->symbols.items[i].is_vtable && name.size &&
            !memchr(name.data, PT_NAME_SEPARATOR, name.size))
            PT_TRY_ALLOC(PT_PUSH(&names, name));
    }
    PT_SORT(&names, compare_names);

    PT_SCOPED(pt_output_free) pt_output joined = {0}, group = {0};
    for (size_t i = 0; i < names.count; i++) {
        pt_put_repeated(&joined, PT_NAME_SEPARATOR, i > 0);
        pt_put_string(&joined, names.items[i]);
    }
    PT_TRY(pt_output_finish(&joined));
    if (names.count)
        pt_put_name_block(&group, pt_output_text(&joined));
    PT_TRY(pt_output_finish(&group));
    put_padded(output, group.data, group.size);
    return pt_output_finish(output);
}

static pt_error *put_traces(const pt_profile *profile, pt_output *output) {
    pt_put_word(output, profile->traces.count);
    pt_put_word(output, profile->traces_seen);
    for (size_t i = 0; i < profile->traces.count; i++) {
        const pt_trace *trace = &profile->traces.items[i];
        pt_put_word(output, trace->weight);
        pt_put_word(output, trace->length);
        pt_put_words(output, trace->name_md5s, trace->length);
    }
    return pt_output_finish(output);
}

pt_error *pt_indexed_parts_build(const pt_profile *profile, const pt_indexed_options *options,
                                 pt_indexed_parts *parts) {
    PT_TRY(put_summary(profile, false, &parts->summaries));
    if (profile->variant & PT_VARIANT_CONTEXT_SENSITIVE)
        PT_TRY(put_summary(profile, true, &parts->summaries));
    if (options->version >= PT_INDEXED_BINARY_IDS || profile->binary_ids.count)
        PT_TRY(put_binary_ids(profile, &parts->binary_ids));
    if (options->version >= PT_INDEXED_VTABLES)
        PT_TRY(put_vtable_names(profile, &parts->vtable_names));
    if (options->version >= PT_INDEXED_TRACES && (profile->variant & PT_VARIANT_TEMPORAL))
        PT_TRY(put_traces(profile, &parts->traces));
    return NULL;
}

void pt_indexed_parts_free(pt_indexed_parts *parts) {
    pt_output_free(&parts->summaries);
    pt_output_free(&parts->binary_ids);
    pt_output_free(&parts->vtable_names);
    pt_output_free(&parts->traces);
}
