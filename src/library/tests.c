/* Questions to an index of tests. */
#include "workflow/tests.h"
#include "library/boundary.h"

static const char *reason_of(const pt_test_answer *answer, uint32_t test) {
    return answer->choice.reasons[test] ? answer->choice.reasons[test]
                                        : answer->choice.reason_for_all;
}

static const char *put_text(char **end, const char *text) {
    const char *copy = *end;
    *end = pt_mempcpy(*end, text, strlen(text) + 1);
    return copy;
}

/* The texts follow the array in one allocation. */
static pt_error *publish(const pt_test_answer *answer, proftally_test **tests) {
    const pt_test_order *order = &answer->order;
    size_t size = order->count * sizeof **tests + 1;
    for (size_t i = 0; i < order->count; i++)
        size += strlen(answer->index.tests.items[order->items[i]].name) +
                strlen(reason_of(answer, order->items[i])) + 2;
    PT_TRY_ALLOC(*tests = malloc(size));
    char *end = (char *)(*tests + order->count);
    for (size_t i = 0; i < order->count; i++) {
        const pt_test *test = &answer->index.tests.items[order->items[i]];
        proftally_test *published = &(*tests)[i];
        published->name = put_text(&end, test->name);
        published->outcome = pt_test_outcome_names[test->outcome];
        published->reason = put_text(&end, reason_of(answer, order->items[i]));
        published->seconds = (double)test->microseconds / 1e6;
    }
    return NULL;
}

static pt_error *publish_ranges(const pt_source_ranges *found, proftally_line_range **ranges) {
    size_t size = found->count * sizeof **ranges + 1;
    for (size_t i = 0; i < found->count; i++)
        size += strlen(found->items[i].path) + 1;
    PT_TRY_ALLOC(*ranges = malloc(size));
    char *end = (char *)(*ranges + found->count);
    for (size_t i = 0; i < found->count; i++) {
        pt_source_range range = found->items[i];
        (*ranges)[i] =
            (proftally_line_range){put_text(&end, range.path), range.lines.first, range.lines.last};
    }
    return NULL;
}

/* With `unique_to`, the answer goes to `ranges`. */
static pt_error *ask(const proftally_tests_options *options, const char *unique_to,
                     pt_test_answer *answer, pt_source_ranges *ranges) {
    proftally_tests_options given = {0};
    PT_TRY(pt_import_options(options, &given, sizeof given));
    pt_test_question question = {.snapshots = pt_borrow_list(given.from),
                                 .places = pt_borrow_list(given.places),
                                 .functions = pt_borrow_list(given.function),
                                 .minimal = given.minimal};
    pt_report_settings settings = {.ignored_changes = pt_borrow_list(given.ignore_changes),
                                   .source_root = given.source_root,
                                   .selection.excluded = pt_borrow_list(given.exclude),
                                   .diff = given.diff,
                                   .since = given.since};
    PT_TRY(pt_load_tests(&question.snapshots, &settings, answer));
    if (unique_to)
        return pt_ask_for_unique_lines(&question, &settings, &answer->index, unique_to, ranges);
    pt_relay relay;
    const pt_messenger *messenger = pt_relay_start(&relay, given.warn, given.context);
    return pt_relay_finish(&relay, pt_ask_tests(&question, &settings, messenger, answer));
}

proftally_error *proftally_tests_find(const proftally_tests_options *options,
                                      proftally_test **tests, size_t *test_count, bool *all) {
    *tests = NULL;
    PT_SCOPED(pt_test_answer_free) pt_test_answer answer = {0};
    pt_error *error = ask(options, NULL, &answer, NULL);
    error = error ? error : publish(&answer, tests);
    *test_count = error ? 0 : answer.order.count;
    *all = !error && answer.choice.reason_for_all;
    return pt_publish_error(error);
}

proftally_error *proftally_tests_unique_lines(const proftally_tests_options *options,
                                              const char *test, proftally_line_range **ranges,
                                              size_t *range_count) {
    *ranges = NULL;
    PT_SCOPED(pt_test_answer_free) pt_test_answer answer = {0};
    PT_SCOPED(pt_vector_release) pt_source_ranges found = {0};
    pt_error *error = ask(options, test, &answer, &found);
    error = error ? error : publish_ranges(&found, ranges);
    *range_count = error ? 0 : found.count;
    return pt_publish_error(error);
}
