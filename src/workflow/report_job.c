#include "workflow/report_job.h"

#include "os/parallel.h"
#include "workflow/merge.h"

#include <errno.h>

pt_error *pt_report_start(pt_report_job *job, const pt_report_settings *settings,
                          const pt_messenger *messenger) {
    job->settings = settings;
    job->messenger = messenger;
    job->profiles.folders_hold_other_files = true;
    const pt_words *binaries = &settings->binaries;
    for (size_t i = 0; i < PT_MAX(binaries->count, 1); i++)
        PT_TRY_ALLOC(PT_PUSH(&job->places, binaries->count ? binaries->items[i] : "."));
    PT_TRY(pt_check_gates(settings));
    const pt_rule_settings *rules = &settings->rules;
    if (settings->llvm_totals &&
        (settings->diff || settings->since || settings->baseline || rules->macros.count ||
         rules->lines.count || rules->functions.count))
        return pt_error_new(PT_ERROR_USAGE,
                            "--totals=llvm adds up whole files of one build, so it cannot go with "
                            "a diff, a baseline or the exclusion of lines");
    if (settings->baseline && !pt_modification_time(settings->baseline) &&
        strcmp(settings->baseline, "-") != 0)
        return pt_error_system(ENOENT, settings->baseline);
    return pt_report_sources_start(&job->sources, settings, messenger);
}

pt_error *pt_report_apply_record(pt_report_job *job, const pt_run_record *record) {
    pt_arena *arena = &job->profiles.arena;
    pt_selection *selection = &job->sources.selection;
    bool says_where =
        (record->replaces_places || record->searched.count) && !job->settings->binaries.count;
    if (says_where && !job->has_record && !job->has_plain_input)
        job->places.count = 0;
    job->inputs.is_whole_build = says_where && record->replaces_places && !job->has_plain_input &&
                                 (job->inputs.is_whole_build || !job->has_record);
    if (!says_where && job->has_record && !job->has_plain_input && !job->settings->binaries.count)
        PT_TRY_ALLOC(PT_PUSH(&job->places, "."));
    job->has_record |= says_where;
    job->has_plain_input |= !says_where;
    job->sources.is_refused =
        record->has_doctests ? pt_is_doctest_function : job->sources.is_refused;
    PT_TRY_ALLOC((!says_where || pt_copy_words(&job->places, &record->searched, arena)) &&
                 pt_copy_words(&job->places, &record->places, arena) &&
                 pt_copy_words(&selection->generated, &record->excluded, arena) &&
                 pt_copy_words(&selection->tests, &record->tests, arena));
    return NULL;
}

pt_finder *pt_report_new_finder(pt_report_job *job) {
    pt_finder_free(&job->finder);
    job->finder = (pt_finder){.places = job->places.items,
                              .place_count = job->places.count,
                              .use_debuginfod = true,
                              .threads = pt_requested_threads(job->settings->threads)};
    return &job->finder;
}

static pt_error *merge_by_binary(pt_report_job *job) {
    PT_SCOPED(pt_record_source_free) pt_record_source records = {.origin = PT_FROM_EITHER,
                                                                 .finder = &job->finder};
    pt_correlator correlator = pt_correlator_of(&records);
    pt_merge_options options = {.threads = job->finder.threads,
                                .skip_bad_inputs = job->settings->skip_bad_profiles,
                                .correlator = &correlator,
                                .messenger = job->messenger};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    const pt_merge_input *inputs = job->profiles.files.items;
    size_t count = job->profiles.files.count;
    pt_error *error = pt_merge_by_binary(inputs, count, &options, &job->groups, &outcome);
    if (error && error->path && count > 1)
        pt_error_advise(error, "--failure-mode=all skips bad profiles and reports on the rest");
    PT_TRY(error);

    PT_TRY(pt_tell_outcome(&outcome, inputs, job->messenger));
    if (outcome.skipped.count)
        PT_TRY(PT_SAY_WARNING(job->messenger, "skipped %zu of %zu profiles", outcome.skipped.count,
                              count - outcome.vanished_count));
    if (job->groups.count || job->may_be_untested ||
        job->inputs.is_whole_build) /* a crate may have no test yet */
        return NULL;
    error = pt_error_new(PT_ERROR_NOT_FOUND, "no profile has any counts");
    if (outcome.empty_count)
        pt_error_advise(error,
                        "proftally's runtime keeps the counts of a program that dies; link it with "
                        "$(proftally flags --link)");
    return error;
}

pt_error *pt_report_read(pt_report_job *job) {
    pt_finder *finder = pt_report_new_finder(job);
    PT_TRY(pt_finder_search(finder));
    PT_TRY(merge_by_binary(job));
    return pt_pair_profiles(&job->pairing, &job->groups, finder);
}

pt_error *pt_report_load(pt_report_job *job, pt_report *report) {
    if (job->profiles.files.count || job->may_be_untested) {
        bool is_untested = (job->inputs.is_whole_build || job->may_be_untested) &&
                           job->pairing.binaries.count && !job->pairing.orphans.count;
        PT_TRY(is_untested ? NULL : pt_tell_of_orphans(job));
        job->inputs.pairing = &job->pairing;
        job->inputs.objects = &job->finder.objects;
    }
    PT_SCOPED(pt_record_source_free) pt_record_source records = {.origin = PT_FROM_EITHER,
                                                                 .finder = &job->finder};
    job->correlator = pt_correlator_of(&records);
    job->inputs.correlator = &job->correlator;
    PT_TRY(pt_load_results(&job->sources, &job->inputs, report));
    for (size_t i = 0; i < job->groups.count; i++) /* they have the names */
        pt_arena_adopt(&report->coverage.arena, &job->groups.items[i].profile.arena);
    return NULL;
}

void pt_report_job_free(pt_report_job *job) {
    pt_pairing_free(&job->pairing);
    pt_finder_free(&job->finder);
    pt_profile_groups_free(&job->groups);
    pt_input_list_free(&job->profiles);
    PT_VECTOR_FREE(&job->places);
    pt_test_inputs_free(&job->inputs.tests);
    PT_VECTOR_FREE(&job->inputs.snapshots);
    PT_VECTOR_FREE(&job->inputs.tracefiles);
    pt_report_sources_free(&job->sources);
}
