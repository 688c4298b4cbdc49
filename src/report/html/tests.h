/* Which tests ran each line, as the JSON that assets/tests.js reads. */
#ifndef PT_REPORT_HTML_TESTS_H
#define PT_REPORT_HTML_TESTS_H

#include "report/html/summary.h"

static inline bool pt_html_has_tests(const pt_listing_options *options) {
    return options->result && options->result->tests;
}

/* `top` holds every file, with its totals. */
pt_error *pt_html_put_tests(pt_output *output, const pt_result *result, const pt_html_folder *top);

#endif
