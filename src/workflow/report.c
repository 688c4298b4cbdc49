/* Sorts the paths that `report` is given into profiles, results and sources. */
#include "workflow/report_job.h"

#include "base/text.h"
#include "coverage/import/lcov.h"
#include "coverage/import/snapshot.h"
#include "os/folder.h"

static pt_string extension_of(const char *path) {
    const char *dot = strrchr(pt_file_name_of(path), '.');
    return pt_string_of(dot ? dot + 1 : "");
}

bool pt_names_source(const char *path) {
    return (pt_language_of(path) != PT_LANGUAGE_OTHER ||
            pt_is_listed(" cs dart go java js jsx kt php pl pm py rb swift ts tsx zig ",
                         extension_of(path))) &&
           !pt_is_folder(path);
}

/* The list for a snapshot or an lcov file, and otherwise NULL. A pipe must not be read twice. */
static pt_words *list_for(pt_report_job *job, const char *path) {
    uint8_t buffer[4096];
    pt_bytes start =
        pt_is_regular_file(path) ? pt_peek_file(path, buffer, sizeof buffer) : (pt_bytes){0};
    if (pt_looks_like_snapshot(start) || pt_is_listed(" tally ", extension_of(path)))
        return &job->inputs.snapshots;
    return pt_looks_like_lcov(start) || pt_is_listed(" info lcov ", extension_of(path))
               ? &job->inputs.tracefiles
               : NULL;
}

static pt_error *add_result(pt_report_job *job, pt_words *list, const char *path) {
    const char *copy = pt_arena_string(&job->profiles.arena, pt_string_of(path));
    PT_TRY_ALLOC(copy && PT_PUSH(list, copy));
    return NULL;
}

static pt_error *add_result_by_name(void *context, const char *path) {
    return pt_is_listed(" tally info lcov ", extension_of(path))
               ? add_result(context, list_for(context, path), path)
               : NULL;
}

/* A run that kept its tests apart has said which they are. */
static pt_error *add_tests(pt_report_job *job, const char *path, size_t first_profile) {
    pt_test_inputs *tests = &job->inputs.tests;
    size_t count_before = tests->starts.count;
    if (pt_is_folder(path) && (job->settings->per_test || job->sources.wants_details))
        PT_TRY(pt_add_journals(tests, &(pt_run_files){path, ""}));
    if (!job->settings->per_test || tests->starts.count > count_before)
        return NULL;
    return pt_add_profiles_as_tests(tests, job->profiles.files.items + first_profile,
                                    job->profiles.files.count - first_profile);
}

/* Results beside profiles were most likely made from them, so only a folder without any gives its
 * own. */
static pt_error *add_profiles(pt_report_job *job, const char *path) {
    /* llvm-cov takes binaries here, so habit leads to this. */
    uint8_t start[PT_OBJECT_MAGIC_SIZE];
    if (pt_is_regular_file(path) && pt_looks_like_object(pt_peek_file(path, start, sizeof start)))
        return pt_error_new(PT_ERROR_USAGE,
                            "%s is a binary, not a profile; pass it as --binaries=%s", path, path);
    pt_input_list *list = &job->profiles;
    size_t count_before = list->files.count;
    PT_TRY(pt_add_input_path(list, path, 1));
    PT_SCOPED(pt_run_record_free) pt_run_record record = {0};
    if (pt_is_folder(path)) {
        if (list->files.count == count_before)
            return pt_walk_folder(path,
                                  &(pt_walk){.visit_file = add_result_by_name, .context = job});
        PT_TRY(pt_run_record_read(path, &record));
        job->inputs.profile_folder = path;
    }
    PT_TRY(pt_report_apply_record(job, &record));
    PT_TRY(add_tests(job, path, count_before));
    if (!list->has_raw || !list->first_indexed)
        return NULL;
    return PT_SAY_WARNING(
        job->messenger,
        "%s is added to the raw profiles beside it; if it was merged from them, name "
        "only the one or the others",
        list->first_indexed);
}

static pt_error *add_path(pt_report_job *job, const char *path) {
    pt_report_sources *sources = &job->sources;
    pt_words *results = pt_is_folder(path) ? NULL : list_for(job, path);
    if (results)
        return add_result(job, results, path);
    if (!pt_names_source(path))
        return add_profiles(job, path);
    PT_TRY(pt_locate_source(&sources->locator, path, &path));
    PT_TRY_ALLOC(PT_PUSH(&sources->listed, path));
    return NULL;
}

static bool has_input(const pt_report_job *job) {
    return job->profiles.files.count || job->inputs.snapshots.count || job->inputs.tracefiles.count;
}

static pt_error *list_inputs(pt_report_job *job, const pt_words *paths) {
    const char *first = NULL;
    for (size_t i = 0; i < paths->count; i++) {
        PT_TRY(add_path(job, paths->items[i]));
        first = first || pt_names_source(paths->items[i]) ? first : paths->items[i];
    }
    if (!first && !has_input(job)) {
        if (!(first = job->settings->profile_folder))
            PT_TRY(pt_find_last_run(&job->profiles.arena, &first));
        if (!first)
            return pt_error_new(PT_ERROR_USAGE,
                                "no profiles given; name files or folders, or collect some with "
                                "'proftally run -- COMMAND'");
        PT_TRY(add_profiles(job, first));
    }
    if (job->settings->llvm_totals && (job->inputs.snapshots.count || job->inputs.tracefiles.count))
        return pt_error_new(PT_ERROR_USAGE,
                            "--totals=llvm needs profiles, not snapshots or lcov files");
    if (has_input(job))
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
    PT_TRY(list_inputs(&job, paths));
    PT_TRY(job.profiles.files.count ? pt_report_read(&job) : NULL);
    return pt_report_load(&job, report);
}
