/* Lists of tests: for people, as JSON, and as the arguments that make a runner run just those. */
#ifndef PT_REPORT_EXPORT_TEST_LISTS_H
#define PT_REPORT_EXPORT_TEST_LISTS_H

#include "coverage/impact/choice.h"
#include "report/listing_options.h"
#include "report/result.h"

typedef enum {
    PT_LIST_NAMES,
    PT_LIST_JSON,
    PT_LIST_LCOV,
    PT_LIST_CTEST,
    PT_LIST_MESON,
    PT_LIST_GTEST,
    PT_LIST_CATCH2,
    PT_LIST_CARGO,
    PT_LIST_NEXTEST,
} pt_test_list_format;

/* By pt_test_list_format; ends with NULL. */
extern const char *const pt_test_list_format_names[];

/*
 * With `admits_new_tests`, a runner is told which tests to leave out, so that it also runs those
 * that the index lacks. `format` is not PT_LIST_LCOV.
 */
pt_error *pt_put_test_list(pt_output *output, pt_test_list_format format,
                           const pt_test_choice *choice, const pt_test_order *order,
                           bool admits_new_tests);

/* A tracefile with the lines that each test ran, under its name. `root` leads to the sources. */
pt_error *pt_put_test_tracefile(pt_output *output, const pt_test_index *index,
                                const pt_test_order *order, const char *root);

/* The same for the lines of a report, with all its tests. */
pt_error *pt_export_test_tracefile(const pt_result *result, const pt_listing_options *options,
                                   pt_output *output, pt_totals *sum);

/* A "FILE:FIRST-LAST" on each line, or the same as JSON. */
void pt_put_source_ranges(pt_output *output, const pt_source_ranges *ranges, bool as_json);

#endif
