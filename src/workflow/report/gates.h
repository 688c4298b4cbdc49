/* Judges a report against the user's thresholds. */
#ifndef PT_WORKFLOW_REPORT_GATES_H
#define PT_WORKFLOW_REPORT_GATES_H

#include "workflow/report/settings.h"

bool pt_has_threshold(const pt_gate *gate);

/* Refuses thresholds that are no percentages, or have nothing to go by. */
pt_error *pt_check_gates(const pt_report_settings *settings);

/* A PT_ERROR_THRESHOLD for each miss. `sum` is the report's totals. */
pt_error *pt_apply_gates(const pt_report *report, const pt_report_settings *settings,
                         const pt_totals *sum, const pt_messenger *messenger);

#endif
