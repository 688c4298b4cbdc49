/* Writes a report in each format that is asked for. */
#ifndef PT_WORKFLOW_REPORT_OUTPUTS_H
#define PT_WORKFLOW_REPORT_OUTPUTS_H

#include "workflow/report/settings.h"

/* By pt_report_format; ends with NULL. */
extern const char *const pt_report_format_names[];

typedef PT_VECTOR(pt_report_output) pt_report_outputs;

/*
 * A checkout may hold a link where an output goes by default. The error for that, with the `option`
 * that names a place.
 */
pt_error *pt_default_is_linked(const char *path, const char *option);

/* Appends all that the settings ask for, and refuses a list that cannot be written. */
pt_error *pt_list_outputs(const pt_report_settings *settings, pt_report_outputs *outputs);

/* Whether `how` makes a folder: it is HTML, and its path is not "-" and does not end with ".html".
 */
bool pt_writes_folder(const pt_report_output *how);

/* Writes a file or folder, and sets `sum` to the totals. */
pt_error *pt_report_write(const pt_report *report, const pt_report_output *how,
                          const pt_messenger *messenger, pt_totals *sum);

/* The same into `output`, where HTML is one page. */
pt_error *pt_report_put(const pt_report *report, const pt_report_output *how, pt_output *output,
                        pt_totals *sum);

/* Writes every output. With `summarise`, the totals go to standard output if nothing else does. */
pt_error *pt_report_write_all(const pt_report *report, const pt_report_settings *settings,
                              const pt_messenger *messenger, bool summarise, pt_totals *sum);

#endif
