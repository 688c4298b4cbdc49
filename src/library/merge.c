/* Merging, in one step or in several. */
#include "workflow/merge.h"
#include "library/boundary.h"
#include "os/folder.h"

static pt_error *import_inputs(const proftally_input *given, size_t count, pt_input_list *list) {
    for (size_t i = 0; i < count; i++) {
        if (!given[i].path && !given[i].data)
            return pt_error_new(PT_ERROR_USAGE, "input %zu has neither a path nor data", i);
        pt_merge_input input = {.path = given[i].path ? given[i].path : PT_NAME_OF_MEMORY,
                                .weight = PT_MAX(given[i].weight, UINT64_C(1)),
                                .memory = {given[i].data, given[i].size}};
        if (!input.memory.data && pt_is_folder(input.path))
            PT_TRY(pt_add_input_path(list, input.path, input.weight));
        else
            PT_TRY_ALLOC(PT_PUSH(&list->files, input));
    }
    return NULL;
}

/* Fills `sum`, or if that is NULL writes a partial sum to `partial`. */
static pt_error *add_up(const proftally_input *inputs, size_t count,
                        const proftally_merge_options *given_options, pt_profile *sum,
                        pt_output *partial) {
    proftally_merge_options given = {0};
    PT_TRY(pt_import_options(given_options, &given, sizeof given));
    PT_SCOPED(pt_input_list_free) pt_input_list list = {0};
    PT_TRY(import_inputs(inputs, count, &list));

    pt_trace_limits limits = {PT_DEFAULT_TRACE_LENGTH, PT_DEFAULT_TRACE_COUNT};
    if (given.trace_limits)
        limits = (pt_trace_limits){given.trace_limits->max_length, given.trace_limits->max_count};
    pt_merge_options options = {.threads = pt_requested_threads(given.threads),
                                .skip_bad_inputs = given.skip_bad_inputs,
                                .accept_huge_counters = given.accept_huge_counters,
                                .trace_limits = &limits,
                                .correlator =
                                    given.correlator ? &given.correlator->callback : NULL};
    pt_relay relay;
    const pt_messenger *messenger = pt_relay_start(&relay, given.warn, given.context);
    relay.progress = given.progress;
    const pt_merge_input *files = list.files.items;
    count = list.files.count;
    return pt_relay_finish(
        &relay, sum ? pt_add_up(files, count, options, messenger, sum, NULL)
                    : pt_add_up_partial(files, count, options, messenger, partial, NULL));
}

proftally_error *proftally_merge(const proftally_input *inputs, size_t input_count,
                                 const proftally_merge_options *options,
                                 proftally_profile **merged) {
    *merged = calloc(1, sizeof **merged);
    pt_error *error = *merged ? add_up(inputs, input_count, options, &(*merged)->model, NULL)
                              : pt_error_no_memory();
    if (error) {
        proftally_profile_free(*merged);
        *merged = NULL;
    }
    return pt_publish_error(error);
}

proftally_error *proftally_merge_partial(const proftally_input *inputs, size_t input_count,
                                         const proftally_merge_options *options, void **data,
                                         size_t *size) {
    *data = NULL;
    *size = 0;
    PT_SCOPED(pt_output_free) pt_output output = {0};
    pt_error *error = add_up(inputs, input_count, options, NULL, &output);
    return pt_publish_error(error ? error : pt_publish_bytes(&output, data, size));
}

static pt_error *start_correlator(const char *binary, proftally_correlator *correlator) {
    PT_TRY(pt_check_linked_object(binary));
    pt_record_source *source = &correlator->source;
    source->origin = PT_FROM_EITHER;
    PT_TRY_ALLOC(source->path = pt_arena_string(&source->arena, pt_string_of(binary)));
    correlator->callback = pt_correlator_of(source);
    return NULL;
}

proftally_error *proftally_correlator_open(const char *binary, proftally_correlator **correlator) {
    *correlator = calloc(1, sizeof **correlator);
    pt_error *error = *correlator ? start_correlator(binary, *correlator) : pt_error_no_memory();
    if (error) {
        proftally_correlator_free(*correlator);
        *correlator = NULL;
    }
    return pt_publish_error(error);
}

void proftally_correlator_free(proftally_correlator *correlator) {
    if (correlator)
        pt_record_source_free(&correlator->source);
    free(correlator);
}
