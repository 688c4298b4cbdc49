/* The steps of the `merge` command, which other commands and programs that merge also take. */
#ifndef PT_CLI_MERGE_STEPS_H
#define PT_CLI_MERGE_STEPS_H

#include "cli/merge_inputs.h"
#include "cli/merge_settings.h"

/* Refuses settings that could only fail after a long merge. */
pt_error *pt_check_merge_settings(const pt_merge_settings *settings);

pt_error *pt_list_merge_inputs(pt_merge_settings *settings, const pt_words *paths,
                               pt_input_list *list);

/* For --dump-input-file-list. */
pt_error *pt_print_input_list(const pt_input_list *list);

/* Renames, filters, labels and writes a merged profile, and warns of what the file leaves out. */
pt_error *pt_write_merged(const pt_merge_settings *settings, pt_profile *profile);

#endif
