/*
 * Usage: proftally-describe FOLDER. FOLDER/PROGRAM gets what belongs in an installation's share/.
 */
#include "describe.h"

#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "os/folder.h"
#include "os/output_file.h"

#ifdef PT_WITH_MPI
#include "mpi/command_merge.h"
#endif

#include <stdio.h>

pt_value_shape pt_value_shape_of(const pt_option *option) {
    if (!pt_option_takes_value(option))
        return PT_TAKES_NOTHING;
    if (option->choices)
        return PT_TAKES_CHOICE;
    const char *name = option->value_name ? option->value_name : "";
    if (strcmp(name, "FILE") == 0)
        return PT_TAKES_FILE;
    if (strcmp(name, "DIR") == 0)
        return PT_TAKES_FOLDER;
    return strcmp(name, "COMPILER") == 0 ? PT_TAKES_PROGRAM : PT_TAKES_TEXT;
}

void pt_put_choices(pt_output *output, const pt_option *option) {
    for (size_t i = 0; option->choices[i]; i++)
        pt_putf(output, "%s%s", i ? " " : "", option->choices[i]);
}

static void outline_free(pt_outline *outline) {
    for (size_t i = 0; i < outline->count; i++)
        PT_VECTOR_FREE(&outline->items[i].options);
    PT_VECTOR_FREE(outline);
}

/* The parser knows these two without a table. */
static const pt_option help_option = {"help", "h", .help = "Describe the command and its options"};
static const pt_option version_option = {"version", .help = "Print the version"};

static pt_error *add_topic(pt_outline *outline, const pt_command *command, size_t parent) {
    size_t place = outline->count;
    PT_TRY_ALLOC(PT_PUSH(outline, (pt_topic){.command = command, .parent = parent}));
    pt_topic *topic = &outline->items[place];
    char invocation[PT_LONGEST_INVOCATION];
    if (snprintf(invocation, sizeof invocation, "%s%s%s", outline->items[parent].invocation,
                 place ? " " : "", command->name) >= PT_LONGEST_INVOCATION)
        return pt_error_new(PT_ERROR_LIMIT, "the name of '%s' is too long", command->name);
    for (size_t i = 0; invocation[i]; i++) {
        topic->invocation[i] = invocation[i];
        topic->name[i] = (char)(invocation[i] == ' ' ? '-' : invocation[i]);
    }

    for (const pt_option *const *table = command->tables; table && *table; table++)
        for (const pt_option *option = *table; option->name; option++)
            PT_TRY_ALLOC(option->unsupported || PT_PUSH(&topic->options, option));
    PT_TRY_ALLOC(PT_PUSH(&topic->options, &help_option));
    PT_TRY_ALLOC(place || PT_PUSH(&topic->options, &version_option));
    for (const pt_command *const *inner = command->subcommands; inner && *inner; inner++)
        if (!(*inner)->unsupported)
            PT_TRY(add_topic(outline, *inner, place));
    return NULL;
}

typedef struct {
    const char *folder, *prefix, *suffix;
    void (*put)(pt_output *output, const pt_outline *outline);
} file_kind;

static const file_kind manual = {"man/man1", "", ".1", NULL};
static const file_kind completions[] = {
    {"bash-completion/completions", "", "", pt_put_bash_completion},
    {"fish/vendor_completions.d", "", ".fish", pt_put_fish_completion},
    {"zsh/site-functions", "_", "", pt_put_zsh_completion},
    {"zsh/vendor-completions", "_", "", pt_put_zsh_completion}, /* Debian's looks only here */
};

static pt_error *write_file(const char *root, const file_kind *kind, const pt_outline *outline,
                            size_t topic) {
    PT_SCOPED(pt_output_free) pt_output path = {0};
    pt_putf(&path, "%s/%s/%s", root, outline->items[0].name, kind->folder);
    PT_TRY(pt_output_finish(&path));
    PT_TRY(pt_make_folders(path.data));
    pt_putf(&path, "/%s%s%s", kind->prefix, outline->items[topic].name, kind->suffix);
    PT_TRY(pt_output_finish(&path));

    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, path.data));
    if (kind->put)
        kind->put(&output, outline);
    else
        pt_put_manual(&output, outline, topic);
    return pt_output_finish(&output);
}

static pt_error *describe(const pt_command *program, const char *root) {
    PT_SCOPED(outline_free) pt_outline outline = {0};
    PT_TRY(add_topic(&outline, program, 0));
    for (size_t topic = 0; topic < outline.count; topic++)
        PT_TRY(write_file(root, &manual, &outline, topic));
    for (size_t i = 0; i < PT_COUNT_OF(completions); i++)
        PT_TRY(write_file(root, &completions[i], &outline, 0));
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 2)
        return pt_exit_status(pt_error_new(PT_ERROR_USAGE, "usage: proftally-describe FOLDER"));
#ifdef PT_WITH_MPI
    if (pt_exit_status(describe(&pt_mpi_program, argv[1])))
        return 1;
#endif
    return pt_exit_status(describe(&pt_program, argv[1]));
}
