/*
 * Option tables. One table drives parsing, --help, the manual pages and the shell completions.
 *
 * The syntax is LLVM's: one dash or two, `=value` or a separate value, options before or after
 * positional arguments, and `@file` for arguments read from a file.
 */
#ifndef PT_CLI_FRAME_OPTIONS_H
#define PT_CLI_FRAME_OPTIONS_H

#include "base/arena.h"
#include "base/error.h"
#include "base/vector.h"
#include "os/foreground.h"

typedef struct pt_command pt_command;
typedef struct pt_parsed_arguments pt_parsed_arguments;

/* Exactly one of the targets is set, and it decides what value the option takes. */
typedef struct {
    const char *name;       /* without dashes; NULL ends a table */
    const char *alias;      /* optional second name */
    const char *value_name; /* for help; completions offer paths for FILE and DIR */
    const char *help;       /* one line, without a full stop */

    bool *flag; /* no value, or =true, =false, =1, =0 */
    const char **text;
    uint64_t *number;
    double *real;
    pt_words *list; /* may be repeated */
    int *choice;    /* the index in `choices`; without `choices`, takes no value and sets `sets` */
    const char *unsupported; /* why the option is refused */

    const char *const *choices; /* ends with NULL */
    int sets;
    bool comma_separated;  /* for a list */
    bool *given;           /* optional: set when the option appears */
    const char *only_once; /* if set, a second value is refused with this advice */
    /* Optional: called once the command line is parsed, whether or not the option is on it. */
    pt_error *(*complete)(const pt_command *command, pt_parsed_arguments *parsed);
} pt_option;

struct pt_command {
    const char *name;
    const char *summary;     /* one line, without a full stop */
    const char *usage;       /* what follows the command's name, such as "[options] FILE..." */
    const char *description; /* paragraphs for --help and the manual, wrapped at 80 columns */

    const pt_option *const *tables; /* ends with NULL; commands may share tables */

    /* `arguments->items` ends with NULL, as exec needs. */
    pt_error *(*run)(const pt_words *arguments);
    /*
     * Instead of `run`, for a command that runs the user's, and ends as that did if it failed. The
     * first positional argument then ends the options, and @ is not special.
     */
    pt_error *(*wrap)(const pt_words *command, pt_child_ending *ending);
    const struct pt_command *const *subcommands; /* instead of `run`; ends with NULL */
    const char *unsupported; /* instead of both: why the command is refused; help leaves it out */
};

struct pt_parsed_arguments {
    pt_words positionals;
    PT_VECTOR(const pt_option *) options; /* those that were given, each once */
    bool wants_help;
    bool wants_version;
    pt_arena arena; /* holds the words that came from files or were split */
};

/* Stores each option in its target. `words` excludes the program and command names. */
pt_error *pt_parse_arguments(const pt_command *command, int word_count, char **words,
                             pt_parsed_arguments *parsed);

/* Also frees the command's list options. */
void pt_parsed_arguments_free(const pt_command *command, pt_parsed_arguments *parsed);

bool pt_option_was_given(const pt_parsed_arguments *parsed, const pt_option *option);

/* By its name or alias; NULL if the tables, which end with NULL, have no such option. */
const pt_option *pt_find_option(const pt_option *const *tables, pt_string name);

/* Stores `value` in the option's target. It is NULL only for an option that needs none. */
pt_error *pt_set_option(const pt_option *option, const char *value, pt_arena *arena);

bool pt_option_takes_value(const pt_option *option);

#endif
