/* Hands the loaded coverage to the writer of the chosen format. */
#include "base/text.h"
#include "os/output_file.h"
#include "report/demangle.h"
#include "report/export/export.h"
#include "report/html/html.h"
#include "report/text/overview.h"
#include "workflow/report.h"

/* Looking for exclusion markers has already told of the sources that are missing. */
static void warn_of_changed_source(void *context, pt_error *problem) {
    pt_error_free(problem->code == PT_ERROR_INCOMPATIBLE ? pt_demote_to_warning(context, problem)
                                                         : problem);
}

static pt_listing_options listing_options_of(const pt_report *report, const pt_report_output *how,
                                             const pt_messenger *messenger) {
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
        .context = (void *)messenger,
        .put_name = pt_put_demangled_name,
        .warn = warn_of_changed_source,
    };
}

static pt_error *put_overview(const pt_report *report, const pt_report_output *how,
                              pt_output *output, pt_totals *sum) {
    PT_SCOPED(pt_overview_free) pt_overview overview = {.only_changes = report->only_changes};
    PT_TRY(pt_overview_build(&overview, &report->coverage, report->base));
    if (how->format == PT_REPORT_MARKDOWN)
        pt_put_markdown(output, &overview);
    else
        pt_put_terminal_table(output, &overview);
    *sum = overview.sum;
    return NULL;
}

pt_error *pt_report_put(const pt_report *report, const pt_report_output *how,
                        const pt_messenger *messenger, pt_output *output, pt_totals *sum) {
    const pt_coverage *coverage = &report->coverage;
    pt_listing_options options = listing_options_of(report, how, messenger);

    switch (how->format) {
    case PT_REPORT_HTML:
        return pt_html_write_page(coverage, &options, output, sum);
    case PT_REPORT_LCOV:
        return pt_export_lcov(coverage, &(pt_export_options){0}, output, sum);
    case PT_REPORT_JSON:
        return pt_export_json(coverage, &(pt_export_options){0}, output, sum);
    case PT_REPORT_COBERTURA:
        return pt_export_cobertura(coverage, &options, report->base, output, sum);
    default:
        return put_overview(report, how, output, sum);
    }
}

pt_error *pt_report_write(const pt_report *report, const pt_report_output *how,
                          const pt_messenger *messenger, pt_totals *sum) {
    const char *path = how->path;
    bool names_one_file =
        path && (strcmp(path, "-") == 0 || pt_ends_with(pt_string_of(path), ".html"));
    if (how->format == PT_REPORT_HTML && !names_one_file) {
        const char *folder = path ? path : PT_DEFAULT_HTML_FOLDER;
        pt_listing_options options = listing_options_of(report, how, messenger);
        PT_TRY(pt_html_write_folder(&report->coverage, &options, folder, sum));
        return how->quiet ? NULL : PT_SAY_NOTE(messenger, "open %s/index.html", folder);
    }
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, path ? path : "-"));
    PT_TRY(pt_report_put(report, how, messenger, &output, sum));
    return pt_output_finish(&output);
}
