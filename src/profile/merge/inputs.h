/*
 * The list of files that a merge reads, from arguments, list files and folders. This is the one
 * place that decides which files of a folder are profiles:
 *
 * - Never a temporary file (.proftally.*), one that the runtime has set aside (*.damaged,
 * *.damagedN), or git's (.gitignore, and all of .git).
 * - In a folder of profiles, every other file. Text profiles and console logs have no mark to go
 * by.
 * - In a folder that holds other things too, only what has a profile's extension or magic number.
 */
#ifndef PT_PROFILE_MERGE_INPUTS_H
#define PT_PROFILE_MERGE_INPUTS_H

#include "profile/merge/merge.h"

typedef struct {
    PT_VECTOR(pt_merge_input) files;
    pt_arena arena;
    /* Optional: the output. A folder that has it would otherwise count twice in the next merge. */
    const char *excluded;
    bool folders_hold_other_files; /* as build folders do */

    /* Of the last path that was added, if that is such a folder. */
    bool has_raw;
    const char *first_indexed;
} pt_input_list;

/* A file, or every profile under a folder. A path that does not exist is an error. */
pt_error *pt_add_input_path(pt_input_list *list, const char *path, uint64_t weight);

/* For a caller that walks a folder itself: adds the file if it is a profile. */
pt_error *pt_add_found_file(pt_input_list *list, const char *path, uint64_t weight);

/* "WEIGHT,PATH". */
pt_error *pt_add_weighted_input(pt_input_list *list, const char *argument);

/* Lines of "PATH" or "WEIGHT,PATH", with # comments. */
pt_error *pt_add_listed_inputs(pt_input_list *list, const char *list_path);

/* Whether two paths lead to one file of one name. Quick when the names differ. */
bool pt_is_same_input(const char *a, const char *b);

void pt_input_list_free(pt_input_list *list);

#endif
