/*
 * A unit is one compilation of one crate, as Cargo calls it. For each unit of a member we keep a
 * folder beside its outputs. It holds a note of what the unit was built from, and the profiles that
 * procedural macros wrote meanwhile. Both last until Cargo compiles the unit again.
 */
#ifndef PT_WORKFLOW_CARGO_UNIT_H
#define PT_WORKFLOW_CARGO_UNIT_H

#include "workflow/run/folder.h"

/* A unit is known by its stem: FOLDER/NAME-HASH, which all its outputs are named after. */
const char *pt_stem_of_output(const char *path, pt_arena *arena);

/* Forgets the last compilation, and adds the variable that sends the next one's profiles here. */
pt_error *pt_unit_begin(const char *stem, pt_arena *arena, pt_words *variables);

/* `inputs` are the libraries and programs of other units. */
pt_error *pt_unit_finish(const char *stem, const pt_words *inputs, pt_arena *arena);

/*
 * Appends the unit's inputs and profiles. Sets `*is_known` to false if it has no note, or has since
 * been compiled without us.
 */
pt_error *pt_unit_read(const char *stem, pt_arena *arena, pt_words *inputs, pt_words *profiles,
                       bool *is_known);

#endif
