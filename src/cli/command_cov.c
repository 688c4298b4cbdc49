/* llvm-cov's report, show and export, with its options. */
#include "base/text.h"
#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "os/file.h"
#include "os/output_file.h"
#include "report/demangle.h"
#include "report/export/export.h"
#include "report/html/html.h"
#include "report/text/summary_table.h"
#include "report/text/text.h"
#include "workflow/cov.h"

#include <stdatomic.h>
#include <time.h>

enum { FORMAT_TEXT, FORMAT_HTML, FORMAT_LCOV };

static struct {
    pt_cov_settings load;
    pt_listing_options show;
    pt_export_options export;
    int format, branch_style;
    pt_words demangler;
    const char *folder, *watermarks;
    uint64_t tab_size;
    bool demangle, colors_given, function_tables, unify_instantiations, created_time;
    bool line_counts_given, counts_or_regions, function_summary, unrun_vectors;
} settings = {
    .load.debuginfod = true,
    .show = {.instantiations = true, .region_summary = true, .branch_summary = true},
    .branch_style = -1,
    .tab_size = 2,
    .unify_instantiations = true,
    .created_time = true,
    .function_summary = true,
};

// clang-format off
static const pt_option input_options[] = {
    {"instr-profile", .value_name = "FILE", .text = &settings.load.profile,
     .help = "The profile: indexed, raw or text"},
    {"empty-profile", .flag = &settings.load.empty_profile,
     .help = "Report as if nothing had run, instead of reading a profile"},
    {"object", .value_name = "FILE", .list = &settings.load.objects,
     .help = "Another program, library, object file or archive"},
    {"sources", .value_name = "FILE", .list = &settings.load.filters.sources,
      .help = "Only these source files and folders"},
    {"ignore-filename-regex", .value_name = "REGEX", .list = &settings.load.filters.ignored_files,
     .help = "Leave out the source files whose paths match"},
    {"include-filename-regex", .value_name = "REGEX", .list = &settings.load.filters.included_files,
     .help = "Only the source files whose paths match one of these"},
    {"arch", .value_name = "NAME", .list = &settings.load.architectures,
     .help = "The architecture of all objects, or of each in turn"},
    {"path-equivalence", .value_name = "FROM,TO", .list = &settings.load.equivalences,
     .help = "Sources that were compiled under FROM are now under TO"},
    {"compilation-dir", .value_name = "DIR", .text = &settings.load.compilation_dir,
     .help = "The base of relative source paths"},
    {"debug-file-directory", .value_name = "DIR", .list = &settings.load.debug_folders,
     .help = "A folder with a .build-id tree, in which to find the profile's binaries"},
    {"debuginfod", .flag = &settings.load.debuginfod,
     .help = "Ask the servers in DEBUGINFOD_URLS for the profile's binaries (default: on)"},
    {"check-binary-ids", .flag = &settings.load.check_binary_ids,
     .help = "Fail unless every binary of the profile is found"},
    {"totals", .choice = &settings.load.totals,
     .choices = (const char *const[]){"listing", "llvm", NULL},
     .help = "Totals that agree with the listing (default), or llvm-cov's"},
    {"num-threads", .alias = "j", .value_name = "N", .number = &settings.load.threads,
     .help = "How many threads to use (default: one per processor)"},
    {"dump", .flag = &settings.load.all_warnings,
     .help = "Name every mismatched function, not only the first ten"},
    {"dump-collected-objects", .flag = &settings.load.dump_objects,
     .help = "Only print the objects that were given"},
    {"dump-collected-paths", .flag = &settings.load.dump_paths,
     .help = "Only print the source files that were given"},
    {0},
};

#define BOUND(bound) .value_name = "PERCENT", .real = &settings.load.filters.bound.percent, \
                     .given = &settings.load.filters.bound.given

static const pt_option function_options[] = {
    {"name", .value_name = "TEXT", .list = &settings.load.filters.names,
     .help = "Show only functions whose mangled names contain TEXT"},
    {"name-regex", .value_name = "REGEX", .list = &settings.load.filters.name_patterns,
     .help = "Show only functions whose mangled names match"},
    {"name-allowlist", .value_name = "FILE", .list = &settings.load.filters.name_lists,
     .help = "Show only functions that FILE lists as allowlist_fun:GLOB"},
    {"line-coverage-gt", BOUND(lines_above), .help = "Show only functions with more line coverage"},
    {"line-coverage-lt", BOUND(lines_below), .help = "Show only functions with less line coverage"},
    {"region-coverage-gt", BOUND(regions_above),
     .help = "Show only functions with more region coverage"},
    {"region-coverage-lt", BOUND(regions_below),
     .help = "Show only functions with less region coverage"},
    {0},
};

static const pt_option output_options[] = {
    {"format", .choice = &settings.format,
     .choices = (const char *const[]){"text", "html", "lcov", NULL},
     .help = "text, which is JSON for export; html for show; lcov for export"},
    {"use-color", .alias = "color", .flag = &settings.show.colors, .given = &settings.colors_given,
     .help = "Colour text (default: on a terminal)"},
    {"demangle", .flag = &settings.demangle,
     .help = "Demangle C++ and Rust names in text, as HTML always does"},
    {"Xdemangler", .value_name = "WORD", .list = &settings.demangler,
     .help = "A program that demangles names; repeat it for each argument"},
    {"show-region-summary", .flag = &settings.show.region_summary,
     .help = "Regions in summaries (default: on)"},
    {"show-function-summary", .flag = &settings.function_summary,
     .help = "Functions in summaries (default: on)"},
    {"show-branch-summary", .flag = &settings.show.branch_summary,
     .help = "Branches in summaries (default: on)"},
    {"show-mcdc-summary", .flag = &settings.show.mcdc_summary, .help = "MC/DC in summaries"},
    {"show-instantiation-summary", .flag = &settings.show.instantiation_summary,
     .help = "Instantiations in summaries"},
    {"show-mcdc-non-executed-vectors", .flag = &settings.unrun_vectors,
     .help = "With -show-mcdc and in JSON, also the test vectors that did not run"},
    {"summary-only", .flag = &settings.export.summary_only, .help = "Export only the totals of files"},
    {0},
};

static const pt_option report_options[] = {
    {"show-functions", .flag = &settings.function_tables,
     .help = "A row for each function of the given sources"},
    {0},
};

static const pt_option show_options[] = {
    {"output-dir", .alias = "o", .value_name = "DIR", .text = &settings.folder,
     .help = "Write an index and a page per file into DIR"},
    {"show-line-counts", .flag = &settings.show.line_counts, .given = &settings.line_counts_given,
     .help = "The count of each line (default: on, without -show-regions)"},
    {"show-regions", .flag = &settings.show.region_counts, .help = "The count of each region"},
    {"show-line-counts-or-regions", .flag = &settings.counts_or_regions,
     .help = "Line counts, and region counts where they differ"},
    {"show-branches", .choice = &settings.branch_style,
     .choices = (const char *const[]){"count", "percent", NULL},
     .help = "How often each condition was true and false"},
    {"show-mcdc", .flag = &settings.show.mcdc, .help = "The MC/DC table of each decision"},
    {"show-expansions", .flag = &settings.show.expansions, .help = "Each macro under its use"},
    {"show-instantiations", .flag = &settings.show.instantiations,
     .help = "Each instantiation under its template (default: on)"},
    {"show-directory-coverage", .flag = &settings.show.directory_coverage,
     .help = "An index for each folder"},
    {"show-created-time", .flag = &settings.created_time,
     .help = "The time of the profile on each page (default: on)"},
    {"binary-counters", .flag = &settings.show.binary_counts, .help = "1 for every count above 0"},
    {"project-title", .value_name = "TEXT", .text = &settings.show.title,
     .help = "A title for each page"},
    {"tab-size", .value_name = "N", .number = &settings.tab_size,
     .help = "The width of a tab in HTML (default: 2)"},
    {"coverage-watermark", .value_name = "HIGH,LOW", .text = &settings.watermarks,
     .help = "The percentages that count as good and as poor in HTML (default: 100,80)"},
    {0},
};

static const pt_option export_options[] = {
    {"skip-functions", .flag = &settings.export.skip_functions, .help = "Leave out functions"},
    {"skip-expansions", .flag = &settings.export.skip_expansions,
     .help = "Leave macro expansions out of JSON"},
    {"skip-branches", .flag = &settings.export.skip_branches, .help = "Leave branches out of lcov"},
    {"unify-instantiations", .flag = &settings.unify_instantiations,
     .help = "Add up the branches of instantiations in lcov (default: on)"},
    {0},
};
// clang-format on

typedef pt_error *report_writer(const pt_coverage *coverage, pt_output *output);

static atomic_bool ran_out_of_memory;

static void print_warning(void *unused, pt_error *problem) {
    (void)unused;
    if (pt_demote_to_warning(&pt_console, problem))
        ran_out_of_memory = true;
}

static bool terminal_has_colors(void) {
    const char *terminal = getenv("TERM");
    return pt_is_terminal(PT_STANDARD_OUTPUT) &&
           (terminal ? strcmp(terminal, "dumb") != 0 : pt_system.is_windows) && !getenv("NO_COLOR");
}

static pt_error *dump_inputs(const pt_words *arguments) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    PT_TRY(pt_cov_dump_inputs(&settings.load, arguments, &pt_console, &output));
    return pt_output_finish(&output);
}

static pt_error *load_and_write(const pt_words *arguments, pt_cov_needs needs, bool prints_names,
                                report_writer *write_report) {
    if (settings.load.dump_objects || settings.load.dump_paths)
        return dump_inputs(arguments);
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    PT_TRY(pt_cov_load(&settings.load, arguments, needs, &pt_console, &coverage));

    pt_listing_options *show = &settings.show;
    show->colors = settings.colors_given ? show->colors : terminal_has_colors() && !settings.folder;
    show->binary_counts |= coverage.binary_counts;
    show->hides_function_summary = !settings.function_summary;
    show->warn = print_warning;
    static pt_demangled_names results;
    pt_error *error = NULL;
    if (prints_names && settings.demangler.count) {
        show->context = &results;
        show->put_name = pt_put_demangler_result;
        error = pt_run_demangler(&settings.demangler, &coverage, &results);
    } else if (settings.demangle || settings.format == FORMAT_HTML) {
        show->put_name = pt_put_demangled_name;
    }
    PT_SCOPED(pt_output_free) pt_output output = {0};
    error = error ? error : pt_output_open(&output, "-");
    error = error ? error : write_report(&coverage, &output);
    pt_demangled_names_free(&results);
    if (!error && ran_out_of_memory)
        error = pt_error_no_memory();
    return error ? error : pt_output_finish(&output);
}

static pt_error *write_tables(const pt_coverage *coverage, pt_output *output) {
    return settings.function_tables ? pt_put_function_summaries(output, coverage, &settings.show)
                                    : pt_put_file_summaries(output, coverage, &settings.show);
}

static pt_error *run_report(const pt_words *arguments) {
    if (settings.format != FORMAT_TEXT)
        return pt_error_new(PT_ERROR_USAGE,
                            "'report' writes only text; use 'show' for html and 'export' for lcov");
    pt_cov_needs needs = {.names = settings.function_tables, .sources = settings.function_tables};
    return load_and_write(arguments, needs, settings.function_tables, write_tables);
}

static pt_error *write_listing(const pt_coverage *coverage, pt_output *output) {
    if (settings.format == FORMAT_HTML)
        return settings.folder
                   ? pt_html_write_folder(coverage, &settings.show, settings.folder, NULL)
                   : pt_html_write_page(coverage, &settings.show, output, NULL);
    return settings.folder ? pt_text_write_folder(coverage, &settings.show, settings.folder)
                           : pt_text_write_listing(coverage, &settings.show, output);
}

static bool parse_watermarks(const char *text, pt_listing_options *show) {
    char *end;
    show->high_watermark = strtod(text, &end);
    if (end == text || *end != ',')
        return false;
    show->low_watermark = strtod(text = end + 1, &end);
    return end != text && !*end && 0 <= show->low_watermark &&
           show->low_watermark < show->high_watermark && show->high_watermark <= 100;
}

static const char *time_of_profile(void) {
    static char text[32];
    time_t seconds = (time_t)(pt_modification_time(settings.load.profile) / 1000000000);
    struct tm local;
    return seconds && pt_calendar_time(seconds, true, &local) &&
                   strftime(text, sizeof text, "%Y-%m-%d %H:%M", &local)
               ? text
               : NULL;
}

static pt_error *run_show(const pt_words *arguments) {
    pt_listing_options *show = &settings.show;
    if (settings.format == FORMAT_LCOV)
        return pt_error_new(PT_ERROR_USAGE, "the lcov format is for 'export'");
    if (!parse_watermarks(settings.watermarks ? settings.watermarks : "100,80", show))
        return pt_error_new(
            PT_ERROR_USAGE,
            "-coverage-watermark takes HIGH,LOW with 0 <= LOW < HIGH <= 100, not '%s'",
            settings.watermarks);
    settings.folder = settings.folder && *settings.folder ? settings.folder : NULL;
    show->title = show->title && *show->title ? show->title : NULL;
    show->line_counts =
        settings.line_counts_given || settings.counts_or_regions || !show->region_counts;
    show->region_counts |= settings.counts_or_regions;
    show->branches = (pt_branch_style)(PT_BRANCHES_AS_COUNTS + settings.branch_style);
    show->tab_size = (unsigned)PT_MIN(settings.tab_size, 64);
    show->only_functions = pt_filters_functions(&settings.load.filters);
    if (settings.created_time && settings.load.profile)
        show->created_time = time_of_profile();
    pt_cov_needs needs = {
        .names = true, .is_listing = true, .unrun_vectors = settings.unrun_vectors};
    show->unrun_vectors = settings.unrun_vectors;
    return load_and_write(arguments, needs, true, write_listing);
}

static pt_error *write_export(const pt_coverage *coverage, pt_output *output) {
    pt_totals sum;
    return settings.format == FORMAT_LCOV
               ? pt_export_lcov(coverage, &settings.export, output, &sum)
               : pt_export_json(coverage, &settings.export, output, &sum);
}

static pt_error *run_export(const pt_words *arguments) {
    if (settings.format == FORMAT_HTML)
        return pt_error_new(PT_ERROR_USAGE,
                            "'export' writes JSON (-format=text) or lcov; use 'show' for html");
    settings.export.separate_instantiations = !settings.unify_instantiations;
    bool lists_functions = !settings.export.summary_only && !settings.export.skip_functions;
    pt_cov_needs needs = {.names = lists_functions,
                          .all_functions = lists_functions && settings.format == FORMAT_TEXT,
                          .unrun_vectors = settings.unrun_vectors};
    return load_and_write(arguments, needs, false, write_export);
}

#define USAGE "-instr-profile=FILE BINARY [-object BINARY]... [SOURCE]..."
#define TABLES(own)                                                                                \
    (const pt_option *const[]) { input_options, own, output_options, function_options, NULL }

static const pt_command report_command = {
    .name = "report",
    .summary = "Print a table of coverage per file or function",
    .usage = USAGE,
    .tables = TABLES(report_options),
    .run = run_report,
};

static const pt_command show_command = {
    .name = "show",
    .summary = "List sources with their counts, as text or HTML",
    .usage = USAGE,
    .tables = TABLES(show_options),
    .run = run_show,
};

static const pt_command export_command = {
    .name = "export",
    .summary = "Write coverage as JSON or as an lcov tracefile",
    .usage = USAGE,
    .tables = TABLES(export_options),
    .run = run_export,
};

static const pt_command gcov_command = {
    .name = "gcov",
    .unsupported = "proftally reads source-based coverage (-fprofile-instr-generate "
                   "-fcoverage-mapping), not .gcno and .gcda files",
};

static const pt_command convert_command = {
    .name = "convert-for-testing",
    .unsupported = "it serves LLVM's own tests",
};

const pt_command pt_command_cov = {
    .name = "cov",
    .summary = "Report source coverage, with llvm-cov's commands and options",
    .usage = "COMMAND [options]",
    .description = "The output is llvm-cov's, except where llvm-cov counts wrongly. Totals agree\n"
                   "with the listing; --totals=llvm gives those of llvm-cov.",
    .subcommands = (const pt_command *const[]){&report_command, &show_command, &export_command,
                                               &gcov_command, &convert_command, NULL},
};
