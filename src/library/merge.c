/* Merging, in one step or in several. */
#include "library/boundary.h"

#include "library/outcome.h"
#include "profile/input/partial.h"

static pt_error *import_inputs(const proftally_input *given, size_t count, pt_merge_input *inputs) {
    for (size_t i = 0; i < count; i++) {
        if (!given[i].path && !given[i].data)
            return pt_error_new(PT_ERROR_USAGE, "input %zu has neither a path nor data", i);
        inputs[i] = (pt_merge_input){.path = given[i].path ? given[i].path : PT_NAME_OF_MEMORY,
                                     .weight = PT_MAX(given[i].weight, UINT64_C(1)),
                                     .memory = {given[i].data, given[i].size}};
    }
    return NULL;
}

static pt_error *add_up(const proftally_input *given_inputs, size_t count,
                        const proftally_merge_options *given_options, bool partial,
                        pt_profile *sum) {
    proftally_merge_options given = {0};
    PT_TRY(pt_import_options(given_options, &given, sizeof given));
    PT_SCOPED(pt_free_pointer) pt_merge_input *inputs = calloc(count + 1, sizeof *inputs);
    PT_TRY_ALLOC(inputs);
    PT_TRY(import_inputs(given_inputs, count, inputs));

    pt_trace_limits limits = {PT_DEFAULT_TRACE_LENGTH, PT_DEFAULT_TRACE_COUNT};
    if (given.trace_limits)
        limits = (pt_trace_limits){given.trace_limits->max_length, given.trace_limits->max_count};
    /* A trace's lot depends on its copies in all inputs, so only the last step can draw. */
    if (partial)
        limits.max_count = UINT64_MAX;
    pt_merge_options options = {.threads = pt_import_threads(given.threads),
                                .skip_bad_inputs = given.skip_bad_inputs,
                                .accept_huge_counters = given.accept_huge_counters,
                                .leave_unsettled = partial,
                                .trace_limits = &limits,
                                .correlator = given.correlator ? &given.correlator->callback : NULL,
                                .progress = given.progress,
                                .progress_context = given.context};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    PT_TRY(pt_merge(inputs, count, &options, sum, &outcome));
    return given.warn ? pt_describe_outcome(&outcome, inputs, given.warn, given.context) : NULL;
}

proftally_error *proftally_merge(const proftally_input *inputs, size_t input_count,
                                 const proftally_merge_options *options,
                                 proftally_profile **merged) {
    *merged = calloc(1, sizeof **merged);
    pt_error *error = *merged ? add_up(inputs, input_count, options, false, &(*merged)->model)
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
    PT_SCOPED(pt_profile_free) pt_profile sum = {0};
    pt_error *error = add_up(inputs, input_count, options, true, &sum);
    if (error)
        return pt_publish_error(error);
    PT_SCOPED(pt_output_free) pt_output output = {0};
    pt_write_partial(&sum, &output);
    return pt_publish_error(pt_publish_bytes(&output, data, size));
}

static pt_error *start_correlator(const char *binary, proftally_correlator *correlator) {
    /* A wrong path is reported here, rather than as the fault of a profile. */
    PT_SCOPED(pt_object_close) pt_object object = {0};
    PT_TRY(pt_open_linked_object(&object, binary));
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
