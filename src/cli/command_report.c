#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/report_options.h"

static pt_error *run_report(const pt_words *paths) {
    const pt_report_settings *settings = &pt_report_flags;
    PT_SCOPED(pt_report_free) pt_report report = {0};
    PT_TRY(pt_report_build(paths, settings, &pt_console, &report));
    pt_totals sum;
    PT_TRY(pt_report_write(&report, &settings->output, &pt_console, &sum));
    return pt_apply_thresholds(settings->thresholds, &sum, report.only_changes, &pt_console);
}

const pt_command pt_command_report = {
    .name = "report",
    .summary = "Turn profiles into a coverage report, finding their binaries by build id",
    .usage = "[options] [PROFILE|FOLDER...]",
    .description =
        "Takes raw profiles, indexed profiles and folders of them; with none, those of the\n"
        "last 'proftally run'. Each is paired with its binary by build id, or else by\n"
        "function hashes. Binaries come from --binaries, .build-id trees and, if\n"
        "DEBUGINFOD_URLS is set, debuginfod. Instrumented programs under --binaries that\n"
        "never ran count as uncovered, unless they are stale. LCOV_EXCL_ markers in the\n"
        "sources are honoured.\n"
        "\n"
        "The exit status is 1 after an error, and 2 if a --fail-under threshold is missed.\n",
    .tables = (const pt_option *const[]){pt_report_option_table, NULL},
    .run = run_report,
};
