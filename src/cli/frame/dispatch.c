#include "cli/frame/dispatch.h"

#include "cli/frame/help.h"
#include "cli/frame/messages.h"

#include <stdio.h>

static pt_error *print_help(const pt_command *command, const char *invocation) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    pt_put_help(&output, command, invocation);
    return pt_output_finish(&output);
}

/* Build systems look for the words "LLVM version" to choose their flags. */
static int print_version(void) {
    return puts("proftally " PT_VERSION "\n  with the commands of LLVM version 22.1.8") < 0;
}

static const pt_command *find_subcommand(const pt_command *command, const char *name) {
    for (const pt_command *const *inner = command->subcommands; inner && *inner; inner++)
        if (strcmp((*inner)->name, name) == 0)
            return *inner;
    return NULL;
}

static int run_parsed(const pt_command *command, const char *invocation,
                      const pt_parsed_arguments *parsed) {
    if (parsed->wants_help)
        return pt_exit_status(print_help(command, invocation));
    if (parsed->wants_version)
        return print_version();
    if (command->run)
        return command->run(&parsed->positionals);
    if (parsed->positionals.count == 0)
        return pt_fail("no command given; '%s --help' lists them", invocation);
    return pt_fail("unknown command '%s'; '%s --help' lists the commands",
                   parsed->positionals.items[0], invocation);
}

int pt_dispatch(const pt_command *program, int argc, char **argv) {
    char invocation[64];
    snprintf(invocation, sizeof invocation, "%s", program->name);
    const pt_command *command = program;
    int used = 1;
    for (; used < argc && find_subcommand(command, argv[used]); used++) {
        command = find_subcommand(command, argv[used]);
        size_t length = strlen(invocation);
        snprintf(invocation + length, sizeof invocation - length, " %s", command->name);
    }

    if (command->unsupported)
        return pt_fail("'%s' is not supported: %s", invocation, command->unsupported);

    /* After a mistyped command, complaints about its options would only confuse. */
    int word_count = command->run ? argc - used : PT_MIN(argc - used, 1);
    pt_parsed_arguments parsed = {0};
    int status = pt_exit_status(pt_parse_arguments(command, word_count, argv + used, &parsed));
    if (status == 0)
        status = run_parsed(command, invocation, &parsed);
    else
        pt_note("'%s --help' lists the options", invocation);
    pt_parsed_arguments_free(command, &parsed);
    return status;
}
