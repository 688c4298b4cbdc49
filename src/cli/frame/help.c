#include "cli/frame/help.h"

#include "base/text.h"

enum { HELP_COLUMN = 30, LINE_WIDTH = 80 };

static void put_option_name(pt_output *output, const char *name) {
    pt_put(output, name[1] ? "--" : "-");
    pt_put(output, name);
}

void pt_put_option_syntax(pt_output *output, const pt_option *option) {
    if (option->alias) {
        put_option_name(output, option->alias);
        pt_put(output, ", ");
    }
    put_option_name(output, option->name);
    if (option->choices) {
        for (size_t i = 0; option->choices[i]; i++)
            pt_putf(output, "%c%s", i ? '|' : '=', option->choices[i]);
    } else if (pt_option_takes_value(option)) {
        pt_putf(output, "=%s", option->value_name ? option->value_name : "VALUE");
    }
}

/* Continues a line that already has `column` characters with `text`, wrapped in the help column. */
static void put_explanation(pt_output *output, size_t column, const char *text) {
    bool first = true;
    for (pt_string word, rest = pt_string_of(text); rest.size; first = false) {
        pt_split(rest, ' ', &word, &rest);
        if (first ? column + 2 > HELP_COLUMN : column + 1 + word.size > LINE_WIDTH) {
            pt_put_char(output, '\n');
            column = 0;
        }
        size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        pt_put_repeated(output, ' ', gap);
        pt_put_string(output, word);
        column += gap + word.size;
    }
    pt_put_char(output, '\n');
}

static void put_option(pt_output *output, const pt_option *option) {
    uint64_t start = output->flushed + output->size;
    pt_put(output, "  ");
    pt_put_option_syntax(output, option);
    put_explanation(output, (size_t)(output->flushed + output->size - start), option->help);
}

void pt_put_help(pt_output *output, const pt_command *command, const char *invocation) {
    pt_putf(output, "%s.\n\nUsage: %s %s\n", command->summary, invocation, command->usage);
    if (command->description)
        pt_putf(output, "\n%.*s\n", PT_STRING_ARGS(pt_trim(pt_string_of(command->description))));

    if (command->subcommands) {
        pt_put(output, "\nCommands:\n");
        for (const pt_command *const *inner = command->subcommands; *inner; inner++)
            if (!(*inner)->unsupported)
                pt_putf(output, "  %-9s %s\n", (*inner)->name, (*inner)->summary);
        pt_putf(output, "\n'%s COMMAND --help' describes one command.\n", invocation);
    }
    if (command->tables)
        pt_put(output, "\nOptions:\n");
    for (const pt_option *const *table = command->tables; table && *table; table++)
        for (const pt_option *option = *table; option->name; option++)
            if (!option->unsupported)
                put_option(output, option);
}
