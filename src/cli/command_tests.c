#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/report_options.h"
#include "cli/settings_file.h"
#include "os/output_file.h"
#include "report/export/test_lists.h"
#include "workflow/tests.h"

static pt_test_question question;
static int format;
static const char *unique_to, *settings_path;

static pt_error *complete_settings(const pt_command *command, pt_parsed_arguments *parsed) {
    (void)command;
    return pt_apply_settings_file(
        settings_path, true,
        (const pt_option *const[]){pt_run_option_table, pt_report_option_table, NULL}, parsed,
        &pt_report_flags);
}

static pt_error *put_unique_lines(pt_output *output, const pt_test_index *index) {
    if (format > PT_LIST_JSON)
        return pt_error_new(PT_ERROR_USAGE, "--unique-to lists lines, so it makes no filter");
    PT_SCOPED(pt_vector_release) pt_source_ranges ranges = {0};
    PT_TRY(pt_ask_for_unique_lines(&question, &pt_report_flags, index, unique_to, &ranges));
    pt_put_source_ranges(output, &ranges, format == PT_LIST_JSON);
    return NULL;
}

static pt_error *run_tests(const pt_words *places) {
    question.places = *places;
    PT_SCOPED(pt_test_answer_free) pt_test_answer answer = {0};
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_load_tests(&question.snapshots, &pt_report_flags, &answer));
    PT_TRY(unique_to ? NULL : pt_ask_tests(&question, &pt_report_flags, &pt_console, &answer));
    PT_TRY(pt_output_open(&output, "-"));
    PT_TRY(unique_to ? put_unique_lines(&output, &answer.index)
           : format == PT_LIST_LCOV
               ? pt_put_test_tracefile(&output, &answer.index, &answer.order, answer.root)
               : pt_put_test_list(&output, (pt_test_list_format)format, &answer.choice,
                                  &answer.order, answer.is_of_changes));
    return pt_output_finish(&output);
}

static const pt_option options[] = {
    {.name = "from",
     .value_name = "FILE",
     .help = "Ask this snapshot, and not the last run; later ones replace tests of earlier ones",
     .list = &question.snapshots},
    {.name = "function",
     .value_name = "NAME",
     .help = "The tests that ran this function",
     .list = &question.functions},
    {.name = "diff",
     .value_name = "FILE",
     .help = "The tests that this unified diff can affect; - is standard input",
     .text = &pt_report_flags.diff},
    {.name = "since",
     .value_name = "REF",
     .help = "The same for git's changes since the merge base with REF",
     .text = &pt_report_flags.since},
    {.name = "ignore-changes",
     .value_name = "GLOB",
     .help = "Changes to the files that match affect no test",
     .list = &pt_report_flags.ignored_changes},
    {.name = "minimal",
     .help = "A small, quick set with the same line and branch coverage, best first",
     .flag = &question.minimal},
    {.name = "exclude",
     .value_name = "GLOB",
     .help = "With --minimal, the sources that match need not be covered",
     .list = &pt_report_flags.selection.excluded},
    {.name = "unique-to",
     .value_name = "TEST",
     .help = "List the lines that this test ran and no other did",
     .text = &unique_to},
    {.name = "format",
     .help = "Names (the default), JSON, lcov, or a runner's arguments, quoted for xargs or eval",
     .choice = &format,
     .choices = pt_test_list_format_names},
    {.name = "profile-dir",
     .value_name = "DIR",
     .help = "The folder of the run (default: the nearest " PT_DEFAULT_PROFILE_FOLDER ")",
     .text = &pt_report_flags.profile_folder},
    {.name = "source-root",
     .value_name = "DIR",
     .help = "The project's folder (default: the checkout that holds the current folder)",
     .text = &pt_report_flags.source_root},
    {.name = "settings",
     .value_name = "FILE",
     .help = "The settings file, or none (default: the nearest proftally.ini)",
     .text = &settings_path,
     .complete = complete_settings},
    {0},
};

const pt_command pt_command_tests = {
    .name = "tests",
    .summary = "List the tests that ran some code, or that a change can affect",
    .usage = "[options] [FILE[:LINE[-LINE]]...]",
    .description =
        "Asks the tests that 'proftally run --per-test' has recorded, or those of a\n"
        "snapshot, and prints the names of all that answer any of the questions. With no\n"
        "question it lists them all. No binary is needed.\n"
        "\n"
        "For a change, a test is selected when in doubt, and so is each that has failed.\n",
    .tables = (const pt_option *const[]){options, NULL},
    .run = run_tests,
};
