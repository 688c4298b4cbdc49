/* Completion for fish: a rule per command and option. */
#include "describe.h"

/* _at tests for exactly these words after the program, and _in for a line that starts with them. */
#define HELPERS                                                                                    \
    "function __proftally_at\n"                                                                    \
    "    set -l words (commandline -opc)[2..]\n"                                                   \
    "    test \"$words\" = \"$argv\"\n"                                                            \
    "end\n"                                                                                        \
    "function __proftally_in\n"                                                                    \
    "    set -l words (commandline -opc)[2..]\n"                                                   \
    "    string match -q -- \"$argv *\" \"$words \"; and not contains -- -- $words\n"              \
    "end\n"                                                                                        \
    "function __proftally_wrapped_command\n"                                                       \
    "    set -l words (commandline -opc)\n"                                                        \
    "    set -l dashes (contains -i -- -- $words); or return\n"                                    \
    "    set -l line (string escape -- $words[(math $dashes + 1)..]) (commandline -ct)\n"          \
    "    complete -C \"$line\"\n"                                                                  \
    "end\n"

static void put_description(pt_output *output, const char *text) {
    pt_put(output, " -d '");
    for (; *text; text++)
        pt_putf(output, "%s%c", strchr("'\\", *text) ? "\\" : "", *text);
    pt_put(output, "'\n");
}

static void start_rule(pt_output *output, const pt_outline *outline, const pt_topic *topic) {
    const char *program = outline->items[0].name;
    pt_putf(output, "complete -c %s -n '__proftally_%s%s'", program,
            topic->command->subcommands ? "at" : "in", topic->invocation + strlen(program));
}

static void put_option(pt_output *output, const pt_option *option) {
    static const char *const values[] = {
        [PT_TAKES_NOTHING] = "",
        [PT_TAKES_CHOICE] = " -x -a '",
        [PT_TAKES_FILE] = " -r -F",
        [PT_TAKES_FOLDER] = " -x -a '(__fish_complete_directories)'",
        [PT_TAKES_PROGRAM] = " -x -a '(__fish_complete_command)'",
        [PT_TAKES_TEXT] = " -x",
    };
    const char *const names[] = {option->name, option->alias};
    for (size_t i = 0; i < PT_COUNT_OF(names) && names[i]; i++)
        pt_putf(output, " -%c %s", names[i][1] ? 'l' : 'o', names[i]);
    pt_put(output, values[pt_value_shape_of(option)]);
    if (option->choices) {
        pt_put_choices(output, option);
        pt_put(output, "'");
    }
    put_description(output, option->help);
}

void pt_put_fish_completion(pt_output *output, const pt_outline *outline) {
    const char *program = outline->items[0].name;
    pt_putf(output, "# Generated from the option tables of %s.\n" HELPERS, program);
    for (size_t i = 0; i < outline->count; i++) {
        const pt_topic *topic = &outline->items[i];
        if (i) {
            start_rule(output, outline, &outline->items[topic->parent]);
            pt_putf(output, " -f -a %s", topic->command->name);
            put_description(output, topic->command->summary);
        }
        for (size_t j = 0; j < topic->options.count; j++) {
            start_rule(output, outline, topic);
            put_option(output, topic->options.items[j]);
        }
        if (topic->command->wrap)
            pt_putf(output,
                    "complete -c %s -n '__fish_seen_subcommand_from %s' "
                    "-a '(__proftally_wrapped_command)'\n",
                    program, topic->command->name);
    }
}
