#include "workflow/run.h"

#include "os/process.h"
#include "workflow/merge.h"
#include "workflow/run_folder.h"
#include "workflow/run_pools.h"

/* The command itself may be the instrumented program, and lie outside the current folder. */
static pt_error *add_command_to_places(pt_report_job *job, const char *name) {
    const char *path = pt_find_in_path(name, &job->profiles.arena);
    PT_SCOPED(pt_object_close) pt_object object = {0};
    pt_error_free(path ? pt_object_open(&object, path) : NULL);
    if (object.images.count)
        PT_TRY_ALLOC(PT_PUSH(&job->places, path));
    return NULL;
}

static pt_error *no_profile_error(pt_report_job *job, const char *command) {
    pt_error *error = pt_error_new(PT_ERROR_NOT_FOUND, "'%s' wrote no profile", command);
    pt_finder *finder = pt_report_new_finder(job);
    pt_error_free(pt_finder_search(finder));
    if (finder->binaries.count)
        return pt_error_advise(error,
                               "%s is instrumented; check that the command runs it, and passes "
                               "LLVM_PROFILE_FILE on unchanged",
                               finder->binaries.items[0].path);
    pt_error_advise(error, "found no instrumented program in '%s'", job->places.items[0]);
    pt_error_advise(error, PT_HOW_TO_INSTRUMENT);
    return pt_error_advise(error,
                           "for PGO, use -fprofile-generate or RUSTFLAGS=-Cprofile-generate");
}

/* Whether an option asks for something that only a coverage build can give. */
static bool asks_for_coverage(const pt_report_settings *settings) {
    bool asks = settings->output.format != PT_REPORT_TEXT || settings->diff;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        asks |= settings->thresholds[metric].given;
    return asks;
}

/* IR instrumentation, or front-end instrumentation without a coverage mapping. */
static bool is_pgo_build(const pt_report_job *job) {
    const pt_pairing *pairing = &job->pairing;
    bool none_is_mapped = job->finder.binaries.count && !pairing->binaries.count;
    bool is_pgo = !pairing->paired_count && !asks_for_coverage(job->settings);
    for (size_t i = 0; i < pairing->orphans.count; i++) {
        const pt_orphan *orphan = &pairing->orphans.items[i];
        is_pgo &= orphan->group->profile.variant & PT_VARIANT_IR || orphan->unmapped ||
                  (!orphan->build_id.size && none_is_mapped);
    }
    return is_pgo;
}

static pt_error *write_pgo_profile(pt_report_job *job, pt_run_result *result) {
    const char *path = job->settings->output.path;
    pt_merge_settings settings = {.output = path ? path : PT_DEFAULT_PGO_PROFILE,
                                  .threads = job->settings->threads};
    PT_TRY(pt_check_merge_settings(&settings));
    PT_SCOPED(pt_profile_free) pt_profile merged = {0};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    for (size_t i = 0; i < job->groups.count; i++)
        PT_TRY(pt_profile_absorb(&merged, &job->groups.items[i].profile));
    PT_TRY(pt_profile_settle(&merged, &outcome.conflicts));
    PT_TRY(pt_tell_outcome(&outcome, NULL, job->messenger));
    *result = (pt_run_result){.kind = PT_RUN_MERGED,
                              .profile_path = settings.output,
                              .is_ir = merged.variant & PT_VARIANT_IR};
    return pt_conclude_merge(&settings, &merged, (pt_merge_counts){0}, job->messenger);
}

static pt_error *write_report(pt_report_job *job, pt_run_result *result) {
    PT_SCOPED(pt_report_free) pt_report report = {0};
    PT_TRY(pt_report_load(job, &report));
    PT_TRY(pt_report_write(&report, &job->settings->output, job->messenger, &result->sum));
    result->kind = PT_RUN_REPORTED;
    return pt_warn_of_shared_pools(job);
}

static pt_error *conclude(pt_report_job *job, const pt_run_folder *folder, const char *command,
                          pt_run_result *result) {
    PT_TRY(pt_run_folder_list(folder, &job->profiles));
    PT_TRY(add_command_to_places(job, command));
    if (!job->profiles.files.count)
        return no_profile_error(job, command);
    pt_error *error = pt_report_read(job);
    if (!error && is_pgo_build(job))
        return write_pgo_profile(job, result);
    return pt_error_advise(error ? error : write_report(job, result),
                           "the profiles are kept; 'proftally report %s' reads them again",
                           folder->path);
}

pt_error *pt_run_command(const char *const *command, const char *profile_folder,
                         const pt_report_settings *settings, const pt_messenger *messenger,
                         pt_child_ending *ending, pt_run_result *result) {
    *result = (pt_run_result){.kind = PT_RUN_INTERRUPTED};
    PT_SCOPED(pt_report_job_free) pt_report_job job = {0};
    PT_SCOPED(pt_run_folder_close) pt_run_folder folder = {0};
    PT_TRY(pt_report_start(&job, settings, messenger));
    PT_TRY(pt_error_advise(pt_run_folder_open(&folder, profile_folder),
                           "--profile-dir=DIR chooses another place for the profiles"));

    PT_SCOPED(pt_output_free) pt_output variable = {0};
    pt_put_profile_variable(&variable, &folder, pt_can_pool_by_build_id(&job));
    PT_TRY(pt_output_finish(&variable));
    PT_TRY(pt_run_in_foreground(command, (const char *[]){variable.data, NULL}, ending));
    if (ending->interrupted && ending->exit_code)
        return PT_SAY_NOTE(messenger, "interrupted; 'proftally report %s' reports on what ran",
                           folder.path);
    return conclude(&job, &folder, command[0], result);
}
