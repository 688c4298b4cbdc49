#include "base/escape.h"
#include "base/text.h"
#include "cli/child.h"
#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/merge_messages.h"
#include "cli/merge_steps.h"
#include "cli/report_steps.h"
#include "cli/run_folder.h"
#include "cli/run_pools.h"
#include "profile/combine.h"
#include "report/text/overview.h"

#include <unistd.h>

#define DEFAULT_PGO_PROFILE "proftally.profdata"

static const char *profile_folder;

static const pt_option run_options[] = {
    {.name = "profile-dir",
     .value_name = "DIR",
     .help = "Where to keep the raw profiles (default: " PT_DEFAULT_PROFILE_FOLDER
             ", which holds only the last run's)",
     .text = &profile_folder},
    {0},
};

/* The file that a shell would run for `name`, or NULL. */
static char *find_in_path(const char *name, pt_arena *arena) {
    const char *variable = getenv("PATH");
    pt_string folders = pt_string_of(strchr(name, '/') || !variable ? "" : variable);
    PT_SCOPED(pt_output_free) pt_output path = {0};
    do {
        pt_string folder;
        pt_split(folders, ':', &folder, &folders);
        path.size = 0;
        pt_putf(&path, "%.*s%s%s%c", PT_STRING_ARGS(folder), folder.size ? "/" : "", name, '\0');
        if (!path.error_number && access(path.data, X_OK) == 0)
            return pt_arena_string(arena, pt_string_of(path.data));
    } while (folders.size);
    return NULL;
}

/* The command itself may be the instrumented program, and lie outside the current folder. */
static pt_error *add_command_to_places(pt_report_job *job, const char *name) {
    const char *path = find_in_path(name, &job->profiles.arena);
    PT_SCOPED(pt_object_close) pt_object object = {0};
    pt_error_free(path ? pt_object_open(&object, path) : NULL);
    if (object.images.count)
        PT_TRY_ALLOC(PT_PUSH(&job->places, path));
    return NULL;
}

static int fail_without_profile(pt_report_job *job, const char *command) {
    pt_fail("'%s' wrote no profile", command);
    pt_finder *finder = pt_report_new_finder(job);
    pt_error_free(pt_finder_search(finder));
    if (finder->binaries.count) {
        pt_note("%s is instrumented; check that the command runs it, and passes "
                "LLVM_PROFILE_FILE on unchanged",
                finder->binaries.items[0].path);
    } else {
        pt_note("found no instrumented program in '%s'", job->places.items[0]);
        pt_tell_how_to_instrument();
        pt_note("for PGO, use -fprofile-generate or RUSTFLAGS=-Cprofile-generate");
    }
    return 1;
}

/* IR instrumentation, or front-end instrumentation without a coverage mapping. */
static bool is_pgo_build(const pt_report_job *job) {
    const pt_pairing *pairing = &job->pairing;
    bool none_is_mapped = job->finder.binaries.count && !pairing->binaries.count;
    bool is_pgo = !pairing->paired_count && !pt_asks_for_coverage(job->settings);
    for (size_t i = 0; i < pairing->orphans.count; i++) {
        const pt_orphan *orphan = &pairing->orphans.items[i];
        is_pgo &= orphan->group->profile.variant & PT_VARIANT_IR || orphan->unmapped ||
                  (!orphan->build_id.size && none_is_mapped);
    }
    return is_pgo;
}

static pt_error *print_use_flags(const char *path, bool is_ir) {
    /* Compilers run in other folders. */
    PT_SCOPED(pt_free_pointer) char *absolute = realpath(path, NULL);
    pt_string word = pt_string_of(absolute ? absolute : path);
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    pt_putf(&output, "Wrote %s. To optimise with it, rebuild with\n  clang %s", path,
            is_ir ? "-fprofile-use=" : "-fprofile-instr-use=");
    pt_put_shell_word(&output, word);
    if (is_ir) {
        pt_put(&output, "\n  rustc -Cprofile-use=");
        pt_put_shell_word(&output, word);
    } else {
        pt_put(&output, "\nFor a coverage report instead, build with -fcoverage-mapping as well.");
    }
    pt_put_char(&output, '\n');
    return pt_output_finish(&output);
}

static pt_error *write_pgo_profile(pt_report_job *job) {
    pt_merge_settings settings = pt_merge_flags;
    settings.output = job->settings->output ? job->settings->output : DEFAULT_PGO_PROFILE;
    settings.threads = job->settings->threads;
    PT_TRY(pt_check_merge_settings(&settings));
    PT_SCOPED(pt_profile_free) pt_profile merged = {0};
    PT_SCOPED(pt_merge_outcome_free) pt_merge_outcome outcome = {0};
    for (size_t i = 0; i < job->groups.count; i++)
        PT_TRY(pt_profile_absorb(&merged, &job->groups.items[i].profile));
    PT_TRY(pt_profile_settle(&merged, &outcome.conflicts));
    pt_warn_of_outcome(&outcome, NULL);
    PT_TRY(pt_write_merged(&settings, &merged));
    return print_use_flags(settings.output, merged.variant & PT_VARIANT_IR);
}

/* A run ends with a summary even if the report went to a file. */
static pt_error *print_summary(const pt_report_job *job) {
    const char *path = job->settings->output;
    if (path ? strcmp(path, "-") == 0 : job->settings->format != PT_REPORT_HTML)
        return NULL;
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    pt_put_terminal_totals(&output,
                           &(pt_overview){.sum = job->sum, .only_changes = job->settings->diff});
    return pt_output_finish(&output);
}

static int conclude(pt_report_job *job, const pt_run_folder *folder, const char *command) {
    if (pt_exit_status(pt_run_folder_list(folder, &job->profiles)) ||
        pt_exit_status(add_command_to_places(job, command)))
        return 1;
    if (!job->profiles.files.count)
        return fail_without_profile(job, command);
    int failed = pt_report_read(job);
    if (!failed && is_pgo_build(job))
        return pt_exit_status(write_pgo_profile(job));
    if (failed || pt_report_write(job)) {
        pt_note("the profiles are kept; 'proftally report %s' reads them again", folder->path);
        return 1;
    }
    if (pt_exit_status(pt_warn_of_shared_pools(job)) || pt_exit_status(print_summary(job)))
        return 1;
    return pt_apply_thresholds(job->settings, &job->sum);
}

static int run_and_report(const pt_words *command, child_result *result) {
    PT_SCOPED(pt_report_job_free) pt_report_job job = {0};
    PT_SCOPED(pt_run_folder_close) pt_run_folder folder = {0};
    if (pt_report_start(&job, &pt_report_flags))
        return 1;
    if (pt_exit_status(pt_run_folder_open(&folder, profile_folder))) {
        pt_note("--profile-dir=DIR chooses another place for the profiles");
        return 1;
    }
    PT_SCOPED(pt_output_free) pt_output variable = {0};
    pt_put_profile_variable(&variable, &folder, pt_can_pool_by_build_id(&job));
    if (pt_exit_status(pt_output_finish(&variable)) ||
        pt_exit_status(child_run(command->items, (const char *[]){variable.data, NULL}, result)))
        return 1;
    if (result->interrupted && result->exit_code) {
        pt_note("interrupted; 'proftally report %s' reports on what ran", folder.path);
        return 1;
    }
    return conclude(&job, &folder, command->items[0]);
}

static int run_run(const pt_words *command) {
    if (!command->count)
        return pt_fail("no command given; try 'proftally run -- make test'");
    child_result result = {0};
    int status = run_and_report(command, &result);
    return result.exit_code ? child_exit_alike(&result) : status;
}

const pt_command pt_command_run = {
    .name = "run",
    .summary = "Run a command, collect its profiles and report on them",
    .usage = "[options] -- COMMAND [ARGUMENT...]",
    .description =
        "Runs COMMAND with LLVM_PROFILE_FILE set to a pooled pattern, so that any number of\n"
        "processes leave a few files per binary. A coverage build ends with a report, as\n"
        "from 'proftally report'. A PGO build ends with the merged profile, " DEFAULT_PGO_PROFILE
        "\nunless -o names another, and the flag that uses it.\n"
        "\n"
        "If COMMAND fails, its exit status or signal is passed on. Otherwise the status is\n"
        "that of 'proftally report'.\n",
    .tables = (const pt_option *const[]){run_options, pt_report_option_table, NULL},
    .wraps_command = true,
    .run = run_run,
};
