/*
 * The folder where a run's profiles go. Their names start with a random prefix, so a run sees only
 * its own, whatever else the folder holds.
 */
#ifndef PT_WORKFLOW_RUN_FOLDER_H
#define PT_WORKFLOW_RUN_FOLDER_H

#include "base/output.h"
#include "profile/merge/inputs.h"

typedef struct {
    const char *path;
    char *absolute; /* NULL until the folder is open */
    int descriptor;
    char prefix[sizeof "run-0123456789ab-"];
} pt_run_folder;

/*
 * Creates the folder. With a NULL `path` it is the default one, from which the profiles of earlier
 * runs are removed. Close `folder`, which starts zeroed, after a failure too.
 */
pt_error *pt_run_folder_open(pt_run_folder *folder, const char *path);
void pt_run_folder_close(pt_run_folder *folder);

/* Appends LLVM_PROFILE_FILE=PATTERN and a NUL. */
void pt_put_profile_variable(pt_output *output, const pt_run_folder *folder, bool by_build_id);

pt_error *pt_run_folder_list(const pt_run_folder *folder, pt_input_list *list);

#endif
