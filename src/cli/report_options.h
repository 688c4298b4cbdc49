/* The options that `report` and `run` share. */
#ifndef PT_CLI_REPORT_OPTIONS_H
#define PT_CLI_REPORT_OPTIONS_H

#include "cli/frame/options.h"
#include "workflow/run.h"

extern pt_report_settings pt_report_flags;
extern const pt_option pt_report_option_table[];

/* Those of `run` alone, which the settings file may hold too. */
extern pt_run_settings pt_run_flags;
extern const pt_option pt_run_option_table[];

#endif
