/* Hands the loaded coverage to the writer of the chosen format. */
#include "cli/report_steps.h"

#include "base/text.h"
#include "cli/frame/messages.h"
#include "report/demangle.h"
#include "report/export/export.h"
#include "report/html/html.h"
#include "report/text/overview.h"

/* Looking for exclusion markers has already told of the sources that are missing. */
static void warn_of_changed_source(void *context, pt_error *problem) {
    (void)context;
    if (problem->code == PT_ERROR_INCOMPATIBLE)
        pt_warn_of(problem);
    pt_error_free(problem);
}

static pt_listing_options show_options_of(const pt_report_job *job) {
    return (pt_listing_options){
        .line_counts = true,
        .expansions = job->settings->show_expansions,
        .instantiations = job->settings->show_instantiations,
        .mcdc = true,
        .branches = PT_BRANCHES_AS_COUNTS,
        .binary_counts = job->coverage.binary_counts,
        .region_summary = true,
        .branch_summary = true,
        .mcdc_summary = true,
        .instantiation_summary = job->settings->show_instantiations,
        .tab_size = 8,
        .high_watermark = 90,
        .low_watermark = 70,
        .title = job->settings->title,
        .put_name = put_demangled_name,
        .warn = warn_of_changed_source,
    };
}

static pt_error *put_overview(pt_report_job *job, const char *base, pt_output *output) {
    PT_SCOPED(pt_overview_free) pt_overview overview = {.only_changes = job->settings->diff};
    PT_TRY(pt_overview_build(&overview, &job->coverage, base));
    if (job->settings->format == PT_REPORT_MARKDOWN)
        pt_put_markdown(output, &overview);
    else
        pt_put_terminal_table(output, &overview);
    job->sum = overview.sum;
    return NULL;
}

static pt_error *put_report(pt_report_job *job, pt_output *output) {
    const pt_coverage *coverage = &job->coverage;
    pt_listing_options options = show_options_of(job);
    const char *base = pt_project_base(&job->sources.project, coverage);
    PT_TRY_ALLOC(base);
    switch (job->settings->format) {
    case PT_REPORT_HTML:
        return pt_html_write_page(coverage, &options, output, &job->sum);
    case PT_REPORT_LCOV:
        return pt_export_lcov(coverage, &(pt_export_options){0}, output, &job->sum);
    case PT_REPORT_JSON:
        return pt_export_json(coverage, &(pt_export_options){0}, output, &job->sum);
    case PT_REPORT_COBERTURA:
        return pt_export_cobertura(coverage, &options, base, output, &job->sum);
    default:
        return put_overview(job, base, output);
    }
}

pt_error *pt_report_output(pt_report_job *job) {
    const char *path = job->settings->output;
    bool names_one_file =
        path && (strcmp(path, "-") == 0 || pt_ends_with(pt_string_of(path), ".html"));
    if (job->settings->format == PT_REPORT_HTML && !names_one_file) {
        const char *folder = path ? path : PT_DEFAULT_HTML_FOLDER;
        pt_listing_options options = show_options_of(job);
        PT_TRY(pt_html_write_folder(&job->coverage, &options, folder, &job->sum));
        pt_note("open %s/index.html", folder);
        return NULL;
    }
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, path ? path : "-"));
    PT_TRY(put_report(job, &output));
    return pt_output_finish(&output);
}
