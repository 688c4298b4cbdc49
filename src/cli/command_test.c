#include "cli/commands.h"
#include "workflow/tests/wrap.h"

static int runner;
static pt_words launcher;

static pt_error *run_test(const pt_words *words, pt_child_ending *ending) {
    return pt_wrap_test((pt_test_runner)runner, &launcher, words->items, ending);
}

static const pt_option options[] = {
    {.name = "runner",
     .help = "Find the name as this runner has it; 'run' sets this, and 'program' takes no NAME",
     .choice = &runner,
     .choices = pt_test_runner_names},
    {.name = "launcher",
     .value_name = "WORD",
     .help = "Put this before each start of COMMAND, as for an emulator; repeat it for arguments",
     .list = &launcher},
    {0},
};

const pt_command pt_command_test = {
    .name = "test",
    .summary = "Run one named test, within 'proftally run --per-test'",
    .usage = "NAME -- COMMAND [ARGUMENT...]",
    .description =
        "Runs COMMAND, and records what it and its child processes ran, its outcome and\n"
        "its duration under NAME. Use it in any script or Makefile that runs tests.\n"
        "Under 'run --affected' a test that is not affected succeeds without running.\n"
        "Outside 'run --per-test' it only runs COMMAND.\n"
        "\n"
        "With --runner=program, COMMAND is a googletest, Catch2 or Rust test program,\n"
        "and each of its tests is recorded under its own name.\n",
    .tables = (const pt_option *const[]){options, NULL},
    .wrap = run_test,
};
