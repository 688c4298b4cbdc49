/* Writes manual pages and shell completions from a program's option tables, at build time. */
#ifndef PT_PACKAGING_DESCRIBE_H
#define PT_PACKAGING_DESCRIBE_H

#include "base/output.h"
#include "cli/frame/options.h"

enum { PT_LONGEST_INVOCATION = 64 };

/* One supported command. */
typedef struct {
    const pt_command *command;
    char invocation[PT_LONGEST_INVOCATION]; /* such as "proftally cov show" */
    char name[PT_LONGEST_INVOCATION];       /* such as "proftally-cov-show" */
    size_t parent;                          /* its place in the outline */
    PT_VECTOR(const pt_option *) options;   /* the supported ones, and --help */
} pt_topic;

/*
 * A program's commands, each after its parent. The first is the program, which is its own parent.
 */
typedef PT_VECTOR(pt_topic) pt_outline;

static inline bool pt_is_child(const pt_outline *outline, size_t child, size_t parent) {
    return child != parent && outline->items[child].parent == parent;
}

/* What to offer as an option's value. */
typedef enum {
    PT_TAKES_NOTHING,
    PT_TAKES_CHOICE,
    PT_TAKES_FILE,
    PT_TAKES_FOLDER,
    PT_TAKES_PROGRAM,
    PT_TAKES_TEXT,
} pt_value_shape;

pt_value_shape pt_value_shape_of(const pt_option *option);

/* With spaces between them. */
void pt_put_choices(pt_output *output, const pt_option *option);

static inline const char *pt_dashes(const char *name) { return name[1] ? "--" : "-"; }

void pt_put_manual(pt_output *output, const pt_outline *outline, size_t topic);
void pt_put_bash_completion(pt_output *output, const pt_outline *outline);
void pt_put_zsh_completion(pt_output *output, const pt_outline *outline);
void pt_put_fish_completion(pt_output *output, const pt_outline *outline);

#endif
