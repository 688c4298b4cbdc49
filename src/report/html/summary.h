/* Totals in HTML: the headline cards, and the tree of folders and files. */
#ifndef PT_REPORT_HTML_SUMMARY_H
#define PT_REPORT_HTML_SUMMARY_H

#include "report/result.h"

typedef struct {
    const pt_source_file *file;
    pt_string path;
    const char *page; /* from the top of the report; NULL if the report is one page */
    pt_totals totals;
    const pt_file_change *change; /* against the baseline, or NULL */
    bool is_outside_diff;         /* it has a page only for its `change`, and is in no total */
    pt_string search_rows;        /* its functions, as JSON */
} pt_html_entry;

/* Entries that share a folder, in the order of pt_html_compare_entries. */
typedef struct {
    const pt_html_entry *entries;
    size_t count;
    pt_string path; /* with its slash */
} pt_html_folder;

/* For qsort: by name, with a folder's subfolders before its files. */
int pt_html_compare_entries(const void *a, const void *b);

/* The deepest folder that holds all of some sorted entries. */
pt_html_folder pt_html_folder_of(const pt_html_entry *entries, size_t count);

/*
 * Finds the subfolder that holds entry `first`, and returns false if it lies in `folder` itself. A
 * chain of folders with nothing else in them counts as one.
 */
bool pt_html_subfolder(const pt_html_folder *folder, size_t first, pt_html_folder *subfolder);

pt_totals pt_html_folder_totals(const pt_html_folder *folder);

/* Appends, with a NUL, where the folder's own page goes under -show-directory-coverage. */
void pt_html_put_folder_page(pt_output *output, pt_string folder_path);

/* A URL for that page. `root` is the way from the current page to the top of the report. */
void pt_html_put_folder_url(pt_output *output, const char *root, pt_string folder_path);

void pt_html_put_cards(pt_output *output, const pt_listing_options *options,
                       const pt_totals *totals);

/* With a NULL `root`, entry N links to the element FN of the same page. */
void pt_html_put_tree(pt_output *output, const pt_listing_options *options,
                      const pt_html_folder *folder, const char *root);

#endif
