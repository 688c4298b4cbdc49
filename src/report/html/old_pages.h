/* The pages that an earlier report left in a folder. */
#ifndef PT_REPORT_HTML_OLD_PAGES_H
#define PT_REPORT_HTML_OLD_PAGES_H

#include "base/map.h"
#include "base/output.h"

/* Of a page's path from the top of the report. */
uint64_t pt_html_page_key(const char *name);

typedef struct {
    char text[sizeof "<meta name='proftally-page' content='0123456789abcdef'>\n"];
} pt_html_stamp;

/* For the page's head. It names the page's place, so a copy that a user made is not taken for it.
 */
pt_html_stamp pt_html_stamp_of(const char *name);

/*
 * Removes each page under `folder` that was written for its place, unless `kept` has its key, and
 * the folders that this leaves empty. `shared_folder` holds all the sources of the new report.
 */
pt_error *pt_html_remove_old_pages(const char *folder, const pt_map *kept, pt_string shared_folder);

/* Removes the file `name` in `folder` if it has `stamp` near its start. */
pt_error *pt_html_remove_old_file(const char *folder, const char *name, const char *stamp);

#endif
