/* The four forms of an offload profile. */
#ifndef PT_REPORT_OFFLOAD_OFFLOAD_H
#define PT_REPORT_OFFLOAD_OFFLOAD_H

#include "base/output.h"
#include "offload/profile.h"

typedef struct {
    const pt_offload_profile *profile;
    const char *const *command; /* ends with NULL */
    int exit_code;
    int signal; /* that ended the command, or 0 */
    double seconds;
} pt_offload_run;

pt_error *pt_offload_write_text(pt_output *output, const pt_offload_run *run);
pt_error *pt_offload_write_json(pt_output *output, const pt_offload_run *run);
pt_error *pt_offload_write_html(pt_output *output, const pt_offload_run *run);
pt_error *pt_offload_write_trace(pt_output *output, const pt_offload_run *run);

#endif
