/* The list of files that a merge reads, from arguments, list files and folders. */
#ifndef PT_CLI_MERGE_INPUTS_H
#define PT_CLI_MERGE_INPUTS_H

#include "profile/merge/merge.h"

typedef struct {
    PT_VECTOR(pt_merge_input) files;
    pt_arena arena;
    /* Optional: the output. A folder that has it would otherwise count twice in the next merge. */
    const char *excluded;
} pt_input_list;

/* A file, or every file under a folder. A path that does not exist is an error. */
pt_error *pt_add_input_path(pt_input_list *list, const char *path, uint64_t weight);

/* "WEIGHT,PATH". */
pt_error *pt_add_weighted_input(pt_input_list *list, const char *argument);

/* Lines of "PATH" or "WEIGHT,PATH", with # comments. */
pt_error *pt_add_listed_inputs(pt_input_list *list, const char *list_path);

/* Whether two paths lead to one file of one name. Quick when the names differ. */
bool pt_same_file(const char *a, const char *b);

void pt_input_list_free(pt_input_list *list);

#endif
