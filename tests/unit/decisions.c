/* Which conditions can have an independence pair, against a search through all inputs. */
#include "coverage/llvm/test_vectors.h"
#include "support/random.h"
#include "support/unit.h"

enum { MOST_CONDITIONS = 7, ROUNDS = 3000 };

/* Makes the `count` nodes from `first` on a random tree of && and ||. */
static void build_tree(uint64_t *seed, pt_condition_node *nodes, uint32_t first, uint32_t count,
                       uint32_t if_false, uint32_t if_true) {
    if (count == 1) {
        nodes[first] = (pt_condition_node){.next = {if_false, if_true}, .column = first};
        if (random_below(seed, 4) == 0)
            nodes[first].is_folded[random_below(seed, 2)] = true;
        return;
    }
    uint32_t left = 1 + (uint32_t)random_below(seed, count - 1), right = first + left;
    bool is_and = random_below(seed, 2);
    build_tree(seed, nodes, first, left, is_and ? if_false : right, is_and ? right : if_true);
    build_tree(seed, nodes, right, count - left, if_false, if_true);
}

/* The result for one bit of `inputs` per condition. */
static bool decide(const pt_condition_node *nodes, unsigned inputs) {
    bool value = false;
    for (uint32_t id = 0; id != PT_OUTCOME; id = nodes[id].next[value])
        value = nodes[id].is_folded[0] || (!nodes[id].is_folded[1] && inputs >> id & 1);
    return value;
}

static bool has_pair(const pt_decision_graph *graph, uint32_t id) {
    for (unsigned inputs = 0; inputs < 1U << graph->node_count; inputs++)
        if (decide(graph->nodes, inputs) != decide(graph->nodes, inputs ^ 1U << id))
            return true;
    return false;
}

UNIT_TEST(a_condition_has_no_pair_if_no_input_lets_it_decide) {
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t seed = round;
        pt_condition_node nodes[MOST_CONDITIONS];
        pt_condition conditions[MOST_CONDITIONS] = {0};
        uint32_t count = 2 + (uint32_t)random_below(&seed, MOST_CONDITIONS - 1);
        build_tree(&seed, nodes, 0, count, PT_OUTCOME, PT_OUTCOME);
        pt_decision_graph graph = {.nodes = nodes, .node_count = count};
        pt_decision decision = {.condition_count = count, .conditions = conditions};
        PT_SCOPED(pt_arena_free) pt_arena arena = {0};
        assert_ok(pt_number_paths(&graph));
        assert_ok(pt_read_test_vectors(&graph, (pt_vector_bitmap){0}, false, &arena, &decision));
        for (uint32_t id = 0; id < count; id++)
            assert_int_equal(conditions[id].has_no_pair, !has_pair(&graph, id));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_condition_has_no_pair_if_no_input_lets_it_decide),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
