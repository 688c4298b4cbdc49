/*
 * Gathers the conditions of each MC/DC decision. The mapping does not link them: a condition
 * belongs to the innermost unfinished decision around it, or around the use of its macro.
 *
 * All that is in a system macro shrinks to one place, so ranges say nothing there. The decisions
 * come first, in the order in which they end, and then the conditions. Those are stacked, and a
 * decision takes the topmost as soon as they make up its graph.
 */
#include "coverage/llvm/decisions.h"

#define NO_DECISION UINT32_MAX

typedef struct {
    const pt_mcdc_item *item;
    pt_decision_graph graph;
    pt_condition *conditions;
    uint32_t found;     /* conditions so far */
    uint32_t enclosing; /* the decision that was innermost before this one began */
} open_decision;

typedef struct {
    const pt_mcdc_item *item;
    uint64_t ids_below; /* the sum of the ids under it on the stack */
} stacked_condition;

typedef struct {
    PT_VECTOR(open_decision) decisions;
    PT_VECTOR(uint32_t) finished;
    PT_VECTOR(stacked_condition) unclaimed; /* conditions in the current system macro */
    uint32_t *part_owners;                  /* the innermost decision around the use of each part */
    size_t conditions_left; /* bounds the memory that a damaged mapping can ask for */
    pt_arena scratch;
    pt_arena *arena;
} decision_builder;

static void free_builder(decision_builder *builder) {
    PT_VECTOR_FREE(&builder->decisions);
    PT_VECTOR_FREE(&builder->finished);
    PT_VECTOR_FREE(&builder->unclaimed);
    pt_arena_free(&builder->scratch);
}

static pt_error *open_new(decision_builder *builder, const pt_mcdc_item *item,
                          uint32_t *innermost) {
    uint32_t count = item->values[1];
    if (count == 0 || count > builder->conditions_left)
        return NULL; /* its conditions were in a system header */
    builder->conditions_left -= count;
    open_decision decision = {.item = item,
                              .graph = {.node_count = count, .bitmap_index = item->values[0]},
                              .enclosing = *innermost};
    PT_TRY_ALLOC(decision.graph.nodes = PT_ARENA_NEW(builder->arena, pt_condition_node, count));
    PT_TRY_ALLOC(decision.conditions = PT_ARENA_NEW(builder->arena, pt_condition, count));
    *innermost = (uint32_t)builder->decisions.count;
    PT_TRY_ALLOC(PT_PUSH(&builder->decisions, decision));
    return NULL;
}

/* Conditions are listed as they come, except that the first to be evaluated is always C1. */
static pt_error *add_condition(decision_builder *builder, const pt_mcdc_item *item,
                               uint32_t owner) {
    open_decision *decision = &builder->decisions.items[owner];
    pt_condition_node *nodes = decision->graph.nodes;
    uint32_t id = item->values[0] - 1;
    /* No condition leads to id 0, so zeros mark one that has not been seen. */
    if (id >= decision->graph.node_count || nodes[id].next[0] || nodes[id].next[1] ||
        item->values[1] == 1 || item->values[2] == 1)
        return NULL;
    uint32_t column = id == 0 ? 0 : decision->found + (nodes[0].next[0] == 0);
    nodes[id] = (pt_condition_node){.next = {item->values[2] - 1, item->values[1] - 1},
                                    .column = column,
                                    .is_folded = {item->is_folded[0], item->is_folded[1]}};
    decision->conditions[column] =
        (pt_condition){.start = item->start,
                       .end = item->end,
                       .part = item->part,
                       .is_never = {item->is_folded[0], item->is_folded[1]},
                       .folded = item->is_folded[0] || item->is_folded[1]};
    if (++decision->found == decision->graph.node_count)
        PT_TRY_ALLOC(PT_PUSH(&builder->finished, owner));
    return NULL;
}

static bool is_empty_at(const pt_mcdc_item *item, const pt_mcdc_item *place) {
    return item->part == place->part &&
           pt_position_key(item->start) == pt_position_key(place->start) &&
           pt_position_key(item->end) == pt_position_key(place->start);
}

/* A system macro at the end of a decision is at the very place where that ends. */
static bool is_open_around(const open_decision *decision, const pt_mcdc_item *item) {
    return decision->found < decision->graph.node_count &&
           (decision->item->part != item->part ||
            pt_position_key(item->start) <
                pt_position_key(decision->item->end) + is_empty_at(item, item));
}

static uint64_t sum_of_ids(const decision_builder *builder) {
    if (builder->unclaimed.count == 0)
        return 0;
    const stacked_condition *top = &builder->unclaimed.items[builder->unclaimed.count - 1];
    return top->ids_below + top->item->values[0];
}

/* Whether the `count` conditions on top have the ids from 1 to `count`, and lead to no other. */
static bool top_is_whole(const decision_builder *builder, uint32_t count) {
    if (count == 0 || count > builder->unclaimed.count)
        return false;
    const stacked_condition *first = &builder->unclaimed.items[builder->unclaimed.count - count];
    if (sum_of_ids(builder) - first->ids_below != count * (count + UINT64_C(1)) / 2)
        return false;
    for (size_t i = 0; i < count; i++)
        if (first[i].item->values[1] > count || first[i].item->values[2] > count)
            return false;
    return true;
}

/* The first decision from `item` on that has shrunk to `place`, or `end`. */
static const pt_mcdc_item *next_shrunk(const pt_mcdc_item *item, const pt_mcdc_item *end,
                                       const pt_mcdc_item *place) {
    while (item != end && !(item->kind == PT_REGION_DECISION && is_empty_at(item, place)))
        item++;
    return item;
}

/*
 * Builds the empty decisions among the items from `first` to `end`, which start at one place. The
 * conditions that they do not claim are left on the stack.
 */
static pt_error *gather_shrunk(decision_builder *builder, const pt_mcdc_item *first,
                               const pt_mcdc_item *end) {
    const pt_mcdc_item *decision = next_shrunk(first, end, first);
    builder->unclaimed.count = 0;
    for (const pt_mcdc_item *item = first; item != end; item++) {
        if (item->kind != PT_REGION_CONDITION)
            continue;
        stacked_condition stacked = {item, sum_of_ids(builder)};
        PT_TRY_ALLOC(PT_PUSH(&builder->unclaimed, stacked));
        if (decision == end || !is_empty_at(item, first) ||
            !top_is_whole(builder, decision->values[1]))
            continue;
        uint32_t owner = NO_DECISION;
        PT_TRY(open_new(builder, decision, &owner));
        builder->unclaimed.count -= decision->values[1];
        for (uint32_t i = 0; i < decision->values[1] && owner != NO_DECISION; i++)
            PT_TRY(add_condition(
                builder, builder->unclaimed.items[builder->unclaimed.count + i].item, owner));
        decision = next_shrunk(decision + 1, end, first);
    }
    return NULL;
}

static uint32_t innermost_around(const decision_builder *builder, uint32_t innermost,
                                 const pt_mcdc_item *item) {
    while (innermost != NO_DECISION && !is_open_around(&builder->decisions.items[innermost], item))
        innermost = builder->decisions.items[innermost].enclosing;
    return innermost;
}

/* Takes the items from `first` to `end`, which start at one place. */
static pt_error *gather_place(decision_builder *builder, const pt_mcdc_item *first,
                              const pt_mcdc_item *end, uint32_t *innermost) {
    for (const pt_mcdc_item *item = first; item != end; item++) {
        *innermost = innermost_around(builder, *innermost, item);
        if (item->kind == PT_REGION_DECISION && !is_empty_at(item, first))
            PT_TRY(open_new(builder, item, innermost));
        else if (item->kind == PT_REGION_EXPANSION)
            builder->part_owners[item->values[0]] = *innermost;
    }
    PT_TRY(gather_shrunk(builder, first, end));
    for (size_t i = 0; i < builder->unclaimed.count; i++) {
        const pt_mcdc_item *item = builder->unclaimed.items[i].item;
        *innermost = innermost_around(builder, *innermost, item);
        if (*innermost != NO_DECISION)
            PT_TRY(add_condition(builder, item, *innermost));
    }
    return NULL;
}

static pt_error *gather(decision_builder *builder, const pt_mcdc_items *items) {
    uint32_t innermost = NO_DECISION;
    for (size_t i = 0, end = 0; i < items->count; i = end) {
        const pt_mcdc_item *first = &items->items[i];
        while (end < items->count && items->items[end].part == first->part &&
               pt_position_key(items->items[end].start) == pt_position_key(first->start))
            end++;
        if (i == 0 || first->part != first[-1].part)
            innermost = builder->part_owners[first->part];
        PT_TRY(gather_place(builder, first, items->items + end, &innermost));
    }
    return NULL;
}

/* The model knows conditions by their columns, and not by their ids. */
static void link_conditions(const open_decision *decision) {
    const pt_condition_node *nodes = decision->graph.nodes;
    for (const pt_condition_node *node = nodes; node < nodes + decision->graph.node_count; node++)
        for (size_t side = 0; side < 2; side++)
            decision->conditions[node->column].next[side] =
                node->next[side] == PT_OUTCOME ? PT_DECIDED : nodes[node->next[side]].column;
}

pt_error *pt_build_decisions(const pt_mcdc_items *items, pt_arena *arena,
                             pt_function_mapping *function) {
    enum { SLACK = 1024 }; /* for decisions that have lost conditions */
    PT_SCOPED(free_builder) decision_builder builder = {
        .arena = arena, .conditions_left = 2 * items->count + SLACK};
    PT_TRY_ALLOC(builder.part_owners =
                     PT_ARENA_NEW(&builder.scratch, uint32_t, function->part_count));
    memset(builder.part_owners, 0xff, function->part_count * sizeof(uint32_t));
    PT_TRY(gather(&builder, items));

    /* Clang 18 stores where a decision's bytes start, from 0; later ones, where its bits end. */

    for (size_t i = 0; i < builder.finished.count; i++) {
        pt_decision_graph *graph = &builder.decisions.items[builder.finished.items[i]].graph;
        PT_TRY(pt_number_paths(graph));
        function->has_truth_tables |= graph->bitmap_index < graph->path_count;
    }

    function->decision_count = (uint32_t)builder.finished.count;
    PT_TRY_ALLOC(function->decisions =
                     PT_ARENA_NEW(arena, pt_decision_mapping, function->decision_count));
    for (size_t i = 0; i < builder.finished.count; i++) {
        const open_decision *open = &builder.decisions.items[builder.finished.items[i]];
        link_conditions(open);
        function->decisions[i] = (pt_decision_mapping){.start = open->item->start,
                                                       .end = open->item->end,
                                                       .part = open->item->part,
                                                       .graph = open->graph,
                                                       .conditions = open->conditions};
    }
    return NULL;
}
