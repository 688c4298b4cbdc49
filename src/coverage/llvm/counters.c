/*
 * A compiler gives counters to only some edges of the control flow, and describes every other count
 * as a sum or difference of those. The expressions of a function form a directed acyclic graph. It
 * is evaluated depth first with each value remembered, on an explicit stack, since a chain of
 * expressions is as deep as a switch is long. Meeting an expression that is in progress is a cycle.
 *
 * A difference can be negative: counts are lost to threads, and fork or longjmp enter a function
 * in its middle. The compiler reorders terms freely, so only the final value is cut off at zero.
 */
#include "coverage/llvm/counters.h"

#include "coverage/builder.h"

#include <assert.h>

enum { UNVISITED, IN_PROGRESS, DONE };

bool pt_has_run(const pt_function_counts *counts) {
    for (size_t i = 0; i < counts->counter_count; i++)
        if (counts->counters[i])
            return true;
    return false;
}

static inline bool is_expression(pt_counter counter) {
    return (counter & PT_TAG_MASK) >= PT_TAG_SUBTRACT;
}

static inline bool is_zero(pt_counter counter) { return (counter & PT_TAG_MASK) == PT_TAG_ZERO; }

/* The value of a counter that is no expression. */
static inline uint64_t read_counter(pt_evaluator *evaluator, pt_counter counter) {
    if (is_zero(counter))
        return 0;
    if (counter >> PT_TAG_BITS < evaluator->counts.counter_count)
        return evaluator->counts.counters[counter >> PT_TAG_BITS];
    evaluator->lacks_counter = true;
    return 0;
}

/* Gives the value of a counter, or false if it is an expression that has just been stacked. */
static inline bool value_or_push(pt_evaluator *evaluator, pt_counter counter, int64_t *value) {
    *value = 0;
    if (!is_expression(counter)) {
        uint64_t count = read_counter(evaluator, counter);
        *value = (int64_t)PT_MIN(count, (uint64_t)INT64_MAX);
        return true;
    }
    uint64_t id = counter >> PT_TAG_BITS;
    if (id >= evaluator->mapping->expression_count) {
        evaluator->problem = "a counter refers to an expression that does not exist";
        return true;
    }
    uint8_t *state = &evaluator->states.items[id];
    if (*state == UNVISITED) {
        /* Each expression is stacked once, so the stack has room. */
        assert(evaluator->stack.count < evaluator->mapping->expression_count);
        *state = IN_PROGRESS;
        evaluator->stack.items[evaluator->stack.count++] = (uint32_t)counter;
        return false;
    }
    if (*state == IN_PROGRESS)
        evaluator->problem = "a counter expression is cyclic";
    else
        *value = evaluator->values.items[id];
    return true;
}

static int64_t combine(int64_t left, int64_t right, bool add) {
    int64_t result;
    if (add ? __builtin_add_overflow(left, right, &result)
            : __builtin_sub_overflow(left, right, &result))
        return left < 0 ? INT64_MIN : INT64_MAX;
    return result;
}

static uint64_t evaluate_expression(pt_evaluator *evaluator, pt_counter counter) {
    int64_t value;
    assert(evaluator->stack.count == 0);
    value_or_push(evaluator, counter, &value);
    while (evaluator->stack.count) {
        uint32_t top = evaluator->stack.items[evaluator->stack.count - 1], id = top >> PT_TAG_BITS;
        const uint32_t *operands = evaluator->mapping->expressions[id].operands;
        int64_t left, right;
        if (!value_or_push(evaluator, operands[0], &left) ||
            !value_or_push(evaluator, operands[1], &right))
            continue;
        value = evaluator->values.items[id] =
            combine(left, right, (top & PT_TAG_MASK) == PT_TAG_ADD);
        evaluator->states.items[id] = DONE;
        evaluator->stack.count--;
    }
    evaluator->is_corrected |= value < 0;
    return value < 0 && !evaluator->counts.like_llvm ? 0 : (uint64_t)value;
}

/* Faults are noted in the evaluator, and give zero. */
static inline uint64_t evaluate(pt_evaluator *evaluator, pt_counter counter) {
    return is_expression(counter) ? evaluate_expression(evaluator, counter)
                                  : read_counter(evaluator, counter);
}

/* Gives `function` the shape of its mapping, with every count zero. */
static pt_error *copy_shape(const pt_evaluator *evaluator, pt_coverage_function *function) {
    const pt_function_mapping *mapping = evaluator->mapping;
    size_t part_count = function->part_count = mapping->part_count;
    size_t region_count = function->region_count = mapping->region_count;
    size_t branch_count = function->branch_count = mapping->branch_count;
    pt_part *parts = function->parts =
        pt_arena_alloc(evaluator->part_arena, (part_count + 1) * sizeof *parts);
    pt_region *regions = function->regions = pt_arena_alloc(
        evaluator->arena, region_count * sizeof *regions + branch_count * sizeof(pt_branch));
    PT_TRY_ALLOC(parts && regions);
    pt_branch *branches = function->branches = (pt_branch *)(regions + region_count);

    for (size_t i = 0; i <= part_count; i++) {
        const pt_part_mapping *part = &mapping->parts[i];
        parts[i] = (pt_part){i < part_count ? evaluator->files[part->file] : NULL,
                             part->first_region,
                             part->first_branch,
                             part->site,
                             (uint16_t)part->depth,
                             false};
    }
    for (size_t i = 0; i < region_count; i++) {
        const pt_region_mapping *region = &mapping->regions[i];
        regions[i] = (pt_region){region->start, region->end, .expanded_part = region->expanded_part,
                                 .kind = (uint8_t)region->kind};
    }
    for (size_t i = 0; i < branch_count; i++) {
        const pt_branch_mapping *branch = &mapping->branches[i];
        branches[i] = (pt_branch){branch->start,
                                  branch->end,
                                  .part = branch->part,
                                  .kind = (uint8_t)branch->kind,
                                  .true_folded = is_zero(branch->if_true),
                                  .false_folded = is_zero(branch->if_false)};
    }
    return NULL;
}

/*
 * An expansion has the count of the first region in it, which may be an expansion again. A part
 * comes after the one that expands it, so going backwards meets each before it is needed.
 */
static void count_regions(pt_evaluator *evaluator, pt_coverage_function *function) {
    const pt_function_mapping *mapping = evaluator->mapping;
    uint64_t *first_counts = evaluator->first_counts.items;
    for (uint32_t part = function->part_count; part--;) {
        uint32_t first = mapping->parts[part].first_region;
        first_counts[part] = evaluate(evaluator, mapping->parts[part].first_counter);
        for (uint32_t i = first; i < mapping->parts[part + 1].first_region; i++) {
            pt_region *region = &function->regions[i];
            if (region->kind != PT_REGION_EXPANSION) {
                region->count = evaluate(evaluator, mapping->regions[i].counter);
                continue;
            }
            assert(region->expanded_part > part);
            region->count = first_counts[region->expanded_part];
            if (i == first && first_counts[part] == 0)
                first_counts[part] = region->count;
        }
    }
}

static pt_error *count_regions_and_branches(pt_evaluator *evaluator,
                                            pt_coverage_function *function) {
    const pt_function_mapping *mapping = evaluator->mapping;
    size_t count = mapping->expression_count;
    PT_TRY_ALLOC(PT_RESERVE(&evaluator->values, count) &&
                 PT_RESERVE(&evaluator->states, count + 1) &&
                 PT_RESERVE(&evaluator->stack, count) &&
                 PT_RESERVE(&evaluator->first_counts, mapping->part_count));
    memset(evaluator->states.items, UNVISITED, count);
    count_regions(evaluator, function);
    if (!evaluator->counts.like_llvm)
        PT_TRY(pt_repair_counts(mapping, function, &evaluator->open_regions,
                                &evaluator->is_corrected));
    for (uint32_t i = 0; i < mapping->branch_count; i++) {
        function->branches[i].true_count = evaluate(evaluator, mapping->branches[i].if_true);
        function->branches[i].false_count = evaluate(evaluator, mapping->branches[i].if_false);
    }
    return evaluator->problem ? pt_mapping_error(evaluator->problem) : NULL;
}

static pt_error *evaluate_decisions(const pt_evaluator *evaluator, pt_coverage_function *function) {
    const pt_function_mapping *mapping = evaluator->mapping;
    function->decision_count = mapping->decision_count;
    PT_TRY_ALLOC(function->decisions =
                     PT_ARENA_NEW(evaluator->arena, pt_decision, mapping->decision_count));
    for (uint32_t i = 0; i < mapping->decision_count; i++) {
        const pt_decision_mapping *decision = &mapping->decisions[i];
        uint32_t count = decision->graph.node_count;
        pt_condition *conditions =
            pt_arena_copy(evaluator->arena, decision->conditions, count * sizeof *conditions);
        PT_TRY_ALLOC(conditions);
        function->decisions[i] = (pt_decision){.start = decision->start,
                                               .end = decision->end,
                                               .part = decision->part,
                                               .condition_count = count,
                                               .conditions = conditions};
        PT_TRY(pt_read_test_vectors(
            &decision->graph,
            (pt_vector_bitmap){evaluator->counts.bitmap, mapping->has_truth_tables},
            evaluator->lists_unrun_vectors, evaluator->arena, &function->decisions[i]));
    }
    return NULL;
}

pt_error *pt_evaluate_function(pt_evaluator *evaluator, const pt_function_mapping *mapping,
                               const pt_function_counts *counts, pt_coverage_function *function) {
    evaluator->mapping = mapping;
    evaluator->counts = *counts;
    evaluator->problem = NULL;
    evaluator->lacks_counter = evaluator->is_corrected = false;
    PT_TRY(copy_shape(evaluator, function));
    function->never_ran = !pt_has_run(counts);
    if (!function->never_ran)
        PT_TRY(count_regions_and_branches(evaluator, function));
    pt_describe_function(function);
    return mapping->decision_count ? evaluate_decisions(evaluator, function) : NULL;
}

void pt_evaluator_free(pt_evaluator *evaluator) {
    PT_VECTOR_FREE(&evaluator->values);
    PT_VECTOR_FREE(&evaluator->states);
    PT_VECTOR_FREE(&evaluator->stack);
    PT_VECTOR_FREE(&evaluator->open_regions);
    PT_VECTOR_FREE(&evaluator->first_counts);
}
