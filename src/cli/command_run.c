#include "base/escape.h"
#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/report_options.h"
#include "os/file.h"
#include "os/output_file.h"
#include "workflow/run.h"

static pt_error *print_use_flags(const char *path, bool is_ir) {
    /* Compilers run in other folders. */
    PT_SCOPED(pt_free_pointer) char *absolute = pt_realpath(path);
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

static pt_error *run_and_report(const pt_words *command, pt_child_ending *ending) {
    if (!command->count)
        return pt_error_new(PT_ERROR_USAGE, "no command given; try 'proftally run -- make test'");
    const pt_report_settings *settings = &pt_report_flags;
    pt_run_settings how = pt_run_flags;
    pt_run_result result;
    PT_TRY(pt_run_command(command->items, &how, settings, &pt_console, ending, &result));
    if (result.kind == PT_RUN_MERGED)
        return print_use_flags(result.profile_path, result.is_ir);
    return result.misses;
}

const pt_command pt_command_run = {
    .name = "run",
    .summary = "Run a command, collect its profiles and report on them",
    .usage = "[options] -- COMMAND [ARGUMENT...]",
    .description =
        "Runs COMMAND with LLVM_PROFILE_FILE set to a pooled pattern, so that any number of\n"
        "processes leave a few files per binary. A coverage build ends with a report, as\n"
        "from 'proftally report'. A PGO build ends with the merged profile, " PT_DEFAULT_PGO_PROFILE
        "\nunless -o names another, and the flag that uses it.\n"
        "\n"
        "'cargo test', 'cargo nextest run', 'cargo run' and 'cargo bench' need no set-up:\n"
        "the workspace is built with coverage in target/proftally. For a script that\n"
        "starts Cargo, add --cargo=always.\n"
        "\n"
        "If COMMAND fails, its exit status or signal is passed on. Otherwise the status is\n"
        "that of 'proftally report'.\n",
    .tables = (const pt_option *const[]){pt_run_option_table, pt_report_option_table, NULL},
    .wrap = run_and_report,
};
