/* proftally.ini: the options of `report` and `run`, and thresholds by path. */
#ifndef PT_CLI_SETTINGS_FILE_H
#define PT_CLI_SETTINGS_FILE_H

#include "cli/frame/options.h"
#include "workflow/report.h"

/*
 * Sets the options of `tables` that the command line has left open. They point into `settings`.
 * `path` is NULL for the nearest file, or "none". For a command that `is_question`, such as a
 * listing, only the keys that say what counts apply.
 */
pt_error *pt_apply_settings_file(const char *path, bool is_question, const pt_option *const *tables,
                                 pt_parsed_arguments *parsed, pt_report_settings *settings);

#endif
