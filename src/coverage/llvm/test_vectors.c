/*
 * The conditions of a decision form a directed acyclic graph, in which every path is one test
 * vector. The program sets one bit for each path that it takes.
 *
 * Since clang 19 the bit is the path's Ball-Larus number. Each edge has an offset, which is the
 * number of paths that reach its target through earlier edges, and a path's number is the sum of
 * its offsets. That numbers the paths from 0 without gaps. pt_number_paths gives the edges the
 * offsets that the compiler gave them. Clang 18 used the row of the truth table instead.
 *
 * There can be 2^31 paths, so they are never listed. A set bit is traced backwards from the
 * outcome: at each node the path came in by the edge with the largest offset that does not exceed
 * its number.
 */
#include "coverage/llvm/test_vectors.h"

#include "coverage/llvm/format.h"
#include "coverage/mcdc.h"

#include <assert.h>

enum { TRUTH_TABLE_LIMIT = 12, VECTOR_LIMIT = 100000, CELL_LIMIT = 1 << 28 };

/* A way out of a condition. */
typedef struct {
    uint32_t node, side;
    uint32_t path_count; /* how many paths take it */
    uint32_t rank;       /* the order in which it was reached */
} graph_edge;

typedef PT_VECTOR(graph_edge) edge_list;

static int compare_exits(const void *left, const void *right) {
    const graph_edge *a = left, *b = right;
    return a->path_count != b->path_count ? PT_COMPARE(b->path_count, a->path_count)
                                          : PT_COMPARE(a->rank, b->rank);
}

/* Breadth first, each edge gets the numbers after those of the earlier edges to the same node. */
static pt_error *number_inner_edges(pt_decision_graph *graph, uint32_t *queue, edge_list *exits) {
    pt_condition_node *nodes = graph->nodes;
    size_t queued = 0;
    queue[queued++] = 0;
    nodes[0].path_count = 1;
    for (size_t done = 0; done < queued; done++) {
        pt_condition_node *node = &nodes[queue[done]];
        nodes[done].in_order = queue[done];
        for (uint32_t side = 0; side < 2; side++) {
            if (node->next[side] == PT_OUTCOME) {
                PT_TRY_ALLOC(PT_PUSH(exits, (graph_edge){queue[done], side, node->path_count,
                                                         (uint32_t)exits->count}));
                continue;
            }
            pt_condition_node *next = &nodes[node->next[side]];
            node->offset[side] = next->path_count;
            if ((next->path_count += node->path_count) > INT32_MAX)
                return pt_mapping_error("a decision has too many test vectors");
            if (--next->waiting == 0 && queued < graph->node_count)
                queue[queued++] = node->next[side];
        }
    }
    return queued == graph->node_count
               ? NULL
               : pt_mapping_error("the conditions of a decision are cyclic");
}

pt_error *pt_number_paths(pt_decision_graph *graph) {
    for (uint32_t id = 0; id < graph->node_count; id++)
        for (size_t side = 0; side < 2; side++) {
            uint32_t next = graph->nodes[id].next[side];
            if (next == PT_OUTCOME)
                continue;
            if (next == 0 || next >= graph->node_count)
                return pt_mapping_error("a condition leads out of its decision");
            graph->nodes[next].waiting++;
        }
    PT_SCOPED(pt_free_pointer) uint32_t *queue =
        calloc(graph->node_count + (size_t)1, sizeof *queue);
    PT_SCOPED(pt_vector_release) edge_list exits = {0};
    PT_TRY_ALLOC(queue);
    PT_TRY(number_inner_edges(graph, queue, &exits));

    /* The ways to an outcome share out the final numbers, the busiest first. */
    PT_SORT(&exits, compare_exits);
    for (size_t i = 0; i < exits.count; i++) {
        graph->nodes[exits.items[i].node].offset[exits.items[i].side] = graph->path_count;
        if ((graph->path_count += exits.items[i].path_count) > INT32_MAX)
            return pt_mapping_error("a decision has too many test vectors");
    }
    return NULL;
}

/* An edge under the node that it leads to, for walking backwards. */
typedef struct {
    uint32_t target, offset;
    uint32_t node, side;
} way_in;

static int compare_ways(const void *left, const void *right) {
    const way_in *a = left, *b = right;
    return a->target != b->target ? PT_COMPARE(a->target, b->target)
                                  : PT_COMPARE(a->offset, b->offset);
}

/* The lists of vectors, in the order of pt_decision.vectors. */
enum { RAN_FALSE, RAN_TRUE, UNRUN_FALSE, UNRUN_TRUE, LIST_COUNT };

typedef struct {
    const pt_decision_graph *graph;
    bool with_unrun;
    way_in *ways; /* two per node, sorted */
    PT_VECTOR(uint8_t) rows[LIST_COUNT];
    uint32_t vector_count;
    PT_VECTOR(uint8_t) current;
} vector_finder;

static void free_finder(vector_finder *finder) {
    free(finder->ways);
    for (size_t list = 0; list < LIST_COUNT; list++)
        PT_VECTOR_FREE(&finder->rows[list]);
    PT_VECTOR_FREE(&finder->current);
}

/* Fills `row` with the path of a number and returns its result. */
static int trace_number(const vector_finder *finder, uint32_t number, uint8_t *row) {
    const pt_decision_graph *graph = finder->graph;
    int result = -1;
    for (way_in wanted = {.target = PT_OUTCOME, .offset = number}; wanted.target != 0;) {
        size_t low = 0, high = 2 * (size_t)graph->node_count;
        while (high - low > 1) {
            size_t middle = (low + high) / 2;
            *(compare_ways(&finder->ways[middle], &wanted) <= 0 ? &low : &high) = middle;
        }
        const way_in *way = &finder->ways[low];
        assert(way->target == wanted.target && way->offset <= wanted.offset);
        row[graph->nodes[way->node].column] = (uint8_t)way->side;
        result = result < 0 ? (int)way->side : result;
        wanted = (way_in){.target = way->node, .offset = wanted.offset - way->offset};
    }
    return result;
}

static bool has_bit(pt_bytes bitmap, uint64_t bit) {
    return bit / 8 < bitmap.size && bitmap.data[bit / 8] >> bit % 8 & 1;
}

/* Where clang 18 puts the bit of a path: each true condition adds two to the power of its id. */
static uint64_t truth_table_bit(const pt_decision_graph *graph, const uint8_t *row) {
    uint64_t bit = graph->bitmap_index * UINT64_C(8);
    for (uint32_t id = 0; id < graph->node_count; id++)
        bit += (uint64_t)(row[graph->nodes[id].column] == PT_CONDITION_TRUE) << id;
    return bit;
}

static pt_error *keep_vector(vector_finder *finder, size_t list) {
    size_t width = finder->graph->node_count, used = finder->rows[list].count;
    if (used > CELL_LIMIT || finder->vector_count++ == VECTOR_LIMIT)
        return pt_error_new(PT_ERROR_LIMIT,
                            "a decision is past the limit of %d %s test vectors, or 256 MiB",
                            VECTOR_LIMIT, finder->with_unrun ? "listed" : "executed");
    PT_TRY_ALLOC(PT_RESERVE(&finder->rows[list], used + width));
    memcpy(finder->rows[list].items + used, finder->current.items, width);
    finder->rows[list].count += width;
    return NULL;
}

static pt_error *find_vectors(vector_finder *finder, pt_vector_bitmap bitmap) {
    const pt_decision_graph *graph = finder->graph;
    bool by_number = !bitmap.has_truth_tables;
    if (!by_number && graph->node_count > TRUTH_TABLE_LIMIT)
        return pt_mapping_error("a decision lies outside its bitmap");
    uint64_t first_bit = by_number ? graph->bitmap_index - graph->path_count : 0;
    for (uint32_t number = 0; number < graph->path_count; number++) {
        if (by_number && !finder->with_unrun && !has_bit(bitmap.bytes, first_bit + number)) {
            if ((first_bit + number) / 8 >= bitmap.bytes.size)
                break;
            continue;
        }
        uint8_t *row = memset(finder->current.items, PT_CONDITION_NOT_EVALUATED, graph->node_count);
        size_t result = (size_t)trace_number(finder, number, row);
        bool ran =
            has_bit(bitmap.bytes, by_number ? first_bit + number : truth_table_bit(graph, row));
        if (ran || finder->with_unrun)
            PT_TRY(keep_vector(finder, (ran ? RAN_FALSE : UNRUN_FALSE) + result));
    }
    return NULL;
}

/* The ways out of a condition that can be taken, one bit for each. */
static unsigned open_sides(const pt_condition_node *node, const pt_decision *decision) {
    if (!node->is_folded[0] || !node->is_folded[1])
        return (unsigned)!node->is_folded[0] | (unsigned)!node->is_folded[1] << 1;
    /* Clang 18 and 19 do not say what a constant is, but a vector that evaluated it does. */
    for (size_t i = 0; i < decision->vector_count; i++) {
        uint8_t state = decision->vectors[i * decision->condition_count + node->column];
        if (state != PT_CONDITION_NOT_EVALUATED)
            return 1U << state;
    }
    return 3;
}

/*
 * The two vectors of a pair reach a condition together, and leave it for opposite results. They
 * cannot meet again, since they would go on alike. By Menger's theorem there are two such paths
 * unless one node or result lies on every path from both successors. So each node gets its last
 * post-dominator, and a condition has a pair if its successors have different ones.
 */
static pt_error *mark_missing_pairs(const pt_decision_graph *graph, pt_decision *decision) {
    uint32_t count = graph->node_count;
    bool has_constant = false;
    for (uint32_t id = 0; id < count; id++)
        has_constant |= graph->nodes[id].is_folded[0] || graph->nodes[id].is_folded[1];
    if (!has_constant)
        return NULL;
    PT_SCOPED(pt_free_pointer) struct {
        uint32_t last_dominator; /* a result is the number of nodes, plus one if it is true */
        uint8_t sides;
        bool is_reached;
    } *facts = calloc(count, sizeof *facts);
    PT_TRY_ALLOC(facts);

    facts[0].is_reached = true;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = graph->nodes[i].in_order;
        facts[id].sides = (uint8_t)open_sides(&graph->nodes[id], decision);
        for (unsigned side = 0; side < 2; side++)
            if (facts[id].is_reached && facts[id].sides >> side & 1 &&
                graph->nodes[id].next[side] != PT_OUTCOME)
                facts[graph->nodes[id].next[side]].is_reached = true;
    }
    for (uint32_t i = count; i--;) {
        uint32_t id = graph->nodes[i].in_order, ends[2];
        const pt_condition_node *node = &graph->nodes[id];
        for (unsigned way = 0; way < 2; way++) {
            unsigned side = facts[id].sides == 3 ? way : facts[id].sides >> 1;
            ends[way] = node->next[side] == PT_OUTCOME ? count + side
                                                       : facts[node->next[side]].last_dominator;
        }
        facts[id].last_dominator = ends[0] == ends[1] ? ends[0] : id;
        pt_condition *condition = &decision->conditions[node->column];
        condition->has_no_pair = !condition->covered &&
                                 (ends[0] == ends[1] || !facts[id].is_reached || condition->folded);
    }
    return NULL;
}

static pt_error *list_vectors(const pt_decision_graph *graph, pt_vector_bitmap bitmap,
                              bool with_unrun, pt_arena *arena, pt_decision *decision) {
    size_t width = graph->node_count;
    if ((bitmap.bytes.size == 0 && !with_unrun) || width == 0)
        return NULL;
    PT_SCOPED(free_finder) vector_finder finder = {.graph = graph, .with_unrun = with_unrun};
    PT_TRY_ALLOC((finder.ways = calloc(2 * width, sizeof(way_in))) &&
                 PT_RESERVE(&finder.current, width));
    for (uint32_t id = 0; id < width; id++)
        for (uint32_t side = 0; side < 2; side++)
            finder.ways[2 * id + side] =
                (way_in){graph->nodes[id].next[side], graph->nodes[id].offset[side], id, side};
    pt_qsort(finder.ways, 2 * width, sizeof(way_in), compare_ways);
    PT_TRY(find_vectors(&finder, bitmap));

    uint8_t *next = decision->vectors = pt_arena_alloc(arena, finder.vector_count * width);
    PT_TRY_ALLOC(next);
    uint32_t counts[LIST_COUNT];
    for (size_t list = 0; list < LIST_COUNT; list++)
        if ((counts[list] = (uint32_t)(finder.rows[list].count / width)))
            next = pt_mempcpy(next, finder.rows[list].items, finder.rows[list].count);
    decision->false_vector_count = counts[RAN_FALSE];
    decision->vector_count = counts[RAN_FALSE] + counts[RAN_TRUE];
    decision->false_unrun_count = counts[UNRUN_FALSE];
    decision->unrun_count = counts[UNRUN_FALSE] + counts[UNRUN_TRUE];
    pt_find_independence_pairs(decision);
    return NULL;
}

pt_error *pt_read_test_vectors(const pt_decision_graph *graph, pt_vector_bitmap bitmap,
                               bool with_unrun, pt_arena *arena, pt_decision *decision) {
    PT_TRY(list_vectors(graph, bitmap, with_unrun, arena, decision));
    return mark_missing_pairs(graph, decision);
}
