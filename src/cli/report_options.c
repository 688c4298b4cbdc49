#include "cli/report_options.h"

#define THRESHOLD(word, metric, what)                                                              \
    {.name = "fail-under-" word,                                                                   \
     .value_name = "PERCENT",                                                                      \
     .help = "Exit with status 2 if less than this share of " what " is covered",                  \
     .real = &pt_report_flags.thresholds[metric].percent,                                          \
     .given = &pt_report_flags.thresholds[metric].given}

pt_report_settings pt_report_flags;

const pt_option pt_report_option_table[] = {
    {.name = "binaries",
     .value_name = "DIR",
     .help = "Where the programs are: a folder, a file or a .build-id tree (default: .)",
     .list = &pt_report_flags.binaries},
    {.name = "format",
     .help = "The kind of report (default: text)",
     .choice = &pt_report_flags.output.format,
     .choices =
         (const char *const[]){"text", "html", "lcov", "json", "cobertura", "markdown", NULL}},
    {.name = "output",
     .alias = "o",
     .value_name = "FILE",
     .help = "Where the report goes; for html a folder, or one page if it ends with .html",
     .text = &pt_report_flags.output.path},
    {.name = "diff",
     .value_name = "FILE",
     .help = "Report only on the lines that this unified diff changes; - is standard input",
     .text = &pt_report_flags.diff},
    THRESHOLD("lines", PT_METRIC_LINES, "lines"),
    THRESHOLD("functions", PT_METRIC_FUNCTIONS, "functions"),
    THRESHOLD("regions", PT_METRIC_REGIONS, "regions"),
    THRESHOLD("branches", PT_METRIC_BRANCHES, "branch outcomes"),
    THRESHOLD("mcdc", PT_METRIC_MCDC, "MC/DC conditions"),
    {.name = "all-sources",
     .help = "Include system and dependency sources, and those outside the project",
     .flag = &pt_report_flags.all_sources},
    {.name = "ignore-filename-regex",
     .value_name = "REGEX",
     .help = "Leave out the sources whose paths match",
     .list = &pt_report_flags.ignored_paths},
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
     .help = "In HTML, let each macro use fold out",
     .flag = &pt_report_flags.output.show_expansions},
    {.name = "show-instantiations",
     .help = "In HTML, let each instantiation of a template or generic fold out",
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
