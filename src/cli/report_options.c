#include "cli/report_options.h"

#include "base/text.h"
#include "cli/settings_file.h"
#include "os/file.h"

#define THRESHOLD(word, kind, metric, what)                                                        \
    {.name = "fail-under-" word,                                                                   \
     .value_name = "PERCENT",                                                                      \
     .help = "Exit with status 2 if less than this share of " what " is covered",                  \
     .real = &pt_report_flags.gate.kind[metric].percent,                                           \
     .given = &pt_report_flags.gate.kind[metric].given}

#define ONE_OUTPUT "--write=FORMAT:PATH adds an output"

pt_report_settings pt_report_flags;
pt_run_settings pt_run_flags;

static const char *settings_path;

/* .json and .xml are missing because several formats have them. */
static void infer_format(pt_report_settings *settings) {
    static const struct {
        const char *ending;
        pt_report_format format;
    } known[] = {{".html", PT_REPORT_HTML},   {".tally", PT_REPORT_SNAPSHOT},
                 {".info", PT_REPORT_LCOV},   {".lcov", PT_REPORT_LCOV},
                 {".md", PT_REPORT_MARKDOWN}, {".svg", PT_REPORT_BADGE}};
    for (size_t i = 0; i < PT_COUNT_OF(known) && settings->output.path && !settings->has_format;
         i++)
        if (pt_ends_with(pt_string_of(settings->output.path), known[i].ending))
            settings->output.format = (int)known[i].format;
}

/* Such an option still counts as given, so it turns off what the settings file says. */
static void drop_if_empty(const char **value) { *value = *value && **value ? *value : NULL; }

static pt_error *complete_settings(const pt_command *command, pt_parsed_arguments *parsed) {
    pt_report_settings *settings = &pt_report_flags;
    drop_if_empty(&settings->baseline);
    drop_if_empty(&settings->diff);
    drop_if_empty(&settings->since);
    infer_format(settings);
    settings->pgo_path = settings->output.path;
    settings->demands_coverage = settings->output.format != PT_REPORT_TEXT ||
                                 settings->writes.count || settings->diff || settings->since ||
                                 settings->baseline || settings->output.hot_count ||
                                 pt_has_threshold(&settings->gate);
    bool is_question = settings->output.hot_count;
    for (size_t i = 0; command->run && i < parsed->positionals.count; i++)
        is_question |= pt_names_source(parsed->positionals.items[i]);
    PT_TRY(pt_apply_settings_file(
        settings_path, is_question,
        (const pt_option *const[]){pt_run_option_table, pt_report_option_table, NULL}, parsed,
        settings));
    infer_format(settings);
    settings->per_test |= command->wrap && pt_run_flags.only_affected;
    settings->demands_coverage |= settings->per_test;
    if (settings->output.format == PT_REPORT_SNAPSHOT && !settings->output.path &&
        pt_is_terminal(PT_STANDARD_OUTPUT))
        return pt_error_new(PT_ERROR_USAGE,
                            "a snapshot is no text; name a file for it with -o FILE.tally");
    return NULL;
}

const pt_option pt_run_option_table[] = {
    {.name = "cargo",
     .help = "When to instrument Cargo's build (default: for cargo test, nextest run, run, bench)",
     .choice = &pt_run_flags.cargo,
     .choices = (const char *const[]){"auto", "always", "never", NULL}},
    {.name = "affected",
     .help = "Run only the tests that --since or --diff can affect, and record them again",
     .flag = &pt_run_flags.only_affected},
    {.name = "from",
     .value_name = "FILE",
     .help = "The snapshot that --affected asks (default: the earlier runs with --per-test)",
     .list = &pt_run_flags.snapshots},
    {0},
};

const pt_option pt_report_option_table[] = {
    {.name = "binaries",
     .value_name = "DIR",
     .help = "Where the programs are: a folder, a file or a .build-id tree (default: .)",
     .list = &pt_report_flags.binaries},
    {.name = "profile-dir",
     .value_name = "DIR",
     .help = "Where 'run' keeps the raw profiles (default: " PT_DEFAULT_PROFILE_FOLDER
             ", which holds only the last run's)",
     .text = &pt_report_flags.profile_folder},
    {.name = "settings",
     .value_name = "FILE",
     .help = "The settings file, or none (default: the nearest proftally.ini)",
     .text = &settings_path,
     .complete = complete_settings},
    {.name = "format",
     .help = "The kind of report (default: by the ending of -o, or text)",
     .choice = &pt_report_flags.output.format,
     .choices = pt_report_format_names,
     .given = &pt_report_flags.has_format,
     .only_once = ONE_OUTPUT},
    {.name = "output",
     .alias = "o",
     .value_name = "FILE",
     .help = "Where the report goes; for html a folder, or one page if it ends with .html",
     .text = &pt_report_flags.output.path,
     .only_once = ONE_OUTPUT},
    {.name = "write",
     .value_name = "FORMAT:PATH",
     .help = "One more output",
     .list = &pt_report_flags.writes},
    {.name = "per-test",
     .help = "Keep each test's coverage apart; for 'report', each raw profile is a test",
     .flag = &pt_report_flags.per_test},
    {.name = "ignore-changes",
     .value_name = "GLOB",
     .help = "Changes to the files that match affect no test",
     .list = &pt_report_flags.ignored_changes},
    {.name = "hot",
     .value_name = "N",
     .help = "List the N lines and functions that ran most, in place of the table",
     .number = &pt_report_flags.output.hot_count},
    {.name = "diff",
     .value_name = "FILE",
     .help = "Report only on the lines that this unified diff changes; - is standard input",
     .text = &pt_report_flags.diff},
    {.name = "since",
     .value_name = "REF",
     .help = "The same for git's changes since the merge base with REF",
     .text = &pt_report_flags.since},
    {.name = "baseline",
     .value_name = "FILE",
     .help = "Compare with this snapshot or lcov file",
     .text = &pt_report_flags.baseline},
    {.name = "fail-on-drop",
     .value_name = "POINTS",
     .help = "Exit with status 2 if line coverage is more than this far below the baseline's",
     .real = &pt_report_flags.largest_drop.percent,
     .given = &pt_report_flags.largest_drop.given},
    THRESHOLD("lines", together, PT_METRIC_LINES, "lines"),
    THRESHOLD("functions", together, PT_METRIC_FUNCTIONS, "functions"),
    THRESHOLD("regions", together, PT_METRIC_REGIONS, "regions"),
    THRESHOLD("branches", together, PT_METRIC_BRANCHES, "branch outcomes"),
    THRESHOLD("mcdc", together, PT_METRIC_MCDC, "MC/DC conditions"),
    THRESHOLD("file-lines", each_file, PT_METRIC_LINES, "any file's lines"),
    THRESHOLD("file-functions", each_file, PT_METRIC_FUNCTIONS, "any file's functions"),
    THRESHOLD("file-regions", each_file, PT_METRIC_REGIONS, "any file's regions"),
    THRESHOLD("file-branches", each_file, PT_METRIC_BRANCHES, "any file's branch outcomes"),
    THRESHOLD("file-mcdc", each_file, PT_METRIC_MCDC, "any file's MC/DC conditions"),
    {.name = "include",
     .value_name = "GLOB",
     .help = "Count only the sources that match",
     .list = &pt_report_flags.selection.included},
    {.name = "exclude",
     .value_name = "GLOB",
     .help = "Leave out the sources that match",
     .list = &pt_report_flags.selection.excluded},
    {.name = "exclude-macro",
     .value_name = "GLOB",
     .help = "Leave out each use of the macros whose names match",
     .list = &pt_report_flags.rules.macros},
    {.name = "exclude-line",
     .value_name = "REGEX",
     .help = "Leave out the lines whose text matches",
     .list = &pt_report_flags.rules.lines},
    {.name = "exclude-function",
     .value_name = "REGEX",
     .help = "Leave out the functions whose names match, mangled or not",
     .list = &pt_report_flags.rules.functions},
    {.name = "include-assertions",
     .help = "Count the failing side of assertions, and unreachable code",
     .flag = &pt_report_flags.rules.include_assertions},
    {.name = "include-tests",
     .help = "Count Rust's tests, benches, examples and build scripts",
     .flag = &pt_report_flags.rules.include_tests},
    {.name = "totals",
     .help = "With llvm, add up as llvm-cov does, which knows no excluded lines",
     .choice = &pt_report_flags.llvm_totals,
     .choices = (const char *const[]){"exact", "llvm", NULL}},
    {.name = "all-sources",
     .help = "Include system and dependency sources, and those outside the project",
     .flag = &pt_report_flags.selection.all_sources},
    {.name = "ignore-filename-regex",
     .value_name = "REGEX",
     .help = "Leave out the sources whose paths match",
     .list = &pt_report_flags.selection.ignored},
    {.name = "source-root",
     .value_name = "DIR",
     .help = "The project's folder (default: the checkout that holds the current folder)",
     .text = &pt_report_flags.source_root},
    {.name = "path-equivalence",
     .value_name = "FROM,TO",
     .help = "Sources that were compiled in FROM are now in TO",
     .list = &pt_report_flags.path_equivalences},
    {.name = "project-title",
     .value_name = "TEXT",
     .help = "The heading of an HTML report",
     .text = &pt_report_flags.output.title},
    {.name = "show-expansions",
     .help = "In HTML, show a fold for every macro use, and write each in full",
     .flag = &pt_report_flags.output.show_expansions},
    {.name = "show-instantiations",
     .help = "In HTML, count instantiations, and write each in full",
     .flag = &pt_report_flags.output.show_instantiations},
    {.name = "failure-mode",
     .help = "Fail if any profile is damaged (the default), or only if all are",
     .choice = &pt_report_flags.skip_bad_profiles,
     .choices = (const char *const[]){"any", "all", NULL}},
    {.name = "num-threads",
     .alias = "j",
     .value_name = "N",
     .help = "How many threads to use (default: one per processor)",
     .number = &pt_report_flags.threads},
    {0},
};
