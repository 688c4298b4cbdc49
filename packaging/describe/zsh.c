/* Completion for zsh: a function per command, each one call of _arguments. */
#include "describe.h"

/* Completes the rest of the line as a command line of its own. */
#define WRAPPED_COMMAND                                                                            \
    "(-)*::command:{[[ $words[1] == -- ]] && { shift words; (( CURRENT-- )) }; _normal}"

/* Inside single quotes, with a backslash before what _arguments would take for syntax. */
static void put_text(pt_output *output, const char *text) {
    for (; *text; text++) {
        if (strchr("[]:\\", *text))
            pt_put_char(output, '\\');
        pt_put_string(output, *text == '\'' ? pt_string_of("'\\''") : (pt_string){text, 1});
    }
}

static void put_option(pt_output *output, const pt_option *option, const char *name) {
    static const char *const actions[] = {[PT_TAKES_FILE] = "_files",
                                          [PT_TAKES_FOLDER] = "_files -/",
                                          [PT_TAKES_PROGRAM] = "_command_names -e",
                                          [PT_TAKES_TEXT] = " "};
    pt_value_shape shape = pt_value_shape_of(option);
    pt_putf(output, " \\\n    '%s%s%s%s[", option->list ? "*" : "", pt_dashes(name), name,
            shape == PT_TAKES_NOTHING ? "" : "=");
    put_text(output, option->help);
    pt_put(output, "]");
    if (shape == PT_TAKES_CHOICE) {
        pt_put(output, ":value:(");
        pt_put_choices(output, option);
        pt_put(output, ")");
    } else if (shape != PT_TAKES_NOTHING) {
        pt_put(output, ":");
        put_text(output, option->value_name ? option->value_name : "value");
        pt_putf(output, ":%s", actions[shape]);
    }
    pt_put(output, "'");
}

/*
 * Offers the subcommands, or hands the rest of the line to the function of the one that is there.
 */
static void put_subcommands(pt_output *output, const pt_outline *outline, size_t place) {
    pt_put(output, "  local -a subcommands=(\n");
    for (size_t i = 0; i < outline->count; i++) {
        if (!pt_is_child(outline, i, place))
            continue;
        pt_putf(output, "    '%s:", outline->items[i].command->name);
        put_text(output, outline->items[i].command->summary);
        pt_put(output, "'\n");
    }
    pt_putf(output,
            "  )\n"
            "  if (( CURRENT > 2 )); then\n"
            "    shift words\n"
            "    (( CURRENT-- ))\n"
            "    _call_function - _complete_%s-$words[1]\n"
            "    return\n"
            "  fi\n",
            outline->items[place].name);
}

static void put_topic(pt_output *output, const pt_outline *outline, size_t place) {
    const pt_topic *topic = &outline->items[place];
    pt_putf(output, "\n_complete_%s() {\n", topic->name);
    if (topic->command->subcommands)
        put_subcommands(output, outline, place);
    pt_put(output, "  _arguments -S");
    for (size_t i = 0; i < topic->options.count; i++) {
        const pt_option *option = topic->options.items[i];
        put_option(output, option, option->name);
        if (option->alias)
            put_option(output, option, option->alias);
    }
    pt_putf(output, " \\\n    '%s'\n}\n",
            topic->command->subcommands ? "1:command:{_describe command subcommands}"
            : topic->command->wrap      ? WRAPPED_COMMAND
                                        : "*:file:_files");
}

void pt_put_zsh_completion(pt_output *output, const pt_outline *outline) {
    const char *program = outline->items[0].name;
    pt_putf(output, "#compdef %s\n# Generated from the option tables of %s.\n", program, program);
    for (size_t i = 0; i < outline->count; i++)
        put_topic(output, outline, i);
    pt_putf(output, "\n_complete_%s\n", program);
}
