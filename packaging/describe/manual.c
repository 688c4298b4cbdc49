/* One command's manual page, in roff with the man macros. */
#include "describe.h"

#include "base/text.h"
#include "cli/frame/help.h"

/* Hyphens and quotes stay ASCII, so that what is copied from the page works in a shell. */
static void put_text(pt_output *output, pt_string text) {
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        const char *escape = c == '\\'            ? "\\e"
                             : c == '-'           ? "\\-"
                             : c == '\''          ? "\\(aq"
                             : c == '`'           ? "\\(ga"
                             : c == '.' && i == 0 ? "\\&."
                                                  : NULL;
        pt_put_string(output, escape ? pt_string_of(escape) : (pt_string){&c, 1});
    }
}

/* `before` and `after` are roff. */
static void put_between(pt_output *output, const char *before, const char *text,
                        const char *after) {
    pt_put(output, before);
    put_text(output, pt_string_of(text));
    pt_put(output, after);
}

/* A blank line ends a paragraph, and indented lines are kept as they are. */
static void put_paragraphs(pt_output *output, const char *text) {
    pt_lines lines = pt_lines_of(pt_bytes_of_string(pt_trim(pt_string_of(text))));
    bool verbatim = false;
    for (pt_string line; pt_next_line(&lines, &line);) {
        if (verbatim != (line.size && line.data[0] == ' '))
            pt_put(output, (verbatim = !verbatim) ? ".nf\n" : ".fi\n");
        put_text(output, line);
        pt_put(output, line.size ? "\n" : ".PP\n");
    }
    pt_put(output, verbatim ? ".fi\n" : "");
}

static void put_options(pt_output *output, const pt_topic *topic) {
    pt_put(output, ".SH OPTIONS\n");
    if (topic->command->tables)
        pt_put(output,
               "An option takes one dash or two, and its value after = or as the next word.\n");
    if (topic->command->tables && !topic->command->wrap)
        pt_put(output, "@FILE stands for the words in FILE.\n");
    PT_SCOPED(pt_output_free) pt_output syntax = {0};
    for (size_t i = 0; i < topic->options.count; i++) {
        syntax.size = 0;
        pt_put_option_syntax(&syntax, topic->options.items[i]);
        pt_put(output, ".TP\n\\fB");
        put_text(output, (pt_string){syntax.data, syntax.size});
        put_between(output, "\\fR\n", topic->options.items[i]->help, ".\n");
    }
}

static void put_refused_options(pt_output *output, const pt_command *command) {
    const char *reason = NULL;
    for (const pt_option *const *table = command->tables; table && *table; table++) {
        for (const pt_option *option = *table; option->name; option++) {
            if (!option->unsupported)
                continue;
            bool same_reason = reason && strcmp(reason, option->unsupported) == 0;
            if (!same_reason) {
                pt_put(output, reason ? "\n.PP\n" : ".SH NOT SUPPORTED\n");
                put_between(output, "Refused, as ", option->unsupported, ":\n");
            }
            put_between(output, same_reason ? ",\n\\-\\-" : "\\-\\-", option->name, "");
            reason = option->unsupported;
        }
    }
    pt_put(output, reason ? "\n" : "");
}

static void put_commands(pt_output *output, const pt_outline *outline, size_t parent) {
    pt_put(output, ".SH COMMANDS\n");
    for (size_t i = 0; i < outline->count; i++) {
        if (!pt_is_child(outline, i, parent))
            continue;
        const pt_topic *child = &outline->items[i];
        put_between(output, ".TP\n.B ", child->command->name, "\n");
        put_between(output, "", child->command->summary, ".\n");
        put_between(output, "See\n.BR ", child->name, " (1).\n");
    }
}

void pt_put_manual(pt_output *output, const pt_outline *outline, size_t topic) {
    const pt_topic *subject = &outline->items[topic];
    const pt_command *command = subject->command;
    put_between(output, ".TH ", subject->name, " 1 \"\" \"proftally " PT_VERSION "\"\n");
    put_between(output, ".nh\n.ad l\n.SH NAME\n", subject->name, " \\- ");
    put_between(output, "", command->summary, "\n");
    put_between(output, ".SH SYNOPSIS\n.B ", subject->invocation, "\n");
    put_between(output, "", command->usage, "\n");
    if (command->description) {
        pt_put(output, ".SH DESCRIPTION\n");
        put_paragraphs(output, command->description);
    }
    if (command->subcommands)
        put_commands(output, outline, topic);
    put_options(output, subject);
    put_refused_options(output, command);
    pt_put(output, ".SH SEE ALSO\n");
    if (topic)
        put_between(output, ".BR ", outline->items[subject->parent].name, " (1),\n");
    pt_put(output, "the manual in share/doc/proftally of the installation.\n");
}
