#include "workflow/inspect.h"

#include "os/output_file.h"
#include "os/parallel.h"
#include "profile/combine.h"
#include "profile/correlate/correlate.h"
#include "profile/input/read.h"

#include <inttypes.h>

static pt_error *refuse_counter_only(void *context, const pt_correlation_request *request,
                                     pt_correlation *found) {
    (void)context;
    (void)request;
    (void)found;
    return pt_error_new(PT_ERROR_USAGE, "holds only counters; first merge it with --binary-file or "
                                        "--debug-info naming the program that wrote it");
}

static pt_error *read_profile(const char *path, pt_profile *profile) {
    return pt_profile_read(path, &(pt_correlator){refuse_counter_only, NULL}, profile);
}

static pt_error *open_output(pt_output *output, const char *path, const char *const *inputs,
                             size_t input_count) {
    for (size_t i = 0; i < input_count; i++)
        if (inputs[i] && pt_same_file(path, inputs[i]))
            return pt_error_in_file(
                pt_error_new(PT_ERROR_USAGE, "the output would replace an input"), path);
    return pt_output_open(output, path);
}

pt_error *pt_run_show(const char *path, const char *debug_info, const pt_show_settings *settings,
                      const char *output_path, const pt_messenger *messenger) {
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(open_output(&output, output_path, (const char *[]){path, debug_info}, 2));
    PT_SCOPED(pt_profile_free) pt_profile profile = {0};
    if (debug_info) {
        PT_TRY(pt_show_debug_info(debug_info, settings, messenger, &output));
    } else {
        PT_TRY(read_profile(path, &profile));
        PT_TRY(pt_show_profile(&profile, settings, &output));
    }
    return pt_output_finish(&output);
}

enum { BASE, TEST, SIDE_COUNT };

typedef struct {
    const char *const *paths;
    pt_profile profiles[SIDE_COUNT];
} pair;

static void pair_free(pair *sides) {
    pt_profile_free(&sides->profiles[BASE]);
    pt_profile_free(&sides->profiles[TEST]);
}

static pt_error *read_side(void *context, size_t side, unsigned worker) {
    (void)worker;
    pair *sides = context;
    return read_profile(sides->paths[side], &sides->profiles[side]);
}

pt_error *pt_run_overlap(const char *const paths[2], const pt_overlap_settings *settings,
                         const char *output_path) {
    PT_SCOPED(pair_free) pair sides = {.paths = paths};
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_parallel_for(0, SIDE_COUNT, read_side, &sides));
    PT_TRY(open_output(&output, output_path, paths, SIDE_COUNT));

    pt_overlap_options choices = {
        .context_sensitive = settings->context_sensitive,
        .report_cutoff = settings->value_cutoff,
        .report_name = pt_string_of(settings->function),
        .report = settings->has_cutoff || *settings->function ? pt_put_function_overlap : NULL,
        .context = &output,
    };
    pt_overlap overlap;
    PT_TRY(pt_overlap_profiles(&sides.profiles[BASE], &sides.profiles[TEST], &choices, &overlap));
    pt_put_program_overlap(&output, &overlap, paths[BASE], paths[TEST]);
    return pt_output_finish(&output);
}

pt_error *pt_run_order(const char *path, uint64_t test_traces, const char *output_path,
                       const pt_messenger *messenger) {
    PT_SCOPED(pt_profile_free) pt_profile profile = {0};
    PT_TRY(read_profile(path, &profile));
    if (test_traces && test_traces >= profile.traces.count)
        return pt_error_new(PT_ERROR_USAGE,
                            "--num-test-traces must be smaller than the total number of traces: "
                            "expected: < %zu, actual: %" PRIu64,
                            profile.traces.count, test_traces);
    if (profile.traces.count == 0)
        PT_TRY(PT_SAY_WARNING(
            messenger,
            "%s: no temporal traces; build with -fprofile-generate -ftemporal-profile to "
            "record them",
            path));
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(open_output(&output, output_path, &path, 1));

    const pt_trace *traces = profile.traces.items;
    size_t training = profile.traces.count - (size_t)test_traces;
    PT_SCOPED(pt_vector_release) pt_function_order order = {0};
    PT_TRY(pt_order_functions(traces, training, &order));
    uint64_t area = 0;
    if (test_traces)
        PT_TRY(pt_page_fault_area(&order, traces + training, (size_t)test_traces, &area));
    pt_put_function_order(&output, &profile, &order, test_traces ? &area : NULL);
    return pt_output_finish(&output);
}

static pt_error *add_binary(const char *path, pt_profile *build) {
    PT_SCOPED(pt_object_close) pt_object object = {0};
    PT_TRY(pt_open_linked_object(&object, path));
    bool is_instrumented = false;
    for (size_t i = 0; i < object.images.count; i++) {
        const pt_image *image = &object.images.items[i];
        if (!image->is_device && pt_image_find(image, PT_SECTION_COUNTERS)) {
            is_instrumented = true;
            PT_TRY(pt_list_instrumented_functions(image, build));
        }
    }
    if (is_instrumented)
        return NULL;
    return pt_error_in_file(pt_error_new(PT_ERROR_NOT_FOUND,
                                         "not instrumented; build today's source with the flags "
                                         "that made the profile, such as %s, and check that",
                                         build->variant & PT_VARIANT_IR
                                             ? "-O2 -fprofile-generate"
                                             : "-fprofile-instr-generate"),
                            path);
}

pt_error *pt_run_check(const pt_words *paths, const pt_check_settings *settings,
                       const char *output_path, const pt_messenger *messenger) {
    const char *path = paths->items[0];
    PT_SCOPED(pt_profile_free) pt_profile as_read = {0};
    PT_SCOPED(pt_profile_free) pt_profile summed = {0};
    const pt_profile *profile = &as_read;
    PT_TRY(read_profile(path, &as_read));
    PT_TRY(pt_without_repeats(&profile, &summed));

    PT_SCOPED(pt_profile_free) pt_profile build = {.variant = profile->variant};
    for (size_t i = 1; i < paths->count; i++)
        PT_TRY(add_binary(paths->items[i], &build));
    PT_SCOPED(pt_staleness_free) pt_staleness found = {0};
    PT_TRY(pt_measure_staleness(profile, &build, &found));
    if (found.total < 1)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_NOT_FOUND,
                         "it has no counts for this kind of build, so there is nothing to check"),
            path);

    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(open_output(&output, output_path, paths->items, paths->count));
    pt_put_staleness(&output, path, &found, settings->top_count);
    PT_TRY(pt_output_finish(&output));
    if (found.function_counts[PT_FUNCTION_MATCHES] == 0)
        PT_TRY(PT_SAY_NOTE(messenger,
                           "no function matches: is this the same program, built with the same "
                           "instrumentation flags?"));
    if (100 * pt_stale_counts(&found) <= settings->fail_over * found.total)
        return NULL;
    return pt_error_new(PT_ERROR_THRESHOLD,
                        "more than %g%% of the counts are stale; collect a new profile",
                        settings->fail_over);
}
