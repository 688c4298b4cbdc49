/* What `report` adds to the pages: the baseline's changes, and what was not built or excluded. */
#ifndef PT_REPORT_HTML_FINDINGS_H
#define PT_REPORT_HTML_FINDINGS_H

#include "report/html/summary.h"
#include "report/result.h"

/* `top` holds every file. `root` is as for pt_html_put_tree. */
pt_error *pt_html_put_findings(pt_output *output, const pt_result *result,
                               const pt_html_folder *top, const char *root);

/* For every page of a report that a diff limits. `result` may be NULL, as is an index's `entry`. */
void pt_html_put_scope(pt_output *output, const pt_result *result, const pt_html_entry *entry);

/* For a file's page: links to the lines that it lost and gained, whose ids have `id_prefix`. */
void pt_html_put_changed_lines(pt_output *output, const pt_file_change *change,
                               pt_string id_prefix);

#endif
