#include "workflow/run.h"

#include "workflow/merge.h"
#include "workflow/run_places.h"
#include "workflow/run_pools.h"
#include "workflow/tests.h"

static pt_error *no_profile_error(pt_report_job *job, const pt_run *run) {
    pt_error *error = pt_error_new(PT_ERROR_NOT_FOUND, "'%s' wrote no profile", run->command[0]);
    if (run->cargo.is_active)
        return pt_error_advise(error, "no test or program of the workspace ran");
    pt_finder *finder = pt_report_new_finder(job);
    pt_error_free(pt_finder_search(finder));
    if (finder->binaries.count)
        return pt_error_advise(error,
                               "%s is instrumented; check that the command runs it, and passes "
                               "LLVM_PROFILE_FILE on unchanged",
                               finder->binaries.items[0].path);
    pt_error_advise(error, "found no instrumented program in '%s'", job->places.items[0]);
    if (pt_is_regular_file("Cargo.toml"))
        pt_error_advise(error, "if the command starts Cargo, --cargo=always instruments that");
    pt_error_advise(error, PT_HOW_TO_INSTRUMENT);
    return pt_error_advise(error,
                           "for PGO, use -fprofile-generate or RUSTFLAGS=-Cprofile-generate");
}

/* IR instrumentation, or front-end instrumentation without a coverage mapping. */
static bool is_pgo_build(const pt_report_job *job) {
    const pt_pairing *pairing = &job->pairing;
    bool none_is_mapped = job->finder.binaries.count && !pairing->binaries.count;
    for (size_t i = 0; i < job->finder.binaries.count; i++) /* its mapping may be too old to pair */
        none_is_mapped &= !pt_binary_has(&job->finder.binaries.items[i], PT_SECTION_COVERAGE_FILES);
    bool is_pgo = !pairing->paired_count && !job->settings->demands_coverage;
    for (size_t i = 0; i < pairing->orphans.count; i++) {
        const pt_orphan *orphan = &pairing->orphans.items[i];
        is_pgo &= orphan->group->profile.variant & PT_VARIANT_IR || orphan->unmapped ||
                  (!orphan->build_id.size && none_is_mapped);
    }
    return is_pgo;
}

static pt_error *write_pgo_profile(pt_report_job *job, pt_run_result *result) {
    const char *path = job->settings->pgo_path;
    pt_merge_settings settings = {.output = path ? path : PT_DEFAULT_PGO_PROFILE,
                                  .threads = job->settings->threads};
    PT_TRY(pt_check_merge_settings(&settings));
    if (!path && pt_is_link(settings.output))
        return pt_default_is_linked(settings.output, "-o FILE");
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

static pt_error *write_report(pt_report_job *job, const pt_run *run, pt_run_result *result) {
    PT_SCOPED(pt_report_free) pt_report report = {0};
    job->inputs.profile_folder = run->folder.path;
    job->inputs.notes_sources = true;
    PT_TRY(pt_report_load(job, &report));
    pt_totals sum;
    PT_TRY(pt_report_write_all(&report, job->settings, job->messenger, true, &sum));
    PT_TRY(pt_warn_of_shared_pools(job, &run->noted));
    result->kind = PT_RUN_REPORTED;
    PT_TRY(report.tests.tests.count ? pt_keep_tests(run->folder.path, &report.tests, job->messenger)
                                    : NULL);
    result->misses = pt_apply_gates(&report, job->settings, &sum, job->messenger);
    return NULL;
}

static pt_error *conclude(pt_report_job *job, pt_run *run, pt_run_result *result) {
    if (!job->profiles.files.count && !job->may_be_untested)
        return no_profile_error(job, run);
    if (job->settings->per_test)
        PT_TRY(pt_add_journals(&job->inputs.tests, &run->folder.own));
    if (job->settings->per_test && !job->inputs.tests.starts.count)
        PT_TRY(job->may_be_untested
                   ? PT_SAY_NOTE(job->messenger, "no test is affected")
                   : pt_error_advise(
                         pt_error_new(PT_ERROR_NOT_FOUND,
                                      "'%s' ran no test that --per-test could tell apart",
                                      run->command[0]),
                         "give it ctest, 'meson test', 'cargo test', 'cargo nextest run' or a "
                         "googletest or Catch2 program, or start each test with 'proftally test "
                         "NAME -- COMMAND'"));
    pt_error *error = pt_report_read(job);
    error = error ? error : pt_find_strays(job, run);
    if (!error && is_pgo_build(job))
        return write_pgo_profile(job, result);
    return pt_error_advise(error ? error : write_report(job, run, result),
                           "the profiles are kept; 'proftally report %s' reads them again",
                           run->folder.path);
}

static pt_error *start_command(pt_report_job *job, pt_run *run, pt_child_ending *ending) {
    const pt_cargo_build *cargo = &run->cargo;
    PT_SCOPED(pt_vector_release) pt_words variables = {0};
    bool by_build_id = !cargo->instruments && pt_can_pool_by_build_id(job, run->command);
    PT_TRY(pt_add_run_variables(&run->folder, by_build_id, &variables));
    PT_TRY_ALLOC(pt_copy_words(&variables, &cargo->variables, &run->folder.arena));
    const char *const *command = cargo->is_active ? cargo->command.items : run->command;
    if (job->settings->per_test) {
        run->tests.folder = &run->folder;
        run->tests.cargo_settings = cargo->workspace.settings;
        PT_TRY(pt_start_per_test(&run->tests, command, &variables));
    }
    PT_TRY_ALLOC(PT_PUSH(&variables, NULL));
    return job->settings->per_test ? pt_run_per_test(&run->tests, variables.items, ending)
                                   : pt_run_in_foreground(command, variables.items, ending);
}

static pt_error *find_unaffected_tests(pt_report_job *job, pt_run *run, const pt_words *snapshots) {
    if (!job->sources.has_diff)
        return pt_error_new(PT_ERROR_USAGE, "--affected needs --since=REF or --diff=FILE");
    pt_arena *arena = &run->folder.arena;
    const char *kept = pt_kept_tests_path(run->folder.path, arena);
    PT_TRY_ALLOC(kept);
    if (!snapshots->count && !pt_is_regular_file(kept))
        return PT_SAY_NOTE(job->messenger, "all tests are selected: no run has recorded them yet");
    pt_test_question question = {.snapshots =
                                     snapshots->count ? *snapshots : (pt_words){&kept, 1, 1},
                                 .changes = &job->sources.changes};
    PT_SCOPED(pt_test_answer_free) pt_test_answer answer = {0};
    PT_TRY(pt_load_tests(&question.snapshots, job->settings, &answer));
    PT_TRY(pt_ask_tests(&question, job->settings, job->messenger, &answer));
    for (size_t i = 0; i < answer.index.tests.count; i++) {
        const char *name = answer.index.tests.items[i].name;
        if (*name && !pt_is_chosen(&answer.choice, i))
            PT_TRY(pt_leave_test_out(&run->tests, &answer.index.tests.items[i], arena));
    }
    size_t count = run->tests.unaffected.count;
    job->may_be_untested = run->tests.is_selective = count > 0;
    PT_TRY(count
               ? PT_SAY_NOTE(job->messenger,
                             "leaving out %zu of %zu known tests, which the changes do not affect",
                             count, count + answer.order.count)
               : NULL);
    return snapshots->count ? pt_keep_tests(run->folder.path, &answer.index, job->messenger) : NULL;
}

pt_error *pt_run_command(const char *const *command, const pt_run_settings *how,
                         const pt_report_settings *settings, const pt_messenger *messenger,
                         pt_child_ending *ending, pt_run_result *result) {
    *result = (pt_run_result){.kind = PT_RUN_INTERRUPTED};
    PT_SCOPED(pt_report_job_free) pt_report_job job = {0};
    PT_SCOPED(pt_run_free) pt_run run = {.command = command};
    PT_TRY(pt_report_start(&job, settings, messenger));
    PT_TRY(pt_cargo_prepare(&run.cargo, command, (pt_cargo_mode)how->cargo));
    const char *folder =
        settings->profile_folder ? settings->profile_folder : PT_DEFAULT_PROFILE_FOLDER;
    if (!settings->profile_folder && pt_is_link(folder))
        return pt_default_is_linked(folder, "--profile-dir=DIR");
    PT_TRY(pt_error_advise(pt_run_folder_open(&run.folder, folder, !settings->profile_folder),
                           "--profile-dir=DIR chooses another place for the profiles"));
    PT_TRY(how->only_affected ? find_unaffected_tests(&job, &run, &how->snapshots) : NULL);
    pt_error *error = start_command(&job, &run, ending);
    if (error) { /* which is the one to tell */
        pt_error_free(pt_bring_files_home(&run.folder));
        return error;
    }
    PT_TRY(pt_bring_files_home(&run.folder));
    PT_TRY(pt_gather_run(&job, &run));
    if (ending->interrupted && ending->exit_code)
        return PT_SAY_NOTE(messenger, "interrupted; 'proftally report %s' reports on what ran",
                           folder);
    return conclude(&job, &run, result);
}
