#include "profile/analysis/order.h"
#include "support/random.h"
#include "support/unit.h"

enum { MAX_TRACES = 300, MAX_FUNCTIONS = 400 };

static uint64_t calls[MAX_TRACES][MAX_FUNCTIONS];
static pt_trace traces[MAX_TRACES];

static uint64_t area_of(const pt_function_order *order, const pt_trace *replayed, size_t count) {
    uint64_t area = 0;
    assert_ok(pt_page_fault_area(order, replayed, count, &area));
    return area;
}

/* Traces may be empty, repeat a function, and weigh anything. */
UNIT_TEST(every_traced_function_is_ordered_once) {
    for (uint64_t round = 0; round < 12; round++) {
        uint64_t seed = round;
        size_t trace_count = round % 3 ? random_below(&seed, 20) : MAX_TRACES;
        bool is_due[MAX_FUNCTIONS] = {false};
        for (size_t t = 0; t < trace_count; t++) {
            size_t length = random_below(&seed, round % 2 ? 4 : MAX_FUNCTIONS);
            traces[t] = (pt_trace){random_next(&seed) >> random_below(&seed, 64), calls[t], length};
            for (size_t step = 0; step < length; step++)
                is_due[calls[t][step] = random_below(&seed, MAX_FUNCTIONS)] = true;
        }

        PT_SCOPED(pt_vector_release) pt_function_order order = {0};
        assert_ok(pt_order_functions(traces, trace_count, &order));
        for (size_t i = 0; i < order.count; i++) {
            assert_true(is_due[order.items[i]]);
            is_due[order.items[i]] = false;
        }
        assert_null(memchr(is_due, true, sizeof is_due));
    }
}

UNIT_TEST(a_single_trace_keeps_its_order) {
    for (size_t step = 0; step < MAX_FUNCTIONS; step++)
        calls[0][step] = step * 7919;
    traces[0] = (pt_trace){1, calls[0], MAX_FUNCTIONS};
    PT_SCOPED(pt_vector_release) pt_function_order order = {0};
    assert_ok(pt_order_functions(traces, 1, &order));
    assert_int_equal(order.count, MAX_FUNCTIONS);
    assert_memory_equal(order.items, calls[0], sizeof calls[0]);
}

UNIT_TEST(disjoint_runs_get_a_page_each) {
    enum { RUNS = 8 };
    for (size_t t = 0; t < RUNS; t++) {
        for (size_t step = 0; step < PT_FUNCTIONS_PER_PAGE; step++)
            calls[t][step] = step * RUNS + t;
        traces[t] = (pt_trace){1, calls[t], PT_FUNCTIONS_PER_PAGE};
    }
    PT_SCOPED(pt_vector_release) pt_function_order order = {0};
    assert_ok(pt_order_functions(traces, RUNS, &order));
    assert_int_equal(area_of(&order, traces, RUNS), RUNS * PT_FUNCTIONS_PER_PAGE);
}

UNIT_TEST(the_heavier_trace_gets_its_way) {
    /* Two runs call the same functions, one in order and one by turns from each half. */
    enum { LENGTH = 4 * PT_FUNCTIONS_PER_PAGE };
    for (size_t step = 0; step < LENGTH; step++) {
        calls[0][step] = step;
        calls[1][step] = step / 2 + step % 2 * LENGTH / 2;
    }
    for (size_t heavy = 0; heavy < 2; heavy++) {
        traces[heavy] = (pt_trace){100, calls[heavy], LENGTH};
        traces[!heavy] = (pt_trace){1, calls[!heavy], LENGTH};
        PT_SCOPED(pt_vector_release) pt_function_order order = {0};
        assert_ok(pt_order_functions(traces, 2, &order));
        assert_true(area_of(&order, &traces[heavy], 1) < area_of(&order, &traces[!heavy], 1));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_traced_function_is_ordered_once),
        cmocka_unit_test(a_single_trace_keeps_its_order),
        cmocka_unit_test(disjoint_runs_get_a_page_each),
        cmocka_unit_test(the_heavier_trace_gets_its_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
