/* The HTML coverage report. It works offline, and reads well even without JavaScript. */
#ifndef PT_REPORT_HTML_HTML_H
#define PT_REPORT_HTML_HTML_H

#include "report/listing_options.h"

/*
 * Writes index.html, and coverage/PATH.html for each source file, into `folder`, and removes the
 * pages of an earlier report that this one does not have. `sum`, if not NULL, receives the totals.
 */
pt_error *pt_html_write_folder(const pt_coverage *coverage, const pt_listing_options *options,
                               const char *folder, pt_totals *sum);

/* The same as one self-contained page. */
pt_error *pt_html_write_page(const pt_coverage *coverage, const pt_listing_options *options,
                             pt_output *output, pt_totals *sum);

#endif
