/*
 * A template has one set of regions and branches for each instantiation, but each counts once in
 * the totals, and is covered if any instantiation covered it. So the instantiations of one body are
 * gone through in turn, with a hash table of what has been counted. A region is known there by its
 * range and by the chain of macro uses that leads to it. An entry has a bit for each outcome that
 * is possible and for each that is covered, and an instantiation adds only the bits that are new.
 */
#include "coverage/totals.h"

#include "base/hash.h"
#include "base/sort.h"
#include "coverage/imported.h"
#include "coverage/segments.h"
#include "os/parallel.h"

static void add_ratio(pt_ratio *sum, pt_ratio ratio) {
    sum->count += ratio.count;
    sum->covered += ratio.covered;
}

void pt_totals_add(pt_totals *sum, const pt_totals *totals) {
    add_ratio(&sum->lines, totals->lines);
    add_ratio(&sum->regions, totals->regions);
    add_ratio(&sum->branches, totals->branches);
    add_ratio(&sum->conditions, totals->conditions);
    add_ratio(&sum->functions, totals->functions);
    add_ratio(&sum->instantiations, totals->instantiations);
    sum->excluded.lines += totals->excluded.lines;
    sum->excluded.functions += totals->excluded.functions;
    sum->excluded.outcomes += totals->excluded.outcomes;
}

static pt_ratio count_lines(const pt_view *view) {
    pt_ratio lines = {0};
    for (pt_line_walk walk = pt_walk_lines(view); walk.next != walk.end;) {
        pt_line line = pt_line_at(&walk, walk.next->start.line);
        add_ratio(&lines, (pt_ratio){line.mapped, line.count != 0});
        /* Up to the next segment, all lines are alike. */
        if (walk.next != walk.end && walk.next[-1].has_count) {
            uint32_t alike = walk.next->start.line - line.number - 1;
            add_ratio(&lines, (pt_ratio){alike, walk.next[-1].count ? alike : 0});
        }
    }
    return lines;
}

/* Totals before exclusions are applied. */
typedef struct {
    pt_ratio regions[PT_STANDING_COUNT], branches[PT_STANDING_COUNT], conditions[PT_STANDING_COUNT];
} by_standing;

static pt_ratio ratio_of(const pt_ratio ratios[PT_STANDING_COUNT]) {
    uint64_t ran = ratios[PT_SPARED].covered;
    return (pt_ratio){ratios[PT_COUNTS].count + ran, ratios[PT_COUNTS].covered + ran};
}

static void apply_standings(pt_totals *totals, const by_standing *all) {
    totals->regions = ratio_of(all->regions);
    totals->branches = ratio_of(all->branches);
    totals->conditions = ratio_of(all->conditions);
    totals->excluded.outcomes = all->branches[PT_EXCLUDED].count + all->branches[PT_SPARED].count -
                                all->branches[PT_SPARED].covered;
}

/* Counts the instantiations of one group, one after another. */
typedef struct {
    pt_view_scratch *scratch;
    const pt_coverage_function *function;
    bool has_several;          /* so that what is counted must be remembered */
    bool with_macro_decisions; /* a file lists them, but one function alone does not */
    by_standing *totals;
    pt_merged_branches *merged;       /* optional */
    pt_merged_conditions *conditions; /* likewise */
} group_counter;

static pt_countable *find_countable(pt_view_scratch *scratch, uint64_t key) {
    for (size_t i = pt_first_slot(key);; i++) {
        uint32_t *slot = &scratch->slots.items[i & (scratch->slots.count - 1)];
        if (*slot == 0) {
            scratch->countables.items[scratch->countables.count++] =
                (pt_countable){.key = key, .last_function = UINT32_MAX, .index = UINT32_MAX};
            *slot = (uint32_t)scratch->countables.count;
        }
        if (scratch->countables.items[*slot - 1].key == key)
            return &scratch->countables.items[*slot - 1];
    }
}

/*
 * Finds or adds an entry. Equal ranges within one function are different entries, by their number.
 */
static pt_countable *remember(const group_counter *counter, uint32_t part, pt_position start,
                              pt_position end, uint64_t kind) {
    uint64_t key = pt_hash_pair(counter->scratch->part_keys.items[part] + kind,
                                pt_hash_pair(pt_position_key(start), pt_position_key(end)));
    pt_countable *first = find_countable(counter->scratch, key);
    if (first->last_function == counter->function->index)
        return find_countable(counter->scratch, pt_hash_pair(key, ++first->copies));
    first->last_function = counter->function->index;
    first->copies = 0;
    return first;
}

/* Adds the outcomes, of at most two, that `known` does not have yet. */
static inline void count_outcomes(pt_ratio *ratio, pt_countable *known, unsigned possible,
                                  unsigned covered) {
    if (known) {
        possible &= ~(unsigned)known->possible;
        covered &= ~(unsigned)known->covered;
        known->possible |= (uint8_t)possible;
        known->covered |= (uint8_t)covered;
    }
    add_ratio(ratio, (pt_ratio){possible - (possible >> 1), covered - (covered >> 1)});
}

static bool may_be_excluded(const pt_coverage_function *function) {
    const pt_source_file *file = pt_function_file(function);
    unsigned flags = PT_EXCLUDE_LINE | PT_LINE_IN_RANGE;
    bool found = false;
    for (uint32_t part = 0; part < function->part_count; part++)
        found |= function->parts[part].is_excluded;
    for (uint32_t line = function->start.line;
         (file->used_flags & flags) && line <= PT_MIN(function->end_line, file->last_line); line++)
        found |= file->line_flags[line] & flags;
    return found;
}

static void count_regions(const group_counter *counter) {
    const pt_coverage_function *function = counter->function;
    pt_ratio ratio = {0};
    if (!counter->has_several && !may_be_excluded(function)) {
        for (const pt_region *region = function->regions;
             region < function->regions + function->region_count; region++) {
            ratio.count += region->kind == PT_REGION_CODE;
            ratio.covered += (region->kind == PT_REGION_CODE) & (region->count != 0);
        }
        add_ratio(&counter->totals->regions[PT_COUNTS], ratio);
        return;
    }
    for (uint32_t part = 0; part < function->part_count; part++)
        for (uint32_t i = function->parts[part].first_region;
             i < function->parts[part + 1].first_region; i++) {
            const pt_region *region = &function->regions[i];
            if (region->kind != PT_REGION_CODE)
                continue;
            pt_standing standing = pt_standing_of(function, part, region->start, PT_EXCLUDE_LINE);
            pt_countable *known = counter->has_several ? remember(counter, part, region->start,
                                                                  region->end, PT_REGION_CODE)
                                                       : NULL;
            count_outcomes(&counter->totals->regions[standing], known, 1, region->count != 0);
        }
}

static pt_error *merge_branch(const group_counter *counter, const pt_branch *branch,
                              pt_standing standing, pt_countable *known) {
    if (known && known->index != UINT32_MAX) {
        pt_branch *sum = &counter->merged->items[known->index].branch;
        counter->merged->items[known->index].is_sum |= branch->true_count || branch->false_count;
        sum->true_folded &= branch->true_folded;
        sum->false_folded &= branch->false_folded;
        if (!branch->repeated) {
            sum->true_count = pt_saturating_add(sum->true_count, branch->true_count);
            sum->false_count = pt_saturating_add(sum->false_count, branch->false_count);
        }
        return NULL;
    }
    if (known)
        known->index = (uint32_t)counter->merged->count;
    PT_TRY_ALLOC(PT_PUSH(
        counter->merged,
        (pt_merged_branch){*branch, pt_site_of(counter->function, branch->part, branch->start),
                           branch->part != PT_MAIN_PART, standing == PT_SPARED, counter->function,
                           false}));
    return NULL;
}

static pt_error *count_branches(const group_counter *counter) {
    const pt_coverage_function *function = counter->function;
    for (const pt_branch *branch = function->branches;
         branch < function->branches + function->branch_count; branch++) {
        unsigned possible = (unsigned)!branch->true_folded | (unsigned)!branch->false_folded << 1;
        unsigned covered = (branch->true_count != 0) | (unsigned)(branch->false_count != 0) << 1;
        bool is_reached =
            branch->part == PT_MAIN_PART || function->parts[branch->part].site != PT_NO_SITE;
        if (!possible || !is_reached)
            continue;
        pt_standing standing =
            pt_standing_of(function, branch->part, branch->start, PT_EXCLUDE_ANY);
        pt_countable *known = counter->has_several ? remember(counter, branch->part, branch->start,
                                                              branch->end, PT_REGION_BRANCH)
                                                   : NULL;
        count_outcomes(&counter->totals->branches[standing], known, possible, covered & possible);
        if (counter->merged && standing < PT_EXCLUDED)
            PT_TRY(merge_branch(counter, branch, standing, known));
    }
    return NULL;
}

static pt_error *merge_condition(pt_merged_conditions *list, pt_merged_condition condition,
                                 pt_countable *known) {
    if (known && known->index != UINT32_MAX) {
        list->items[known->index].covered |= condition.covered;
        return NULL;
    }
    if (known)
        known->index = (uint32_t)list->count;
    PT_TRY_ALLOC(PT_PUSH(list, condition));
    return NULL;
}

static pt_error *count_conditions(const group_counter *counter) {
    const pt_coverage_function *function = counter->function;
    for (uint32_t i = 0; i < function->decision_count; i++) {
        const pt_decision *decision = &function->decisions[i];
        if (decision->part != PT_MAIN_PART && !counter->with_macro_decisions)
            continue;
        pt_standing standing =
            pt_standing_of(function, decision->part, decision->start, PT_EXCLUDE_ANY);
        pt_position site = pt_site_of(function, decision->part, decision->start);
        for (uint32_t j = 0; j < decision->condition_count; j++) {
            const pt_condition *condition = &decision->conditions[j];
            pt_countable *known = counter->has_several
                                      ? remember(counter, decision->part, decision->start,
                                                 decision->end, PT_REGION_CONDITION + (uint64_t)j)
                                      : NULL;
            if (condition->folded || condition->is_waived)
                continue;
            count_outcomes(&counter->totals->conditions[standing], known, 1, condition->covered);
            if (counter->conditions && standing < PT_EXCLUDED)
                PT_TRY(merge_condition(counter->conditions,
                                       (pt_merged_condition){.site = site,
                                                             .covered = condition->covered,
                                                             .is_spared = standing == PT_SPARED},
                                       known));
        }
    }
    return NULL;
}

/* Gives each part a key, and makes room for all that the function may add. */
static pt_error *prepare_to_remember(pt_view_scratch *scratch,
                                     const pt_coverage_function *function) {
    PT_TRY_ALLOC(PT_RESERVE(&scratch->part_keys, function->part_count));
    uint64_t *keys = scratch->part_keys.items;
    for (uint32_t part = 0; part < function->part_count; part++) {
        if (function->parts[part].depth == 0)
            keys[part] = function->parts[part].file->path_hash + function->use_key;
        for (uint32_t i = function->parts[part].first_region;
             i < function->parts[part + 1].first_region; i++)
            if (function->regions[i].kind == PT_REGION_EXPANSION)
                keys[function->regions[i].expanded_part] =
                    pt_hash_pair(pt_position_key(function->regions[i].start), keys[part] + 1);
    }
    /* Each condition is also a branch. */
    size_t most =
        scratch->countables.count + function->region_count + 2 * (size_t)function->branch_count;
    PT_TRY_ALLOC(PT_RESERVE(&scratch->countables, most));
    if (scratch->countables.count && 2 * most <= scratch->slots.count)
        return NULL;
    PT_TRY_ALLOC(pt_clear_slots(scratch, 2 * most));
    size_t count = scratch->countables.count;
    scratch->countables.count = 0;
    for (size_t i = 0; i < count; i++) {
        pt_countable kept = scratch->countables.items[i];
        *find_countable(scratch, kept.key) = kept;
    }
    return NULL;
}

/* Whether an instantiation covers nothing that the one before it does not. */
static bool adds_to_no_total(const pt_function_group *group, size_t index, bool with_counts) {
    if (index && group->functions[index]->use_key != group->functions[index - 1]->use_key)
        return false;
    if (pt_adds_nothing(group, index))
        return true;
    if (index == 0 || with_counts)
        return false;
    const pt_coverage_function *function = group->functions[index],
                               *previous = group->functions[index - 1];
    if (function->shape_key != previous->shape_key || function->branch_count)
        return false;
    for (uint32_t i = 0; i < function->region_count; i++)
        if (function->regions[i].count && !previous->regions[i].count)
            return false;
    return true;
}

static pt_error *count_group(group_counter counter, const pt_function_group *group) {
    counter.has_several = false;
    for (size_t i = 1; i < group->count && !counter.has_several; i++)
        counter.has_several = !adds_to_no_total(group, i, counter.merged != NULL);
    counter.scratch->countables.count = 0;

    for (size_t i = 0; i < group->count; i++) {
        const pt_coverage_function *function = counter.function = group->functions[i];

        if (adds_to_no_total(group, i, counter.merged != NULL))
            continue;
        if (counter.has_several)
            PT_TRY(prepare_to_remember(counter.scratch, function));
        PT_TRY(count_branches(&counter));
        PT_TRY(count_conditions(&counter));
        if (!counter.merged)
            count_regions(&counter);
    }
    return NULL;
}

pt_standing pt_group_standing(const pt_function_group *group) {
    const pt_coverage_function *first = group->functions[0];
    pt_standing standing = pt_standing_of(first, PT_MAIN_PART, first->start, PT_EXCLUDE_LINE);
    for (size_t i = 0; standing == PT_SPARED && i < group->count; i++)
        if (group->functions[i]->count)
            return PT_COUNTS;
    return standing == PT_SPARED ? PT_EXCLUDED : standing;
}

static void count_functions(pt_totals *totals, const pt_function_group *group) {
    pt_standing standing = pt_group_standing(group);
    totals->excluded.functions += standing == PT_EXCLUDED;
    if (standing != PT_COUNTS)
        return;
    pt_ratio instantiations = {.count = group->count};
    for (size_t i = 0; i < group->count; i++)
        instantiations.covered += group->functions[i]->count != 0;
    add_ratio(&totals->instantiations, instantiations);
    add_ratio(&totals->functions, (pt_ratio){1, instantiations.covered != 0});
}

pt_error *pt_view_totals(pt_view *view, const pt_coverage *coverage, pt_totals *totals) {
    const pt_source_file *file = view->file;
    if (coverage->has_stated_totals) {
        *totals = file->stated_totals;
        return NULL;
    }
    *totals = (pt_totals){.lines = count_lines(view), .excluded.lines = view->scratch->blanked};
    if (file->table) {
        pt_count_imported_rows(file, totals);
        return NULL;
    }
    for (size_t i = 0; i < file->group_count; i++)
        count_functions(totals, &file->groups[i]);
    by_standing all = {0};
    for (size_t i = 0; i < file->body_count; i++)
        PT_TRY(count_group(
            (group_counter){.scratch = view->scratch, .with_macro_decisions = true, .totals = &all},
            &file->bodies[i]));
    apply_standings(totals, &all);
    return NULL;
}

pt_error *pt_function_totals(pt_view *view, const pt_coverage_function *function,
                             pt_totals *totals) {
    PT_TRY(pt_view_part(view, function, PT_MAIN_PART, PT_VIEW_SEGMENTS));
    *totals = (pt_totals){.lines = count_lines(view)};
    pt_function_group alone = {&function, 1};
    count_functions(totals, &alone);
    by_standing all = {0};
    PT_TRY(count_group((group_counter){.scratch = view->scratch, .totals = &all}, &alone));
    apply_standings(totals, &all);
    return NULL;
}

static int compare_sites(const void *left, const void *right) {
    const pt_merged_condition *a = left, *b = right;
    return a->site.line != b->site.line ? PT_COMPARE(a->site.line, b->site.line)
                                        : PT_COMPARE(a->order, b->order);
}

pt_error *pt_merge_branches(pt_view *view, const pt_source_file *file, pt_merged_branches *branches,
                            pt_merged_conditions *conditions) {
    PT_TRY(pt_view_prepare(view));
    pt_view_scratch *scratch = view->scratch;
    PT_SCOPED(pt_vector_release) pt_merged_branches found = {0};
    if (conditions)
        conditions->count = 0;
    if (file->table)
        PT_TRY(pt_pair_imported_outcomes(file, &found));
    by_standing unused = {0};
    for (size_t i = 0; i < file->body_count; i++)
        PT_TRY(count_group((group_counter){.scratch = scratch,
                                           .with_macro_decisions = true,
                                           .totals = &unused,
                                           .merged = &found,
                                           .conditions = conditions},
                           &file->bodies[i]));
    for (size_t i = 0; conditions && i < conditions->count; i++)
        conditions->items[i].order = (uint32_t)i;
    if (conditions)
        PT_SORT(conditions, compare_sites);

    PT_TRY_ALLOC(PT_RESERVE(&scratch->spans, found.count) && PT_RESERVE(branches, found.count));
    scratch->spans.count = branches->count = found.count;
    for (size_t i = 0; i < found.count; i++) {
        pt_branch *branch = &found.items[i].branch;
        branch->true_folded |= found.items[i].is_spared && !branch->true_count;
        branch->false_folded |= found.items[i].is_spared && !branch->false_count;
        scratch->spans.items[i] =
            (pt_span){.start = pt_position_key(found.items[i].site), .tag = (uint32_t)i};
    }
    PT_TRY_ALLOC(pt_sort_spans(&scratch->spans, &scratch->sorting));
    for (size_t i = 0; i < found.count; i++)
        branches->items[i] = found.items[scratch->spans.items[i].tag];
    return NULL;
}

typedef struct {
    const pt_coverage *coverage;
    const pt_keyed *order;
    pt_view *views;
    pt_totals *per_file;
} totals_job;

static pt_error *total_one_file(void *context, size_t item, unsigned worker) {
    const totals_job *job = context;
    const pt_coverage *coverage = job->coverage;
    size_t index = (size_t)job->order[item].value;
    pt_view view = job->views[worker]; /* neighbours would fight over a cache line */
    pt_error *error = pt_view_file(&view, coverage, coverage->files.items[index],
                                   coverage->has_stated_totals ? 0 : PT_VIEW_SEGMENTS);
    pt_totals totals = {0};
    error = error ? error : pt_view_totals(&view, coverage, &totals);
    job->per_file[index] = totals;
    job->views[worker] = view;
    return error;
}

pt_error *pt_coverage_totals(const pt_coverage *coverage, pt_totals **per_file, pt_totals *sum) {
    size_t count = coverage->files.count;
    unsigned threads = pt_thread_count(coverage->threads, count);
    PT_SCOPED(pt_free_pointer) pt_view *views = calloc(threads, sizeof *views);
    PT_SCOPED(pt_free_pointer) pt_totals *totals = calloc(count + 1, sizeof *totals);
    PT_SCOPED(pt_free_pointer) pt_keyed *order = calloc(count + 1, sizeof *order);
    *per_file = NULL;
    PT_TRY_ALLOC(views && totals && order);
    /* The largest first, so that no thread is left alone with one at the end. */
    for (size_t i = 0; i < count; i++)
        order[i] = (pt_keyed){~(uint64_t)coverage->files.items[i]->use_count, i};
    PT_TRY_ALLOC(pt_sort_keyed(order, count));
    pt_error *error = pt_parallel_for(threads, count, total_one_file,
                                      &(totals_job){coverage, order, views, totals});
    for (unsigned i = 0; i < threads; i++)
        pt_view_free(&views[i]);
    PT_TRY(error);
    *sum = (pt_totals){0};
    for (size_t i = 0; i < count; i++)
        pt_totals_add(sum, &totals[i]);
    *per_file = totals;
    totals = NULL;
    return NULL;
}
