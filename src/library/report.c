/* Reports from profiles and a folder of binaries. */
#include "workflow/report.h"
#include "coverage/totals.h"
#include "library/boundary.h"

struct proftally_report {
    pt_report result;
};

_Static_assert((int)PROFTALLY_FORMAT_TEXT == (int)PT_REPORT_TEXT &&
                   (int)PROFTALLY_FORMAT_LCOV_TESTS == (int)PT_REPORT_LCOV_TESTS,
               "the two lists of formats are in step");

static pt_error *build(proftally_list paths, const proftally_report_options *options,
                       pt_report *result) {
    proftally_report_options given = {0};
    PT_TRY(pt_import_options(options, &given, sizeof given));
    pt_report_settings settings = {
        .binaries = pt_borrow_list(given.binaries),
        .skip_bad_profiles = given.skip_bad_inputs,
        .threads = given.threads,
        .source_root = given.source_root,
        .selection = {.included = pt_borrow_list(given.include),
                      .excluded = pt_borrow_list(given.exclude),
                      .ignored = pt_borrow_list(given.ignore_filename_regex),
                      .all_sources = given.all_sources},
        .rules = {.macros = pt_borrow_list(given.exclude_macro),
                  .lines = pt_borrow_list(given.exclude_line),
                  .functions = pt_borrow_list(given.exclude_function),
                  .include_assertions = given.include_assertions,
                  .include_tests = given.include_tests},
        .path_equivalences = pt_borrow_list(given.path_equivalence),
        .diff = given.diff,
        .since = given.since,
        .baseline = given.baseline,
        .per_test = given.per_test,
        .for_any_format = true,
    };
    pt_words words = pt_borrow_list(paths);
    pt_relay relay;
    const pt_messenger *messenger = pt_relay_start(&relay, given.warn, given.context);
    return pt_relay_finish(&relay, pt_report_build(&words, &settings, messenger, result));
}

proftally_error *proftally_report_open(const char *const *paths, size_t path_count,
                                       const proftally_report_options *options,
                                       proftally_report **report) {
    *report = calloc(1, sizeof **report);
    pt_error *error = *report
                          ? build((proftally_list){paths, path_count}, options, &(*report)->result)
                          : pt_error_no_memory();
    if (error) {
        proftally_report_free(*report);
        *report = NULL;
    }
    return pt_publish_error(error);
}

void proftally_report_free(proftally_report *report) {
    if (report)
        pt_report_free(&report->result);
    free(report);
}

/* A proftally_coverage is its model and nothing else. */
const proftally_coverage *proftally_report_coverage(const proftally_report *report) {
    return (const proftally_coverage *)&report->result.coverage;
}

static pt_error *sum_of(const proftally_report *report, pt_totals *sum) {
    PT_SCOPED(pt_free_pointer) pt_totals *per_file = NULL;
    return pt_coverage_totals(&report->result.coverage, &per_file, sum);
}

proftally_error *proftally_report_totals(const proftally_report *report, proftally_totals *totals) {
    pt_totals sum = {0};
    pt_error *error = sum_of(report, &sum);
    *totals = pt_publish_totals(&sum);
    return pt_publish_error(error);
}

/* To `memory`, or if that is NULL to `path`. */
static pt_error *write_report(const proftally_report *report, proftally_format format,
                              const proftally_report_write_options *options, const char *path,
                              pt_output *memory) {
    proftally_report_write_options given = {0};
    PT_TRY(pt_import_options(options, &given, sizeof given));
    if (!memory && !path)
        return pt_error_new(PT_ERROR_USAGE, "a report needs a path; \"-\" is standard output");
    if ((unsigned)format >= PT_REPORT_FORMAT_COUNT)
        return pt_error_new(PT_ERROR_UNSUPPORTED, "libproftally " PT_VERSION " has no format %d",
                            (int)format);
    pt_report_output how = {.format = (int)format,
                            .path = path,
                            .title = given.project_title,
                            .show_expansions = given.show_expansions,
                            .show_instantiations = given.show_instantiations,
                            .quiet = true};
    pt_relay relay;
    const pt_messenger *messenger = pt_relay_start(&relay, given.warn, given.context);
    pt_totals sum;
    return pt_relay_finish(&relay, memory
                                       ? pt_report_put(&report->result, &how, memory, &sum)
                                       : pt_report_write(&report->result, &how, messenger, &sum));
}

proftally_error *proftally_report_write(const proftally_report *report, proftally_format format,
                                        const char *path,
                                        const proftally_report_write_options *options) {
    return pt_publish_error(write_report(report, format, options, path, NULL));
}

proftally_error *proftally_report_write_memory(const proftally_report *report,
                                               proftally_format format,
                                               const proftally_report_write_options *options,
                                               void **data, size_t *size) {
    *data = NULL;
    *size = 0;
    PT_SCOPED(pt_output_free) pt_output output = {0};
    pt_error *error = write_report(report, format, options, NULL, &output);
    return pt_publish_error(error ? error : pt_publish_bytes(&output, data, size));
}

static pt_error *judge(const proftally_report *report, const pt_report_settings *gates,
                       const pt_messenger *messenger, bool *passed) {
    PT_TRY(pt_check_gates(gates));
    pt_totals sum;
    PT_TRY(sum_of(report, &sum));
    pt_error *misses = pt_apply_gates(&report->result, gates, &sum, messenger);
    *passed = !misses;
    pt_error *error = NULL;
    for (const pt_error *miss = misses; miss && !error; miss = miss->next)
        error = miss->code != PT_ERROR_NO_MEMORY ? pt_say_error(messenger, PT_MESSAGE_WARNING, miss)
                                                 : pt_error_no_memory();
    pt_error_free(misses);
    return error;
}

proftally_error *proftally_report_check(const proftally_report *report,
                                        const proftally_thresholds *thresholds, bool *passed) {
    *passed = false;
    proftally_thresholds given = {0};
    pt_error *error = pt_import_options(thresholds, &given, sizeof given);
    if (error)
        return pt_publish_error(error);
    const double percents[PT_METRIC_COUNT] = {[PT_METRIC_LINES] = given.lines,
                                              [PT_METRIC_FUNCTIONS] = given.functions,
                                              [PT_METRIC_REGIONS] = given.regions,
                                              [PT_METRIC_BRANCHES] = given.branches,
                                              [PT_METRIC_MCDC] = given.conditions};
    pt_report_settings gates = {.baseline = report->result.result.comparison ? "" : NULL,
                                .largest_drop = {given.largest_drop, .given = given.fail_on_drop}};
    for (size_t i = 0; i < PT_METRIC_COUNT; i++)
        gates.gate.together[i] = (pt_threshold){percents[i], .given = percents[i] > 0};
    gates.gate.each_file[PT_METRIC_LINES] =
        (pt_threshold){given.file_lines, .given = given.file_lines > 0};
    pt_relay relay;
    const pt_messenger *messenger = pt_relay_start(&relay, given.warn, given.context);
    return pt_publish_error(pt_relay_finish(&relay, judge(report, &gates, messenger, passed)));
}
