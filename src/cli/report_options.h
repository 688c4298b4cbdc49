/* The options that `report` and `run` share. */
#ifndef PT_CLI_REPORT_OPTIONS_H
#define PT_CLI_REPORT_OPTIONS_H

#include "cli/frame/options.h"
#include "workflow/report.h"

extern pt_report_settings pt_report_flags;
extern const pt_option pt_report_option_table[];

#endif
