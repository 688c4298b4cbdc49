/* Lists and adds up the inputs of a merge. merge_output.c writes the sum. */
#include "workflow/merge.h"

#include "os/output_file.h"
#include "os/parallel.h"
#include "profile/input/partial.h"

pt_error *pt_list_merge_inputs(pt_merge_settings *settings, const pt_words *paths,
                               pt_input_list *list) {
    list->excluded = settings->output;
    for (size_t i = 0; i < paths->count; i++)
        PT_TRY(pt_add_input_path(list, paths->items[i], 1));
    for (size_t i = 0; i < settings->weighted_inputs.count; i++)
        PT_TRY(pt_add_weighted_input(list, settings->weighted_inputs.items[i]));
    if (settings->input_list && *settings->input_list)
        PT_TRY(pt_add_listed_inputs(list, settings->input_list));
    for (size_t i = 0; i < list->files.count; i++)
        settings->output_is_an_input |=
            pt_is_same_input(list->files.items[i].path, settings->output);
    return NULL;
}

pt_error *pt_write_input_list(const pt_input_list *list, const char *path) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, path));
    for (size_t i = 0; i < list->files.count; i++) {
        pt_put_u64(&output, list->files.items[i].weight);
        pt_putf(&output, ",%s\n", list->files.items[i].path);
    }
    return pt_output_finish(&output);
}

pt_error *pt_no_inputs_error(void) {
    return pt_error_new(PT_ERROR_USAGE,
                        "no input files specified; 'merge --help' shows how to name them");
}

/* What is wrong with the options, or NULL. */
static const char *find_misuse(const pt_correlation_settings *settings) {
    bool searches = settings->debuginfod || settings->folders.count;
    if (settings->debug_info && settings->binary_file)
        return "give only one of --debug-info and --binary-file";
    if ((settings->debug_info || settings->binary_file) && (searches || settings->has_origin))
        return "--debug-info and --binary-file name the binary, so they do not go with "
               "--correlate, --debug-file-directory or --debuginfod, which look for it";
    if (searches && !settings->has_origin)
        return "--debug-file-directory and --debuginfod need --correlate=debug-info or "
               "--correlate=binary";
    if (settings->has_origin && !searches)
        return "--correlate needs --debug-file-directory or --debuginfod";
    return NULL;
}

static pt_error *start_correlation(pt_merge_setup *setup, const pt_correlation_settings *settings,
                                   const pt_messenger *messenger) {
    const char *misuse = find_misuse(settings);
    if (misuse)
        return pt_error_new(PT_ERROR_USAGE, "%s", misuse);
    const char *path = settings->debug_info ? settings->debug_info : settings->binary_file;
    if (!path && !settings->has_origin)
        return NULL;
    if (path)
        PT_TRY(pt_check_linked_object(path));

    setup->finder = (pt_finder){.debug_folders = settings->folders.items,
                                .debug_folder_count = settings->folders.count,
                                .use_debuginfod = settings->debuginfod};
    setup->source = (pt_record_source){
        .origin = settings->binary_file ? PT_FROM_SECTIONS : (pt_record_origin)settings->origin,
        .path = path,
        .finder = &setup->finder,
        .warnings = {.messenger = messenger, .limit = settings->max_warnings},
    };
    setup->correlator = pt_correlator_of(&setup->source);
    setup->options.correlator = &setup->correlator;
    return NULL;
}

pt_error *pt_merge_setup_start(pt_merge_setup *setup, const pt_merge_settings *settings,
                               const pt_messenger *messenger) {
    setup->options = (pt_merge_options){
        .threads = pt_requested_threads(settings->threads),
        .trace_limits = &settings->trace_limits,
        .trace_seed = settings->trace_seed,
        .skip_bad_inputs = settings->failure_mode != PT_FAIL_IF_ANY,
        .accept_huge_counters = settings->failure_mode == PT_FAIL_NEVER,
    };
    return start_correlation(setup, &settings->correlation, messenger);
}

pt_error *pt_tell_finder_problem(const pt_finder *finder, const pt_messenger *messenger) {
    const pt_error *problem = finder->debuginfod_problem;
    return problem ? pt_say_error(messenger, PT_MESSAGE_WARNING, problem) : NULL;
}

void pt_merge_setup_finish(pt_merge_setup *setup) {
    pt_error_free(pt_tell_finder_problem(&setup->finder, setup->source.warnings.messenger));
    pt_record_warnings_finish(&setup->source.warnings);
    pt_record_source_free(&setup->source);
    pt_finder_free(&setup->finder);
}

pt_error *pt_add_up(const pt_merge_input *inputs, size_t input_count, pt_merge_options options,
                    const pt_messenger *messenger, pt_profile *sum, pt_merge_counts *counts) {
    options.messenger = messenger;
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    PT_TRY(pt_merge(inputs, input_count, &options, sum, &outcome));
    if (counts) {
        counts->inputs += input_count - outcome.vanished_count;
        counts->skipped += outcome.skipped.count;
    }
    return pt_tell_outcome(&outcome, inputs, messenger);
}

pt_error *pt_add_up_partial(const pt_merge_input *inputs, size_t input_count,
                            pt_merge_options options, const pt_messenger *messenger,
                            pt_output *output, pt_merge_counts *counts) {
    /*
     * Whether a temporal trace is sampled depends on how many equal traces all the inputs have,
     * which only the last step knows. So every trace is passed on.
     */
    pt_trace_limits limits = {.max_length = options.trace_limits ? options.trace_limits->max_length
                                                                 : PT_DEFAULT_TRACE_LENGTH,
                              .max_count = UINT64_MAX};
    options.trace_limits = &limits;
    options.leave_unsettled = true;
    PT_SCOPED(pt_profile_free) pt_profile sum = {0};
    PT_TRY(pt_add_up(inputs, input_count, options, messenger, &sum, counts));
    pt_write_partial(&sum, output);
    return pt_output_finish(output);
}

pt_error *pt_advise_skipping(pt_error *error, uint64_t input_count) {
    if (!error || !error->path || input_count < 2 || error->code == PT_ERROR_INCOMPATIBLE)
        return error;
    return pt_error_advise(
        error, "no profile was written; --failure-mode=all skips bad files and merges the rest");
}

static pt_error *add_up_list(const pt_merge_settings *settings, const pt_input_list *list,
                             const pt_messenger *messenger, pt_profile *sum,
                             pt_merge_counts *counts) {
    PT_SCOPED(pt_merge_setup_finish) pt_merge_setup setup = {0};
    PT_TRY(pt_merge_setup_start(&setup, settings, messenger));
    size_t count = list->files.count;
    return pt_advise_skipping(
        pt_add_up(list->files.items, count, setup.options, messenger, sum, counts), count);
}

pt_error *pt_merge_files(const pt_merge_settings *settings, const pt_input_list *list,
                         const pt_messenger *messenger) {
    PT_TRY(pt_check_merge_settings(settings));
    PT_SCOPED(pt_profile_free) pt_profile sum = {0};
    pt_merge_counts counts = {0};
    PT_TRY(add_up_list(settings, list, messenger, &sum, &counts));
    return pt_conclude_merge(settings, &sum, counts, messenger);
}
