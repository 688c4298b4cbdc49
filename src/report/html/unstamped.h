/*
 * Release 0.1.0 put no stamp on its pages. One is known by how it starts, and by lying at the very
 * place that its title names. A title is a path below the folder that all sources share, so a copy
 * under another name, or in a copy of a folder, is not taken for one.
 */
#ifndef PT_REPORT_HTML_UNSTAMPED_H
#define PT_REPORT_HTML_UNSTAMPED_H

#include "base/output.h"

/* The shared folder that an index page names, as markup. Empty if it names none. */
pt_string pt_html_shared_folder_of(pt_string index);

/*
 * `head` is the start of the page, and `name` its path from the top of the report. `shared_folder`
 * is markup, and names the one of the page's report or a folder within that.
 */
pt_error *pt_html_is_unstamped_page(pt_string head, const char *name, pt_string shared_folder,
                                    bool *is_page);

#endif
