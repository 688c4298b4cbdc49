#include "report/missing.h"

#include "base/text.h"
#include "coverage/mcdc.h"

#include <inttypes.h>

bool pt_branch_lacks_outcome(const pt_merged_branch *merged) {
    const pt_branch *branch = &merged->branch;
    return merged->function && ((!branch->true_folded && !branch->true_count) ||
                                (!branch->false_folded && !branch->false_count));
}

static bool is_case_label(pt_string text) {
    if (!pt_consume_prefix(&text, "case"))
        return pt_string_equal(text, pt_string_of("default"));
    return text.size && (pt_is_space(text.data[0]) || text.data[0] == '(' || text.data[0] == '\'');
}

/* A switch without a default has a branch on its operand, for whether a case matches. */
static bool is_switch_operand(pt_string before) {
    before = pt_trim(before);
    if (!pt_ends_with(before, "("))
        return false;
    before = pt_trim((pt_string){before.data, before.size - 1});
    const char *letter = before.size > 6 ? before.data + before.size - 7 : " ";
    return pt_ends_with(before, "switch") && (pt_is_space(*letter) || strchr(";{}):", *letter));
}

/*
 * Clang 20 swapped the outcomes of that branch, so the switch's body has to tell which one is
 * missing. The first region after the operand is a gap over the whole body.
 */
static const char *describe_switch(const pt_merged_branch *merged) {
    const pt_branch *branch = &merged->branch;
    const pt_part *part = &merged->function->parts[branch->part];
    const pt_region *region = merged->function->regions + part->first_region;
    const pt_region *end = merged->function->regions + part[1].first_region;
    for (const pt_region *high = end; region != high;) {
        const pt_region *middle = region + (high - region) / 2;
        if (pt_position_key(middle->start) < pt_position_key(branch->end))
            region = middle + 1;
        else
            high = middle;
    }
    bool has_body = region != end && region->kind == PT_REGION_GAP;
    for (const pt_region *inner = region;
         has_body && inner != end && pt_position_key(inner->start) < pt_position_key(region->end);
         inner++)
        if (inner->count && inner->kind != PT_REGION_GAP)
            return " always matched a case";
    return has_body && !merged->is_sum ? " never matched a case"
                                       : " went only one way: to a case, or past them all";
}

static bool is_copy(const pt_merged_branch *a, const pt_merged_branch *b) {
    return a->function == b->function && a->branch.part == b->branch.part &&
           pt_position_key(a->branch.start) == pt_position_key(b->branch.start) &&
           pt_position_key(a->branch.end) == pt_position_key(b->branch.end);
}

static pt_quoted_range range_of_branch(const pt_merged_branches *all, size_t index) {
    enum { REACH = 100 }; /* keeps the work linear */
    const pt_merged_branch *merged = &all->items[index];
    const pt_branch *branch = &merged->branch;
    pt_quoted_range range = {merged->function, branch->part, branch->start, .end = branch->end};
    while (range.copy < PT_MIN(index, REACH) && is_copy(merged - range.copy - 1, merged))
        range.copy++;
    range.copy_count = range.copy + 1;
    for (size_t i = index + 1;
         i < PT_MIN(all->count, index + REACH) && is_copy(&all->items[i], merged); i++)
        range.copy_count++;
    return range;
}

pt_error *pt_explain_branch(const pt_explainer *self, const pt_merged_branches *all, size_t index) {
    const pt_merged_branch *merged = &all->items[index];
    const pt_branch *branch = &merged->branch;
    bool lacks_true = !branch->true_folded && !branch->true_count;
    bool lacks_false = !branch->false_folded && !branch->false_count;
    pt_quoted_range range = range_of_branch(all, index);
    pt_excerpt found;
    PT_TRY(pt_find_excerpt(self, &range, &found));
    if (pt_string_equal(found.text, pt_string_of(":"))) { /* of a loop over a range */
        pt_put(self->output, lacks_true ? "the loop never ran its body"
                                        : "the loop never reached the end of its range");
        return NULL;
    }
    PT_TRY(pt_quote_range(self, &range));
    if (is_case_label(found.text))
        pt_put(self->output, lacks_true ? " was never taken" : " was always taken");
    else if (lacks_true && lacks_false)
        pt_put(self->output, " was never evaluated");
    else if (is_switch_operand(found.before))
        pt_put(self->output, describe_switch(merged));
    else
        pt_put(self->output, lacks_true ? " was never true" : " was never false");
    return NULL;
}

/* Zero for instantiations of one decision, if their copies agree too. */
static int compare_places(const pt_placed_decision *a, const pt_placed_decision *b) {
    const uint64_t keys[][2] = {
        {pt_position_key(a->site), pt_position_key(b->site)},
        {a->body, b->body},
        {pt_position_key(a->decision->start), pt_position_key(b->decision->start)},
        {pt_position_key(a->decision->end), pt_position_key(b->decision->end)},
        {a->decision->condition_count, b->decision->condition_count},
        {a->copy, b->copy}};
    for (size_t i = 0; i < PT_COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return PT_COMPARE(keys[i][0], keys[i][1]);
    return 0;
}

static int compare_decisions(const void *left, const void *right) {
    const pt_placed_decision *a = left, *b = right;
    int order = compare_places(a, b);
    if (!order)
        order = PT_COMPARE(a->function->index, b->function->index);
    return order ? order : PT_COMPARE(a->decision, b->decision);
}

static void sort_decisions(pt_placed_decisions *list) {
    PT_SORT(list, compare_decisions);
    for (size_t i = 1; i < list->count; i++) {
        pt_placed_decision *item = &list->items[i], as_copy = *item;
        as_copy.copy = item[-1].copy;
        if (item->function == item[-1].function && compare_places(&as_copy, item - 1) == 0)
            item->copy = item[-1].copy + 1;
    }
    PT_SORT(list, compare_decisions);
}

static pt_error *place_decisions(pt_placed_decisions *list, const pt_coverage_function *function,
                                 uint32_t part, uint32_t body) {
    for (uint32_t i = 0; i < function->decision_count; i++) {
        const pt_decision *decision = &function->decisions[i];
        if ((part != PT_MAIN_PART && part != decision->part) ||
            pt_standing_of(function, decision->part, decision->start, PT_EXCLUDE_ANY) != PT_COUNTS)
            continue;
        pt_position site = part == PT_MAIN_PART
                               ? pt_site_of(function, decision->part, decision->start)
                               : decision->start;
        PT_TRY_ALLOC(PT_PUSH(list, (pt_placed_decision){function, decision, site, body, 0}));
    }
    return NULL;
}

pt_error *pt_place_file_decisions(pt_placed_decisions *list, const pt_source_file *file) {
    list->count = 0;
    for (uint32_t body = 0; body < file->body_count; body++)
        for (size_t i = 0; i < file->bodies[body].count; i++)
            PT_TRY(place_decisions(list, file->bodies[body].functions[i], PT_MAIN_PART, body));
    sort_decisions(list);
    return NULL;
}

pt_error *pt_place_part_decisions(pt_placed_decisions *list, const pt_coverage_function *function,
                                  uint32_t part) {
    list->count = 0;
    PT_TRY(place_decisions(list, function, part, 0));
    sort_decisions(list);
    return NULL;
}

pt_decision_run pt_decision_run_at(const pt_placed_decisions *list, size_t first) {
    pt_decision_run run = {list->items + first, 1};
    while (first + run.count < list->count && compare_places(run.items, run.items + run.count) == 0)
        run.count++;
    return run;
}

bool pt_run_has_vectors(pt_decision_run run) {
    bool found = false;
    for (size_t i = 0; i < run.count; i++)
        found |= run.items[i].decision->vector_count > 0;
    return found;
}

pt_ratio pt_run_condition_ratio(pt_decision_run run, uint32_t condition) {
    pt_ratio ratio = {0};
    for (size_t i = 0; i < run.count; i++) {
        const pt_condition *instance = &run.items[i].decision->conditions[condition];
        bool counts = !instance->folded && !instance->is_waived;
        ratio.count |= counts;
        ratio.covered |= counts && instance->covered;
    }
    return ratio;
}

pt_ratio pt_run_ratio(pt_decision_run run) {
    pt_ratio sum = {0};
    for (uint32_t i = 0; i < run.items->decision->condition_count; i++) {
        pt_ratio ratio = pt_run_condition_ratio(run, i);
        sum.count += ratio.count;
        sum.covered += ratio.covered;
    }
    return sum;
}

/*
 * One decision with the vectors of all the instantiations. `cov` wants both vectors of a pair from
 * one instantiation, so if the pool would cover more than the run does, the busiest stands for all.
 */
static pt_error *pool_run(pt_decision_run run, pt_arena *arena, pt_decision *sum) {
    const pt_decision *busiest = run.items->decision;
    uint32_t width = busiest->condition_count;
    *sum = (pt_decision){.condition_count = width};
    PT_TRY_ALLOC(sum->conditions =
                     pt_arena_copy(arena, busiest->conditions, width * sizeof(pt_condition)));
    for (size_t i = 0; i < run.count; i++) {
        const pt_decision *decision = run.items[i].decision;
        PT_TRY(pt_add_test_vectors(sum, decision, arena));
        busiest = decision->vector_count > busiest->vector_count ? decision : busiest;
        for (uint32_t j = 0; j < 2 * width; j++)
            sum->conditions[j / 2].is_never[j % 2] &= decision->conditions[j / 2].is_never[j % 2];
    }
    for (uint32_t i = 0; i < width; i++) {
        pt_ratio ratio = pt_run_condition_ratio(run, i);
        pt_condition *condition = &sum->conditions[i];
        if (condition->covered && ratio.covered < ratio.count) {
            sum->vectors = busiest->vectors;
            sum->vector_count = busiest->vector_count;
            sum->false_vector_count = busiest->false_vector_count;
        }
        condition->folded = false;
        condition->is_waived = !ratio.count;
        condition->covered = ratio.covered;
    }
    return NULL;
}

/* Whether evaluation can lead from one condition to another, which then stands later in the text.
 */
static bool leads_to(const pt_decision *decision, uint32_t from, uint32_t to, uint64_t *seen) {
    if (from == to || from >= decision->condition_count || (*seen >> from & 1))
        return from == to;
    *seen |= UINT64_C(1) << from;
    const uint32_t *next = decision->conditions[from].next;
    return leads_to(decision, next[0], to, seen) || leads_to(decision, next[1], to, seen);
}

pt_error *pt_quote_condition(const pt_explainer *self, const pt_placed_decision *placed,
                             uint32_t column) {
    const pt_decision *decision = placed->decision;
    const pt_condition *own = &decision->conditions[column];
    pt_quoted_range range = {placed->function, own->part, own->start, own->end, 0, 1, true};
    for (uint32_t i = 0; decision->condition_count <= 64 && i < decision->condition_count; i++) {
        const pt_condition *other = &decision->conditions[i];
        if (i == column || other->part != own->part ||
            pt_position_key(other->start) != pt_position_key(own->start) ||
            pt_position_key(other->end) != pt_position_key(own->end))
            continue;
        range.copy += leads_to(decision, i, column, &(uint64_t){0});
        range.copy_count++;
    }
    return pt_quote_range(self, &range);
}

/* "A" to "Z", then "A2", so that a new vector is not taken for one that ran. */
static void put_vector_name(pt_output *output, uint32_t index) {
    pt_put_char(output, (char)('A' + index % 26));
    if (index >= 26)
        pt_put_u64(output, index / 26 + 1);
}

static void put_pair(pt_output *output, const uint32_t pair[2], uint32_t ran_count) {
    bool is_new[2] = {pair[0] > ran_count, pair[1] > ran_count};
    pt_put(output, is_new[0] && is_new[1] ? " needs vectors "
                   : is_new[0] || is_new[1]
                       ? " needs vector "
                       : " has no pair, and no vector is known to give it one");
    for (size_t i = 0; i < 2; i++) {
        pt_put(output, i && is_new[0] && is_new[1] ? " and " : "");
        if (is_new[i])
            put_vector_name(output, pair[i] - ran_count - 1);
    }
}

static pt_error *put_vector(const pt_explainer *self, pt_decision_run run,
                            const pt_completion *completion, uint32_t index) {
    uint32_t width = run.items->decision->condition_count;
    const uint8_t *values = completion->vectors + (size_t)index * width;
    pt_put(self->output, "vector ");
    put_vector_name(self->output, index);
    const char *separator = ": ";
    for (uint32_t i = 0; i < width; i++) {
        if (values[i] == PT_CONDITION_NOT_EVALUATED)
            continue;
        pt_put(self->output, separator);
        PT_TRY(pt_quote_condition(self, run.items, i));
        pt_put(self->output, values[i] == PT_CONDITION_TRUE ? " true" : " false");
        separator = ", ";
    }
    return NULL;
}

static void put_amounts(pt_output *output, pt_decision_run run, const pt_completion *completion) {
    pt_ratio ratio = pt_run_ratio(run);
    uint64_t gained = 0;
    for (uint32_t i = 0; i < run.items->decision->condition_count; i++)
        gained += completion->pairs[i][0] != 0;
    pt_putf(output, "MC/DC: %" PRIu64 " of %" PRIu64 " conditions", ratio.covered, ratio.count);
    if (!completion->vector_count)
        return;
    pt_putf(output, "; %s%" PRIu32 " more test vector%s would cover %s",
            completion->is_fewest ? "" : "at most ", completion->vector_count,
            completion->vector_count == 1 ? "" : "s",
            ratio.covered + gained == ratio.count ? "all" : "more");
}

pt_error *pt_explain_decision(const pt_explainer *self, pt_decision_run run, const char *before,
                              const char *after) {
    pt_output *output = self->output;
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_decision sum;
    pt_completion completion;
    PT_TRY(pool_run(run, &arena, &sum));
    PT_TRY(pt_complete_decision(&sum, &arena, &completion));
    pt_put(output, before);
    put_amounts(output, run, &completion);
    pt_put(output, after);
    for (uint32_t i = 0; i < sum.condition_count; i++) {
        if (!pt_condition_is_open(&sum.conditions[i]))
            continue;
        pt_putf(output, "%s  C%" PRIu32 " ", before, i + 1);
        PT_TRY(pt_quote_condition(self, run.items, i));
        put_pair(output, completion.pairs[i], sum.vector_count);
        pt_put(output, after);
    }
    for (uint32_t i = 0; i < completion.vector_count; i++) {
        pt_putf(output, "%s  ", before);
        PT_TRY(put_vector(self, run, &completion, i));
        pt_put(output, after);
    }
    return NULL;
}
