#include "workflow/report/outputs.h"

#include "base/text.h"
#include "coverage/import/snapshot.h"
#include "coverage/totals.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/git.h"
#include "os/output_file.h"
#include "report/demangle.h"
#include "report/export/export.h"
#include "report/export/services.h"
#include "report/export/test_lists.h"
#include "report/html/html.h"
#include "report/text/overview.h"
#include "report/text/text.h"

const char *const pt_report_format_names[PT_REPORT_FORMAT_COUNT + 1] = {
    "text",    "html",   "lcov",  "json",   "cobertura", "markdown",   "snapshot",  "sonarqube",
    "codecov", "github", "badge", "totals", "editor",    "exclusions", "lcov-tests"};

static pt_error *parse_write(const char *word, pt_report_output *how) {
    pt_string name, path;
    if (!pt_split(pt_string_of(word), ':', &name, &path) || !path.size)
        return pt_error_new(PT_ERROR_USAGE, "--write takes FORMAT:PATH, not '%s'", word);
    how->path = path.data;
    for (how->format = 0; how->format < PT_REPORT_FORMAT_COUNT; how->format++)
        if (pt_string_equal(name, pt_string_of(pt_report_format_names[how->format])))
            return NULL;
    return pt_error_new(PT_ERROR_USAGE, "--write=%s names no format; they are those of --format",
                        word);
}

bool pt_writes_folder(const pt_report_output *how) {
    const char *path = how->path;
    return how->format == PT_REPORT_HTML &&
           !(path && (strcmp(path, "-") == 0 || pt_ends_with(pt_string_of(path), ".html")));
}

static const char *path_of(const pt_report_output *how) {
    return how->path ? how->path : how->format == PT_REPORT_HTML ? PT_DEFAULT_HTML_FOLDER : "-";
}

static bool any_goes_to(const pt_report_outputs *outputs, const char *path) {
    for (size_t i = 0; i < outputs->count; i++)
        if (strcmp(path_of(&outputs->items[i]), path) == 0 ||
            pt_same_file(path_of(&outputs->items[i]), path))
            return true;
    return false;
}

pt_error *pt_default_is_linked(const char *path, const char *option) {
    return pt_error_new(PT_ERROR_USAGE,
                        "will not write to %s, where a symbolic link could lead anywhere; remove "
                        "the link, or name the place with %s",
                        path, option);
}

static pt_error *add_output(pt_report_outputs *outputs, pt_report_output how) {
    const char *path = path_of(&how);
    if (!how.path && pt_writes_folder(&how) && pt_has_link_inside(path))
        return pt_default_is_linked(path, "-o DIR");
    if (any_goes_to(outputs, path))
        return pt_error_new(PT_ERROR_USAGE, "two outputs go to %s",
                            strcmp(path, "-") ? path : "standard output");
    PT_TRY_ALLOC(PT_PUSH(outputs, how));
    return NULL;
}

pt_error *pt_list_outputs(const pt_report_settings *settings, pt_report_outputs *outputs) {
    pt_report_output how = settings->output;
    for (size_t i = 0; i < settings->writes.count; i++) {
        PT_TRY(parse_write(settings->writes.items[i], &how));
        PT_TRY(add_output(outputs, how));
    }
    how = settings->output;
    if (settings->has_format || how.path || !any_goes_to(outputs, "-"))
        PT_TRY(add_output(outputs, how));
    bool has_text = false;
    for (size_t i = 0; i < outputs->count; i++)
        has_text |= outputs->items[i].format == PT_REPORT_TEXT;
    return how.hot_count && !has_text
               ? add_output(outputs, (pt_report_output){.hot_count = how.hot_count})
               : NULL;
}

static pt_listing_options listing_options_of(const pt_report *report, const pt_report_output *how) {
    return (pt_listing_options){
        .line_counts = true,
        .expansions = how->show_expansions,
        .instantiations = how->show_instantiations,
        .mcdc = true,
        .branches = PT_BRANCHES_AS_COUNTS,
        .binary_counts = report->coverage.binary_counts,
        .region_summary = true,
        .branch_summary = true,
        .mcdc_summary = true,
        .instantiation_summary = how->show_instantiations,
        .tab_size = 8,
        .high_watermark = 90,
        .low_watermark = 70,
        .title = how->title,
        .result = &report->result,
        .put_name = pt_put_demangled_name,
    };
}

static pt_error *put_overview(const pt_report *report, bool as_markdown, pt_output *output,
                              pt_totals *sum) {
    PT_SCOPED(pt_overview_free) pt_overview overview = {.result = &report->result};
    PT_TRY(pt_overview_build(&overview));
    *sum = overview.sum;
    return as_markdown ? pt_put_markdown(output, &overview)
                       : pt_put_terminal_table(output, &overview);
}

static pt_error *find_sum(const pt_report *report, pt_totals *sum) {
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    return pt_coverage_totals(&report->coverage, &per_file, sum);
}

static pt_error *put_listing(const pt_report *report, pt_listing_options options, pt_output *output,
                             pt_totals *sum) {
    options.branches = PT_BRANCHES_HIDDEN;
    options.mcdc = false;
    options.explains_misses = true;
    PT_TRY(pt_text_write_listing(&report->coverage, &options, output));
    PT_TRY(find_sum(report, sum));
    return pt_put_terminal_totals(output, &(pt_overview){.result = &report->result, .sum = *sum});
}

static pt_error *put_snapshot(const pt_report *report, pt_output *output, pt_totals *sum) {
    if (report->coverage.has_stated_totals)
        return pt_error_new(PT_ERROR_USAGE, "a snapshot cannot hold the totals of --totals=llvm");
    if (report->result.only_changes && !report->whole_project.size)
        return pt_error_new(PT_ERROR_USAGE, "a snapshot needs a report that no diff limits");
    if (report->result.only_changes) {
        pt_put_string(output, pt_output_text(&report->whole_project));
        return find_sum(report, sum);
    }
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_snapshot_origin origin = {report->result.base, report->commit};
    if (!report->has_stored_input && report->project.root_is_known)
        origin.commit = pt_git_commit(report->project.root, &arena);
    return pt_put_snapshot(output, &report->coverage, &report->tests, &origin, sum);
}

pt_error *pt_report_put(const pt_report *report, const pt_report_output *how, pt_output *output,
                        pt_totals *sum) {
    static pt_exporter *const exporters[PT_REPORT_FORMAT_COUNT] = {
        [PT_REPORT_LCOV] = pt_export_tracefile,
        [PT_REPORT_COBERTURA] = pt_export_cobertura,
        [PT_REPORT_SONARQUBE] = pt_export_sonarqube,
        [PT_REPORT_CODECOV] = pt_export_codecov,
        [PT_REPORT_GITHUB] = pt_export_github,
        [PT_REPORT_BADGE] = pt_export_badge,
        [PT_REPORT_TOTALS] = pt_export_totals,
        [PT_REPORT_EDITOR] = pt_export_editor_lines,
        [PT_REPORT_EXCLUSIONS] = pt_export_exclusions,
        [PT_REPORT_LCOV_TESTS] = pt_export_test_tracefile};
    const pt_coverage *coverage = &report->coverage;
    pt_listing_options options = listing_options_of(report, how);
    if (how->format == PT_REPORT_LCOV && coverage->has_stated_totals)
        return pt_export_lcov(coverage, &(pt_export_options){0}, output, sum);
    switch (how->format) {
    case PT_REPORT_TEXT:
        if (how->hot_count)
            return pt_put_hot_spots(output, &report->result, &options,
                                    (size_t)PT_MIN(how->hot_count, SIZE_MAX), sum);
        return report->lists_sources ? put_listing(report, options, output, sum)
                                     : put_overview(report, false, output, sum);
    case PT_REPORT_MARKDOWN:
        return put_overview(report, true, output, sum);
    case PT_REPORT_HTML:
        return pt_html_write_page(coverage, &options, output, sum);
    case PT_REPORT_JSON:
        return pt_export_json(coverage, &(pt_export_options){0}, output, sum);
    case PT_REPORT_SNAPSHOT:
        return put_snapshot(report, output, sum);
    default:
        return exporters[how->format](&report->result, &options, output, sum);
    }
}

pt_error *pt_report_write(const pt_report *report, const pt_report_output *how,
                          const pt_messenger *messenger, pt_totals *sum) {
    if (pt_writes_folder(how)) {
        pt_listing_options options = listing_options_of(report, how);
        PT_TRY(pt_html_write_folder(&report->coverage, &options, path_of(how), sum));
        return how->quiet ? NULL : PT_SAY_NOTE(messenger, "open %s/index.html", path_of(how));
    }
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, path_of(how)));
    PT_TRY(pt_report_put(report, how, &output, sum));
    return pt_output_finish(&output);
}

/* For formats that have no place for it. */
static pt_error *tell_what_is_absent(const pt_report *report, const pt_totals *sum,
                                     const pt_messenger *messenger) {
    const pt_absent_files *unbuilt = &report->coverage.unbuilt_files;
    for (size_t i = 0; i < unbuilt->count; i++)
        PT_TRY(
            PT_SAY_WARNING(messenger, "%s: %s", unbuilt->items[i].path, unbuilt->items[i].reason));
    PT_SCOPED(pt_output_free) pt_output amounts = {0};
    if (pt_put_excluded_amounts(&amounts, &report->result, sum))
        PT_TRY(PT_SAY_NOTE(messenger, "excluded %.*s; --format=exclusions says why",
                           PT_STRING_ARGS(pt_output_text(&amounts))));
    return pt_output_finish(&amounts);
}

/* Not before the report is written, since the command of a run may clean the folder away. */
static pt_error *make_parent_folders(const char *path) {
    pt_string parent = pt_folder_of(pt_string_of(path));
    if (!parent.size)
        return NULL;
    PT_SCOPED(pt_free_pointer) char *folder = pt_strndup(parent.data, parent.size);
    PT_TRY_ALLOC(folder);
    return pt_make_folders(folder);
}

pt_error *pt_report_write_all(const pt_report *report, const pt_report_settings *settings,
                              const pt_messenger *messenger, bool summarise, pt_totals *sum) {
    PT_SCOPED(pt_vector_release) pt_report_outputs outputs = {0};
    PT_TRY(pt_list_outputs(settings, &outputs));
    bool is_all_said = false;
    for (const pt_report_output *how = outputs.items; how < outputs.items + outputs.count; how++) {
        PT_TRY(make_parent_folders(path_of(how)));
        PT_TRY(pt_report_write(report, how, messenger, sum));
        if (how->format == PT_REPORT_LCOV && !sum->lines.count && !sum->functions.count)
            PT_TRY(PT_SAY_NOTE(messenger, "the lcov file is empty, as there is no code to report "
                                          "on; genhtml needs --ignore-errors empty for it"));
        is_all_said |= (how->format == PT_REPORT_TEXT && !how->hot_count) ||
                       how->format == PT_REPORT_HTML || how->format == PT_REPORT_MARKDOWN ||
                       how->format == PT_REPORT_TOTALS || how->format == PT_REPORT_EXCLUSIONS;
    }
    if (!summarise || any_goes_to(&outputs, "-"))
        return is_all_said ? NULL : tell_what_is_absent(report, sum, messenger);
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    PT_TRY(pt_put_terminal_totals(&output, &(pt_overview){.result = &report->result, .sum = *sum}));
    return pt_output_finish(&output);
}
