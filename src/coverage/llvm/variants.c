/*
 * Relates decoded functions that share a name. Those that also start at the same place are variants
 * from different builds. They are put side by side in an order of their own, so that the order of
 * the binaries cannot show in a report.
 */
#include "base/hash.h"
#include "coverage/llvm/evaluation.h"

static int compare_places(const pt_candidate *a, const pt_candidate *b) {
    if (a->record->name_md5 != b->record->name_md5)
        return PT_COMPARE(a->record->name_md5, b->record->name_md5);
    if (a->file != b->file)
        return strcmp(a->file->path, b->file->path);
    return PT_COMPARE(pt_position_key(a->function->start), pt_position_key(b->function->start));
}

static int compare_variants(const void *left, const void *right) {
    const pt_candidate *a = *(pt_candidate *const *)left, *b = *(pt_candidate *const *)right;
    int order = compare_places(a, b);
    if (order)
        return order;
    if (a->record->hash != b->record->hash)
        return PT_COMPARE(a->record->hash, b->record->hash);
    return PT_COMPARE(a->record->shape_key, b->record->shape_key);
}

static int compare_order(const void *left, const void *right) {
    const pt_candidate *a = *(pt_candidate *const *)left, *b = *(pt_candidate *const *)right;
    if (a->order != b->order)
        return PT_COMPARE(a->order, b->order);
    return a->is_listed != b->is_listed ? PT_COMPARE(a->is_listed, b->is_listed)
                                        : compare_variants(left, right);
}

static uint64_t set_number(const pt_candidate *candidate) {
    return candidate->counter_set ? candidate->counter_set->record->hash + 1 : 0;
}

static int compare_counter_sets(const void *left, const void *right) {
    const pt_candidate *a = *(pt_candidate *const *)left, *b = *(pt_candidate *const *)right;
    if (a->record->name_md5 == b->record->name_md5 && a->counter_set != b->counter_set)
        return PT_COMPARE(set_number(a), set_number(b));
    return compare_variants(left, right);
}

/*
 * The places that the variants of one counter set have shown so far, and which showed each first.
 */
typedef struct {
    pt_map places;
    const pt_coverage_function *function;
    uint32_t number;
} repeat_finder;

static pt_error *check_repeat(repeat_finder *finder, uint32_t part, pt_position start,
                              pt_position end, unsigned kind, bool *repeated) {
    uint64_t key = pt_hash_pair(finder->function->parts[part].file->path_hash + kind,
                                pt_hash_pair(pt_position_key(start), pt_position_key(end)));
    uint32_t first;
    if (pt_map_get(&finder->places, key, &first))
        *repeated = first != finder->number;
    else
        PT_TRY_ALLOC(pt_map_add(&finder->places, key, finder->number));
    return NULL;
}

static pt_error *mark_repeats(repeat_finder *finder, const pt_coverage_function *function) {
    finder->function = function;
    finder->number++;
    for (uint32_t part = 0; part < function->part_count; part++)
        for (pt_region *region = function->regions + function->parts[part].first_region;
             region < function->regions + function->parts[part + 1].first_region; region++)
            PT_TRY(check_repeat(finder, part, region->start, region->end, region->kind,
                                &region->repeated));
    for (uint32_t i = 0; i < function->branch_count; i++) {
        pt_branch *branch = &function->branches[i];
        PT_TRY(check_repeat(finder, branch->part, branch->start, branch->end, PT_REGION_BRANCH,
                            &branch->repeated));
    }
    for (uint32_t i = 0; i < function->decision_count; i++) {
        pt_decision *decision = &function->decisions[i];
        PT_TRY(check_repeat(finder, decision->part, decision->start, decision->end,
                            PT_REGION_DECISION, &decision->repeated));
    }
    return NULL;
}

/* `candidates` are variants that all have the same counters. */
static pt_error *share_counters(pt_candidate **candidates, size_t count) {
    repeat_finder finder = {0};
    pt_error *error = NULL;
    for (size_t i = 0; i < count && count > 1 && !error; i++) {
        candidates[i]->function->counter_owner = candidates[0]->function;
        error = mark_repeats(&finder, candidates[i]->function);
    }
    pt_map_free(&finder.places);
    return error;
}

/* A `main` without branches ran if its program did, so sharing its counts misleads no one. */
static bool is_surely_covered(const pt_candidate *candidate) {
    const pt_match *match = candidate->matches;
    return match->evidence == PT_RAN && match->counts && match->counts->counter_count == 1 &&
           candidate->record->name_md5 == pt_md5(pt_string_of("main"));
}

static pt_error *warn_of_shared_counts(pt_evaluation *evaluation, const pt_candidate *a,
                                       const pt_candidate *b) {
    return pt_builder_warn(
        &evaluation->builder,
        "function %.*s at %s:%u (%s) and at %s:%u (%s) has one name and hash, so "
        "the profile cannot tell the two apart and each shows the counts of both",
        PT_STRING_ARGS(pt_candidate_name(a)), a->file->path, a->function->start.line, a->image_name,
        b->file->path, b->function->start.line, b->image_name);
}

static pt_error *relate_counter_sets(pt_evaluation *evaluation, pt_candidates *candidates) {
    PT_SORT(candidates, compare_counter_sets);
    size_t shared_count = 0;
    for (size_t first = 0, end = 0; first < candidates->count; first = end) {
        pt_candidate **run = candidates->items + first;
        while (end < candidates->count &&
               candidates->items[end]->counter_set == run[0]->counter_set &&
               compare_places(candidates->items[end], run[0]) == 0)
            end++;
        if (run[0]->counter_set == NULL)
            continue;
        PT_TRY(share_counters(run, end - first));
        if (first && run[-1]->counter_set == run[0]->counter_set && run[0]->function->count &&
            !(is_surely_covered(run[-1]) && is_surely_covered(run[0])) &&
            shared_count++ < pt_warning_limit(evaluation))
            PT_TRY(warn_of_shared_counts(evaluation, run[-1], run[0]));
    }
    return shared_count <= pt_warning_limit(evaluation)
               ? NULL
               : pt_builder_warn(&evaluation->builder,
                                 "%zu functions share their counts with another in all",
                                 shared_count);
}

pt_error *pt_relate_variants(pt_evaluation *evaluation) {
    PT_SCOPED(pt_vector_release) pt_candidates namesakes = {0};
    for (size_t i = 0; i < evaluation->namesakes.count; i++) {
        pt_candidate *candidate = evaluation->namesakes.items[i];
        if (candidate->function && candidate->is_listed && !candidate->is_refused)
            PT_TRY_ALLOC(PT_PUSH(&namesakes, candidate));
    }
    PT_TRY(relate_counter_sets(evaluation, &namesakes));

    PT_SORT(&namesakes, compare_variants);
    bool has_variants = false;
    for (size_t first = 0, end = 0; first < namesakes.count; first = end) {
        uint32_t earliest = UINT32_MAX;
        for (; end < namesakes.count &&
               compare_places(namesakes.items[end], namesakes.items[first]) == 0;
             end++)
            earliest = PT_MIN(earliest, namesakes.items[end]->order);
        for (size_t i = first; i < end; i++) {
            namesakes.items[i]->order = earliest;
            has_variants |= namesakes.items[i]->function->is_variant = i > first;
        }
    }
    if (has_variants)
        PT_SORT(&evaluation->ordered, compare_order);
    return NULL;
}
