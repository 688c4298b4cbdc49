/* The frame of every HTML page. assets/base.css lists the classes that pages can use. */
#ifndef PT_REPORT_HTML_PAGE_H
#define PT_REPORT_HTML_PAGE_H

#include "base/output.h"

#define PT_HTML_STYLE_FILE "style.css"
#define PT_HTML_SCRIPT_FILE "control.js"

/* CSS or JavaScript to add to the base files: a NULL-terminated list of texts, or NULL. */
typedef const char *const *pt_html_assets;

typedef struct {
    pt_string title;
    /*
     * NULL makes a self-contained page. Otherwise the page links to the two files above, and this
     * is the way to their folder, such as "" or "../../".
     */
    const char *root;
    pt_html_assets styles;
    pt_html_assets scripts;
    const char *head; /* markup for the start of <head>, or NULL */
} pt_html_page;

/* Ends inside the top bar. Write an <h1> and any controls, then call pt_html_begin_main. */
void pt_html_begin(pt_output *output, const pt_html_page *page);
void pt_html_begin_main(pt_output *output);

/* `note` is plain text for the footer, or NULL. */
void pt_html_end(pt_output *output, const char *note);

/* The contents of the two shared files. */
void pt_html_put_styles(pt_output *output, pt_html_assets styles);
void pt_html_put_scripts(pt_output *output, pt_html_assets scripts);

/* A path as part of a URL inside an attribute. */
void pt_html_put_url_path(pt_output *output, pt_string path);

#endif
