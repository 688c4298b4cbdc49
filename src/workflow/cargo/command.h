/* What a Cargo command line says about the build. Cargo itself judges whether it is valid. */
#ifndef PT_WORKFLOW_CARGO_COMMAND_H
#define PT_WORKFLOW_CARGO_COMMAND_H

#include "workflow/run/words.h"

/* The words are borrowed from the command. */
typedef struct {
    bool runs_tests;   /* or a program: cargo test, nextest run, run or bench */
    pt_words launcher; /* cargo, with the toolchain and the options that change its settings */
    pt_words rest;     /* the whole command without --target-dir */
    const char *manifest_path, *target_folder;
    const char *triple; /* the first --target */
    bool all_packages;
    pt_words packages, excluded_packages; /* as Cargo spells them */
} pt_cargo_command;

/* Fills a zeroed `parsed`. Any other command than Cargo stands for the whole workspace. */
pt_error *pt_cargo_parse_command(const char *const *command, pt_cargo_command *parsed);
void pt_cargo_command_free(pt_cargo_command *parsed);

/* If `words[*index]` is the option `name`, gives its value and steps to the last word used. */
const char *pt_take_option(const char *const *words, size_t *index, const char *name);

#endif
