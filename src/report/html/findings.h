/* What `report` adds to the index: the baseline's changes, and what was not built or excluded. */
#ifndef PT_REPORT_HTML_FINDINGS_H
#define PT_REPORT_HTML_FINDINGS_H

#include "report/html/summary.h"
#include "report/result.h"

/* `top` holds every file. `root` is as for pt_html_put_tree. */
pt_error *pt_html_put_findings(pt_output *output, const pt_result *result,
                               const pt_html_folder *top, const char *root);

#endif
