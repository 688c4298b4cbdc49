#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "workflow/offload.h"

static pt_offload_settings settings;

static const pt_option options[] = {
    {"format", .help = "The form of the report; text by default", .choice = &settings.format,
     .choices = (const char *const[]){"text", "json", "html", "trace", NULL}},
    {"output", "o", "FILE",
     "Where the report goes; standard error by default, and - is standard output",
     .text = &settings.output},
    {0},
};

static pt_error *run(const pt_words *command, pt_child_ending *ending) {
    if (!command->count)
        return pt_error_new(PT_ERROR_USAGE,
                            "no command to profile: use 'proftally offload -- COMMAND'");
    return pt_profile_offloading(command->items, &settings, &pt_console, ending);
}

const pt_command pt_command_offload = {
    .name = "offload",
    .summary = "Profile OpenMP data mappings by variable and source line",
    .usage = "[options] -- COMMAND [ARGUMENT...]",
    .description =
        "Runs a program that offloads through LLVM's libomptarget, and reports what each\n"
        "variable and construct copied and allocated, what was wasted, and each device's\n"
        "mapping table. Build the program with -g for names and lines. Its output and\n"
        "exit status are unchanged, and it is reported on even if it crashes.",
    .tables = (const pt_option *const[]){options, NULL},
    .wrap = run,
};
