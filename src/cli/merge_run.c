#include "cli/merge_run.h"

#include "cli/frame/messages.h"

static void print_warning(void *context, proftally_warning_kind kind, const char *message) {
    pt_merge_run *run = context;
    pt_progress_end(&run->progress);
    run->skipped += kind == PROFTALLY_WARNING_SKIPPED_INPUT;
    pt_warn("%s%s%s", run->place ? run->place : "", run->place ? ": " : "", message);
}

static void show_progress(void *context, size_t done, size_t total) {
    pt_merge_run *run = context;
    run->show_progress(&run->progress, done, total);
}

pt_error *pt_merge_run_start(pt_merge_run *run, const pt_merge_settings *settings,
                             const pt_merge_input *inputs, size_t input_count) {
    PT_TRY(pt_correlation_start(&run->correlation));
    PT_TRY_ALLOC(run->inputs = calloc(input_count + 1, sizeof *run->inputs));
    for (size_t i = 0; i < input_count; i++)
        run->inputs[i] = (proftally_input){.path = inputs[i].path, .weight = inputs[i].weight};

    pt_merge_options on_screen = {0};
    pt_progress_start(&run->progress, &on_screen);
    run->show_progress = on_screen.progress;
    run->correlator.callback = run->correlation.callback;
    run->trace_limits = (proftally_trace_limits){settings->trace_limits.max_length,
                                                 settings->trace_limits.max_count};
    run->options = (proftally_merge_options){
        .size = sizeof run->options,
        .threads = pt_import_threads(settings->threads),
        .warn = print_warning,
        .context = run,
        .progress = run->show_progress ? show_progress : NULL,
        .trace_limits = &run->trace_limits,
        .correlator = run->correlation.correlator ? &run->correlator : NULL,
        .skip_bad_inputs = settings->failure_mode != PT_FAIL_IF_ANY,
        .accept_huge_counters = settings->failure_mode == PT_FAIL_NEVER,
    };
    return NULL;
}

void pt_merge_run_end(pt_merge_run *run) {
    pt_correlation_finish(&run->correlation);
    free(run->inputs);
}

int pt_merge_status(proftally_error *error, size_t input_count) {
    if (!error)
        return 0;
    pt_fail("%s", proftally_error_message(error));
    if (proftally_error_path(error) && input_count > 1 &&
        proftally_error_kind_of(error) != PROFTALLY_ERROR_INCOMPATIBLE)
        pt_note("no profile was written; --failure-mode=all skips bad files and merges the rest");
    proftally_error_free(error);
    return 1;
}

int pt_conclude_merge(const pt_merge_settings *settings, proftally_profile *merged, size_t skipped,
                      size_t input_count) {
    int status = skipped == input_count && settings->failure_mode == PT_FAIL_IF_ALL
                     ? pt_fail("no profile can be merged")
                     : pt_exit_status(pt_write_merged(settings, &merged->model));
    proftally_profile_free(merged);
    if (status == 0 && skipped)
        pt_warn("%zu of %zu input%s %s skipped", skipped, input_count, pt_plural(input_count),
                skipped == 1 ? "was" : "were");
    return status;
}
