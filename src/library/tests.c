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

static pt_error *ask(const proftally_tests_options *options, pt_test_answer *answer) {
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
    pt_relay relay;
    const pt_messenger *messenger = pt_relay_start(&relay, given.warn, given.context);
    return pt_relay_finish(&relay, pt_ask_tests(&question, &settings, messenger, answer));
}

proftally_error *proftally_tests_find(const proftally_tests_options *options,
                                      proftally_test **tests, size_t *test_count, bool *all) {
    *tests = NULL;
    PT_SCOPED(pt_test_answer_free) pt_test_answer answer = {0};
    pt_error *error = ask(options, &answer);
    error = error ? error : publish(&answer, tests);
    *test_count = error ? 0 : answer.order.count;
    *all = !error && answer.choice.reason_for_all;
    return pt_publish_error(error);
}
