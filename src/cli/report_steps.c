#include "cli/report_steps.h"

#include "cli/frame/messages.h"
#include "cli/merge_messages.h"
#include "profile/correlate/correlate.h"

int pt_report_start(pt_report_job *job, const pt_report_settings *settings) {
    job->settings = settings;
    const pt_words *binaries = &settings->binaries;
    for (size_t i = 0; i < PT_MAX(binaries->count, 1); i++)
        if (!PT_PUSH(&job->places, binaries->count ? binaries->items[i] : "."))
            return pt_exit_status(pt_error_no_memory());
    return pt_exit_status(pt_check_thresholds(settings)) ||
           pt_exit_status(pt_report_sources_start(&job->sources, settings));
}

pt_finder *pt_report_new_finder(pt_report_job *job) {
    pt_finder_free(&job->finder);
    job->finder = (pt_finder){.places = job->places.items,
                              .place_count = job->places.count,
                              .use_debuginfod = true,
                              .threads = (unsigned)PT_MIN(job->settings->threads, UINT16_MAX)};
    return &job->finder;
}

static int merge_by_binary(pt_report_job *job) {
    PT_SCOPED(pt_record_source_free) pt_record_source records = {.origin = PT_FROM_EITHER,
                                                                 .finder = &job->finder};
    pt_correlator correlator = pt_correlator_of(&records);
    pt_merge_options options = {.threads = job->finder.threads,
                                .skip_bad_inputs = job->settings->skip_bad_profiles,
                                .correlator = &correlator};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    const pt_merge_input *inputs = job->profiles.files.items;
    size_t count = job->profiles.files.count;
    pt_progress progress;
    pt_progress_start(&progress, &options);
    pt_error *error = pt_merge_by_binary(inputs, count, &options, &job->groups, &outcome);
    pt_progress_end(&progress);
    bool is_skippable = error && error->path && count > 1;
    if (pt_exit_status(error)) {
        if (is_skippable)
            pt_note("--failure-mode=all skips bad profiles and reports on the rest");
        return 1;
    }
    pt_warn_of_outcome(&outcome, inputs);
    if (outcome.skipped.count)
        pt_warn("skipped %zu of %zu profiles", outcome.skipped.count, count);
    if (job->groups.count)
        return 0;
    pt_fail("no profile has any counts");
    if (outcome.empty_count)
        pt_note("proftally's runtime keeps the counts of a program that dies; link it with "
                "$(proftally flags --link)");
    return 1;
}

int pt_report_read(pt_report_job *job) {
    pt_finder *finder = pt_report_new_finder(job);
    return pt_exit_status(pt_finder_search(finder)) || merge_by_binary(job) ||
           pt_exit_status(pt_pair_profiles(&job->pairing, &job->groups, finder));
}

int pt_report_write(pt_report_job *job) {
    return pt_report_orphans(job) ||
           pt_exit_status(pt_report_load(&job->sources, &job->pairing, &job->coverage)) ||
           pt_exit_status(pt_report_output(job));
}

void pt_report_job_free(pt_report_job *job) {
    pt_coverage_free(&job->coverage);
    pt_pairing_free(&job->pairing);
    pt_finder_free(&job->finder);
    pt_profile_groups_free(&job->groups);
    pt_input_list_free(&job->profiles);
    PT_VECTOR_FREE(&job->places);
    pt_report_sources_free(&job->sources);
}
