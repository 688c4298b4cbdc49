/* Which conditions can have a pair, and which vectors give them one, against searches through all.
 */
#include "coverage/completion.h"
#include "coverage/llvm/test_vectors.h"
#include "coverage/mcdc.h"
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

/* How many conditions have a pair among those vectors of `all` that have a bit in `chosen`. */
static uint32_t count_covered(const pt_decision *all, uint32_t chosen) {
    uint32_t width = all->condition_count, covered = 0;
    for (uint32_t i = 0; i < all->false_unrun_count; i++)
        for (uint32_t j = all->false_unrun_count; j < all->unrun_count; j++)
            if (chosen >> i & chosen >> j & 1)
                covered |= 1U << pt_only_difference(all->vectors + (size_t)i * width,
                                                    all->vectors + (size_t)j * width, width);
    return (uint32_t)__builtin_popcount(covered & ((1U << width) - 1));
}

static uint32_t bit_of(const pt_decision *all, const uint8_t *vector) {
    for (size_t i = 0; i < all->unrun_count; i++)
        if (memcmp(all->vectors + i * all->condition_count, vector, all->condition_count) == 0)
            return 1U << i;
    fail_msg("the vector is no path through the decision");
    return 0;
}

UNIT_TEST(the_proposed_vectors_complete_a_decision_and_no_fewer_do) {
    for (uint64_t round = 0; round < ROUNDS / 5; round++) {
        uint64_t seed = round;
        pt_condition_node nodes[MOST_CONDITIONS];
        pt_condition conditions[MOST_CONDITIONS] = {0}, unused[MOST_CONDITIONS] = {0};
        uint32_t count = 2 + (uint32_t)random_below(&seed, 4);
        build_tree(&seed, nodes, 0, count, PT_OUTCOME, PT_OUTCOME);
        for (uint32_t id = 0; id < count; id++) {
            nodes[id].is_folded[0] = nodes[id].is_folded[1] = false;
            memcpy(conditions[id].next, nodes[id].next, sizeof nodes[id].next);
        }
        pt_decision_graph graph = {.nodes = nodes, .node_count = count};
        assert_ok(pt_number_paths(&graph));
        graph.bitmap_index = graph.path_count;
        uint64_t bits = random_next(&seed);
        bits &= random_next(&seed);
        pt_vector_bitmap bitmap = {.bytes = {(const uint8_t *)&bits, sizeof bits}};
        pt_decision all = {.condition_count = count, .conditions = unused};
        pt_decision decision = {.condition_count = count, .conditions = conditions};
        PT_SCOPED(pt_arena_free) pt_arena arena = {0};
        assert_ok(pt_read_test_vectors(&graph, (pt_vector_bitmap){0}, true, &arena, &all));
        assert_ok(pt_read_test_vectors(&graph, bitmap, false, &arena, &decision));

        pt_completion completion;
        assert_ok(pt_complete_decision(&decision, &arena, &completion));
        uint32_t ran = 0, added = 0;
        for (size_t i = 0; i < decision.vector_count; i++)
            ran |= bit_of(&all, decision.vectors + i * count);
        for (size_t i = 0; i < completion.vector_count; i++)
            added |= bit_of(&all, completion.vectors + i * count);
        assert_true(completion.is_fewest);
        assert_int_equal(count_covered(&all, ran | added), count);
        for (uint32_t other = 0; other < 1U << all.unrun_count; other++)
            if ((uint32_t)__builtin_popcount(other) < completion.vector_count)
                assert_true(count_covered(&all, ran | other) < count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_condition_has_no_pair_if_no_input_lets_it_decide),
        cmocka_unit_test(the_proposed_vectors_complete_a_decision_and_no_fewer_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
