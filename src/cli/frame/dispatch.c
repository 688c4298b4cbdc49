#include "cli/frame/dispatch.h"

#include "cli/frame/help.h"
#include "cli/frame/messages.h"
#include "os/output_file.h"

#include <stdio.h>

static pt_error *print_help(const pt_command *command, const char *invocation) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    pt_put_help(&output, command, invocation);
    return pt_output_finish(&output);
}

/* Build systems look for the words "LLVM version" to choose their flags. */
static pt_error *print_version(void) {
    PT_SCOPED(pt_output_free) pt_output output;
    PT_TRY(pt_output_open(&output, "-"));
    pt_put(&output, "proftally " PT_VERSION "\n  with the commands of LLVM version 22.1.8\n");
    return pt_output_finish(&output);
}

static const pt_command *find_subcommand(const pt_command *command, const char *name) {
    for (const pt_command *const *inner = command->subcommands; inner && *inner; inner++)
        if (strcmp((*inner)->name, name) == 0)
            return *inner;
    return NULL;
}

/* Dies of the command's signal, if there was one. Otherwise returns its exit code. */
static int end_as_child(const pt_child_ending *ending) {
    if (ending->signal)
        pt_die_of_signal(ending->signal);
    return ending->exit_code;
}

static pt_error *run_parsed(const pt_command *command, const char *invocation,
                            const pt_parsed_arguments *parsed, pt_child_ending *ending) {
    if (parsed->wants_help)
        return print_help(command, invocation);
    if (parsed->wants_version)
        return print_version();
    if (command->run)
        return command->run(&parsed->positionals);
    if (command->wrap)
        return command->wrap(&parsed->positionals, ending);
    if (parsed->positionals.count == 0)
        return pt_error_new(PT_ERROR_USAGE, "no command given; '%s --help' lists them", invocation);
    return pt_error_new(PT_ERROR_USAGE, "unknown command '%s'; '%s --help' lists the commands",
                        parsed->positionals.items[0], invocation);
}

int pt_dispatch_with_hook(const pt_command *program, int argc, char **argv, pt_failure_hook *hook) {
    char invocation[64];
    snprintf(invocation, sizeof invocation, "%s", program->name);
    const pt_command *command = program;
    int used = 1;
    for (; used < argc && find_subcommand(command, argv[used]); used++) {
        command = find_subcommand(command, argv[used]);
        size_t length = strlen(invocation);
        snprintf(invocation + length, sizeof invocation - length, " %s", command->name);
    }

    /* After a mistyped command, complaints about its options would only confuse. */
    int word_count = command->run || command->wrap ? argc - used : PT_MIN(argc - used, 1);
    pt_parsed_arguments parsed = {0};
    pt_child_ending ending = {0};
    pt_error *error =
        command->unsupported
            ? pt_error_new(PT_ERROR_UNSUPPORTED, "'%s' is not supported: %s", invocation,
                           command->unsupported)
            : pt_error_advise(pt_parse_arguments(command, word_count, argv + used, &parsed),
                              "'%s --help' lists the options", invocation);
    bool has_begun = !error;
    if (has_begun)
        error = run_parsed(command, invocation, &parsed, &ending);
    if (error && hook)
        hook(error, has_begun, argv);
    int status = pt_exit_status(error);
    pt_parsed_arguments_free(command, &parsed);
    return ending.exit_code ? end_as_child(&ending) : status;
}

int pt_dispatch(const pt_command *program, int argc, char **argv) {
    return pt_dispatch_with_hook(program, argc, argv, NULL);
}
