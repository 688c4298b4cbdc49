#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/report_options.h"

static pt_error *run_report(const pt_words *paths) {
    const pt_report_settings *settings = &pt_report_flags;
    PT_SCOPED(pt_report_free) pt_report report = {0};
    PT_TRY(pt_report_build(paths, settings, &pt_console, &report));
    pt_totals sum;
    PT_TRY(pt_report_write_all(&report, settings, &pt_console, false, &sum));
    return pt_apply_gates(&report, settings, &sum, &pt_console);
}

const pt_command pt_command_report = {
    .name = "report",
    .summary = "Turn profiles into a coverage report, finding their binaries by build id",
    .usage = "[options] [PROFILE|SNAPSHOT|LCOV|FOLDER...] [SOURCE...]",
    .description =
        "Adds up profiles, snapshots, lcov files and folders of them; with none, it takes\n"
        "the last 'proftally run'. Each profile is paired with its binary by build id, or\n"
        "else by function hashes. Binaries come from --binaries, .build-id trees and, if\n"
        "DEBUGINFOD_URLS is set, debuginfod. Instrumented code under --binaries that never\n"
        "ran or was never linked counts as uncovered, unless it is stale. A SOURCE is\n"
        "listed with its counts.\n"
        "\n"
        "Any option can stand in proftally.ini, in the current folder or above it.\n"
        "\n"
        "The exit status is 1 after an error, and 2 if a threshold is missed.\n",
    .tables = (const pt_option *const[]){pt_report_option_table, NULL},
    .run = run_report,
};
