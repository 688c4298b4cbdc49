#include "workflow/report_job.h"

#include "os/folder.h"
#include "os/parallel.h"
#include "workflow/merge.h"

pt_error *pt_report_start(pt_report_job *job, const pt_report_settings *settings,
                          const pt_messenger *messenger) {
    job->settings = settings;
    job->messenger = messenger;
    job->profiles.folders_hold_other_files = true;
    const pt_words *binaries = &settings->binaries;
    for (size_t i = 0; i < PT_MAX(binaries->count, 1); i++)
        PT_TRY_ALLOC(PT_PUSH(&job->places, binaries->count ? binaries->items[i] : "."));
    PT_TRY(pt_check_thresholds(settings->thresholds));
    return pt_report_sources_start(&job->sources, settings, messenger);
}

pt_error *pt_report_apply_record(pt_report_job *job, const pt_run_record *record) {
    pt_arena *arena = &job->profiles.arena;
    if (record->replaces_places && !job->settings->binaries.count)
        job->places.count = 0;
    PT_TRY_ALLOC(pt_copy_words(&job->places, &record->places, arena) &&
                 pt_copy_words(&job->sources.run_included, &record->included, arena) &&
                 pt_copy_words(&job->sources.run_excluded, &record->excluded, arena) &&
                 pt_copy_words(&job->sources.run_tests, &record->tests, arena));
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
    if (job->groups.count)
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
    PT_TRY(pt_tell_of_orphans(job));
    PT_TRY(pt_report_sources_load(&job->sources, &job->pairing, report));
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
    pt_report_sources_free(&job->sources);
}

static pt_error *add_profiles(pt_report_job *job, const char *path) {
    /* llvm-cov takes binaries here, so habit leads to this. Pipes must not be read twice. */
    uint8_t start[PT_OBJECT_MAGIC_SIZE];
    if (pt_is_regular_file(path) && pt_looks_like_object(pt_peek_file(path, start, sizeof start)))
        return pt_error_new(PT_ERROR_USAGE,
                            "%s is a binary, not a profile; pass it as --binaries=%s", path, path);
    if (pt_is_folder(path)) {
        PT_SCOPED(pt_run_record_free) pt_run_record record = {0};
        PT_TRY(pt_run_record_read(path, &record));
        PT_TRY(pt_report_apply_record(job, &record));
    }
    pt_input_list *list = &job->profiles;
    PT_TRY(pt_add_input_path(list, path, 1));
    if (!list->has_raw || !list->first_indexed)
        return NULL;
    return PT_SAY_WARNING(
        job->messenger,
        "%s is added to the raw profiles beside it; if it was merged from them, name "
        "only the one or the others",
        list->first_indexed);
}

static pt_error *list_profiles(pt_report_job *job, const pt_words *paths) {
    const char *first = paths->count ? paths->items[0] : NULL;
    if (!first)
        PT_TRY(pt_find_last_run(&job->profiles.arena, &first));
    if (!first)
        return pt_error_new(PT_ERROR_USAGE,
                            "no profiles given; name files or folders, or collect some with "
                            "'proftally run -- COMMAND'");
    for (size_t i = 0; i < PT_MAX(paths->count, 1); i++)
        PT_TRY(add_profiles(job, i ? paths->items[i] : first));
    if (job->profiles.files.count)
        return NULL;
    return pt_error_advise(
        pt_error_new(PT_ERROR_NOT_FOUND,
                     "found no profiles in '%s'; 'proftally run -- COMMAND' runs a program and "
                     "collects them",
                     first),
        PT_HOW_TO_INSTRUMENT);
}

pt_error *pt_report_build(const pt_words *paths, const pt_report_settings *settings,
                          const pt_messenger *messenger, pt_report *report) {
    PT_SCOPED(pt_report_job_free) pt_report_job job = {0};
    PT_TRY(pt_report_start(&job, settings, messenger));
    PT_TRY(list_profiles(&job, paths));
    PT_TRY(pt_report_read(&job));
    return pt_report_load(&job, report);
}
