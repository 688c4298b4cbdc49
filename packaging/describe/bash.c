/* Completion for bash. It works without the bash-completion package. */
#include "describe.h"

static const char opening[] =
    "  local current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "  local commands='' options='' choices='' takes='' wraps='' i\n"
    "  COMPREPLY=()\n"
    "  # Bash makes three words of --name=value.\n"
    "  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "  [[ $current == = ]] && current=''\n";

static const char closing[] =
    "  for (( ; i < COMP_CWORD; i++)); do\n"
    "    [[ ${COMP_WORDS[i]} == -- ]] || continue\n"
    "    if [[ $wraps ]] && declare -F _command_offset >/dev/null; then\n"
    "      _command_offset $((i + 1))\n"
    "      return\n"
    "    fi\n"
    "    options='' takes=file\n"
    "    [[ $wraps ]] && ((i + 1 == COMP_CWORD)) && takes=program\n"
    "    break\n"
    "  done\n"
    "  if [[ -z $takes && $current == -* ]]; then\n"
    "    takes=choice choices=$options\n"
    "  elif [[ -z $takes && $commands ]]; then\n"
    "    takes=choice choices=$commands\n"
    "  fi\n"
    "  case ${takes:-file} in\n"
    "  choice) mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$current\") ;;\n"
    "  program) mapfile -t COMPREPLY < <(compgen -c -- \"$current\") ;;\n"
    "  folder) compopt -o dirnames ;;\n"
    "  file) compopt -o default ;;\n"
    "  esac\n"
    "}\n";

/* Leaves `command` as the words that name it, and `i` at the first word after them. */
static void put_command_search(pt_output *output, const pt_outline *outline) {
    pt_putf(output,
            "  local command=%s\n"
            "  for ((i = 1; i < COMP_CWORD; i++)); do\n"
            "    case \"$command ${COMP_WORDS[i]}\" in\n",
            outline->items[0].name);
    for (size_t i = 1; i < outline->count; i++)
        pt_putf(output, "    '%s') ;;\n", outline->items[i].invocation);
    pt_put(output, "    *) break ;;\n"
                   "    esac\n"
                   "    command+=\" ${COMP_WORDS[i]}\"\n"
                   "  done\n");
}

static void put_value(pt_output *output, const pt_option *option) {
    static const char *const words[] = {[PT_TAKES_CHOICE] = "choice",
                                        [PT_TAKES_FILE] = "file",
                                        [PT_TAKES_FOLDER] = "folder",
                                        [PT_TAKES_PROGRAM] = "program",
                                        [PT_TAKES_TEXT] = "text"};
    const char *takes = words[pt_value_shape_of(option)];
    if (!takes)
        return;
    pt_putf(output, "    -%s", option->name);
    if (option->alias)
        pt_putf(output, " | -%s", option->alias);
    pt_putf(output, ") takes=%s", takes);
    if (option->choices) {
        pt_put(output, " choices='");
        pt_put_choices(output, option);
        pt_put(output, "'");
    }
    pt_put(output, " ;;\n");
}

static void put_topic(pt_output *output, const pt_outline *outline, size_t place) {
    const pt_topic *topic = &outline->items[place];
    pt_putf(output, "  '%s')\n    wraps=%s commands='", topic->invocation,
            topic->command->wrap ? "yes" : "''");
    for (size_t i = 0; i < outline->count; i++)
        if (pt_is_child(outline, i, place))
            pt_putf(output, " %s", outline->items[i].command->name);
    pt_put(output, "'\n    options='");
    for (size_t i = 0; i < topic->options.count; i++) {
        const pt_option *option = topic->options.items[i];
        pt_putf(output, " %s%s", pt_dashes(option->name), option->name);
        if (option->alias)
            pt_putf(output, " %s%s", pt_dashes(option->alias), option->alias);
    }
    pt_put(output, "'\n    case ${option/#--/-} in\n");
    for (size_t i = 0; i < topic->options.count; i++)
        put_value(output, topic->options.items[i]);
    pt_put(output, "    esac\n    ;;\n");
}

void pt_put_bash_completion(pt_output *output, const pt_outline *outline) {
    const char *program = outline->items[0].name;
    pt_putf(output, "# Generated from the option tables of %s.\n_%s() {\n%s", program, program,
            opening);
    put_command_search(output, outline);
    pt_put(output, "  case $command in\n");
    for (size_t i = 0; i < outline->count; i++)
        put_topic(output, outline, i);
    pt_putf(output, "  esac\n%scomplete -F _%s %s\n", closing, program, program);
}
