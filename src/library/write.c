#include "format/indexed.h"
#include "library/boundary.h"
#include "os/output_file.h"
#include "workflow/merge.h"

static pt_error *check_options(const proftally_write_options *options) {
    if (options->text + (options->llvm != 0) + (options->version != 0) > 1)
        return pt_error_new(PT_ERROR_USAGE, "set only one of `text`, `llvm` and `version`");
    if (options->llvm && (options->llvm < PT_OLDEST_LLVM || options->llvm > PT_NEWEST_LLVM))
        return pt_error_new(PT_ERROR_USAGE, "cannot write for LLVM %u; choose %d to %d",
                            options->llvm, PT_OLDEST_LLVM, PT_NEWEST_LLVM);
    return NULL;
}

static void *copy_array(const void *items, size_t count, size_t item_size) {
    void *copy = pt_alloc_large(count * item_size);
    return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

#define COPY_VECTOR(copy, original)                                                                \
    ((copy).count = (copy).capacity = (original).count,                                            \
     (copy).items = copy_array((original).items, (original).count, sizeof *(original).items))

static bool copy_map(pt_map *copy, const pt_map *original) {
    *copy = *original;
    copy->slots = copy_array(original->slots, original->capacity, sizeof(pt_map_slot));
    return copy->slots;
}

/*
 * A copy that writing may change. It borrows names and counts from the original, except the counts
 * of functions that share a name, which the choice of a version may add together.
 */
static pt_error *borrow(const pt_profile *original, pt_profile *copy) {
    *copy = (pt_profile){.variant = original->variant,
                         .kind_is_known = original->kind_is_known,
                         .producers = original->producers,
                         .traces_seen = original->traces_seen};
    PT_TRY_ALLOC(COPY_VECTOR(copy->functions, original->functions) &&
                 COPY_VECTOR(copy->symbols, original->symbols) &&
                 COPY_VECTOR(copy->binary_ids, original->binary_ids) &&
                 COPY_VECTOR(copy->traces, original->traces) &&
                 copy_map(&copy->symbol_index, &original->symbol_index) &&
                 copy_map(&copy->function_index, &original->function_index));
    for (size_t i = 0; copy->function_index.count && i < copy->functions.count; i++) {
        pt_function *function = &copy->functions.items[i];
        if (!pt_profile_first_named(copy, function->name_md5)->next_of_name)
            continue;
        function->counters = NULL; /* so that the addition fills it anew */
        PT_TRY_ALLOC(pt_function_add(copy, function, &original->functions.items[i], 1));
    }
    return NULL;
}

static pt_error *write_copy(const proftally_profile *profile, const proftally_write_options *given,
                            pt_output *output) {
    proftally_write_options options = {0};
    PT_TRY(pt_import_options(given, &options, sizeof options));
    PT_TRY(check_options(&options));
    PT_SCOPED(pt_profile_free) pt_profile copy = {0};
    PT_TRY(borrow(&profile->model, &copy));
    pt_write_options how = {.threads = pt_requested_threads(options.threads),
                            .request = {options.version, options.llvm},
                            .text = options.text,
                            .sparse = options.sparse,
                            .keep_vtable_names = options.keep_vtable_names};
    pt_relay relay;
    const pt_messenger *messenger = pt_relay_start(&relay, options.warn, options.context);
    return pt_relay_finish(&relay, pt_write_merged_profile(&copy, &how, messenger, output));
}

proftally_error *proftally_profile_write(const proftally_profile *profile, const char *path,
                                         const proftally_write_options *options) {
    PT_SCOPED(pt_output_free) pt_output output = {0};
    pt_error *error = pt_output_open(&output, path);
    if (!error)
        error = write_copy(profile, options, &output);
    return pt_publish_error(error ? error : pt_output_finish(&output));
}

proftally_error *proftally_profile_write_memory(const proftally_profile *profile,
                                                const proftally_write_options *options, void **data,
                                                size_t *size) {
    *data = NULL;
    *size = 0;
    PT_SCOPED(pt_output_free) pt_output output = {0};
    pt_error *error = write_copy(profile, options, &output);
    return pt_publish_error(error ? error : pt_publish_bytes(&output, data, size));
}
