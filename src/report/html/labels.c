/*
 * Decides what is noted inside the lines of a listing. A miss in a line that ran is always noted,
 * since nothing else would show it. The options add the branches and conditions that are fine.
 */
#include "report/html/listing.h"

#include "report/format.h"

#include <ctype.h>

static int compare_positions(pt_position a, pt_position b) {
    return PT_COMPARE(pt_position_key(a), pt_position_key(b));
}

static int compare_labels(const void *a, const void *b) {
    const pt_html_label *first = a;
    const pt_html_label *second = b;
    int order = compare_positions(first->at, second->at);
    return order ? order : PT_COMPARE(first->order, second->order);
}

static bool add_label(pt_html_listing *listing, pt_html_label label) {
    label.order = (uint32_t)listing->labels.count;
    return PT_PUSH(&listing->labels, label);
}

static pt_position end_of_word(const pt_source_text *source, pt_position start) {
    if (!start.line || !start.column || start.line > source->line_count)
        return start;
    pt_string line = pt_source_line(source, start.line);
    for (; start.column <= line.size; start.column++) {
        uint8_t c = (uint8_t)line.data[start.column - 1];
        if (!isalnum(c) && c != '_' && c < 0x80)
            break;
    }
    return start;
}

static pt_error *label_branches(pt_html_listing *listing, const pt_listing_options *options) {
    const pt_merged_branch *branches = listing->branches.items;
    for (size_t i = 0, end = 0; i < listing->branches.count; i = end) {
        const pt_merged_branch *first = &branches[i];
        pt_ratio outcomes = {0};
        pt_add_outcomes(&outcomes, &first->branch);
        for (end = i + 1; pt_is_from_macro(first) && end < listing->branches.count; end++) {
            if (!pt_is_from_macro(&branches[end]) ||
                compare_positions(branches[end].site, first->site))
                break;
            pt_add_outcomes(&outcomes, &branches[end].branch);
        }
        pt_html_label label = {.missed = outcomes.covered < outcomes.count};
        bool wanted = options->branches != PT_BRANCHES_HIDDEN || (label.missed && outcomes.covered);
        if (!wanted || !outcomes.count)
            continue;
        if (pt_is_from_macro(first)) {
            label.kind = PT_LABEL_MACRO_BRANCHES;
            label.outcomes = outcomes;
            label.at = end_of_word(listing->source, first->site);
        } else {
            label.kind = PT_LABEL_BRANCH;
            label.branch = &first->branch;
            bool wraps = first->branch.end.line != first->site.line;
            label.at.line = first->site.line;
            label.at.column = wraps ? UINT32_MAX : first->branch.end.column;
        }
        PT_TRY_ALLOC(add_label(listing, label));
    }
    return NULL;
}

/* A condition inside a macro is labelled at the macro's use. */
static pt_position place_of(const pt_html_listing *listing, const pt_placed_decision *placed,
                            const pt_condition *condition) {
    return condition->part == listing->part ? condition->start
           : listing->part == PT_MAIN_PART
               ? pt_site_of(placed->function, condition->part, condition->start)
               : placed->site;
}

static pt_error *label_conditions(pt_html_listing *listing, const pt_listing_options *options,
                                  pt_decision_run run) {
    bool ran = pt_run_has_vectors(run);
    const pt_decision *decision = run.items->decision;
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        pt_ratio ratio = pt_run_condition_ratio(run, i);
        pt_html_label label = {.kind = PT_LABEL_CONDITION, .condition = i};
        label.missed = ratio.covered < ratio.count;
        label.at = place_of(listing, run.items, &decision->conditions[i]);
        if (options->mcdc || (label.missed && ran))
            PT_TRY_ALLOC(add_label(listing, label));
    }
    return NULL;
}

/* What one instantiation misses, another may cover, so the branches' label speaks for several. */
static pt_error *label_macros(pt_html_listing *listing) {
    for (size_t i = 0; i < listing->macros.count; i++) {
        const pt_html_macro *macro = &listing->macros.items[i];
        if (i && compare_positions(macro->use->start, macro[-1].use->start) == 0)
            continue;
        PT_TRY_ALLOC(add_label(
            listing, (pt_html_label){.at = end_of_word(listing->source, macro->use->start),
                                     .kind = PT_LABEL_MACRO,
                                     .missed = macro->fold.has_miss && !macro->is_one_of_several,
                                     .use_column = macro->use->start.column}));
    }
    return NULL;
}

static int compare_branches(const void *a, const void *b) {
    const pt_branch *first = *(const pt_branch *const *)a, *second = *(const pt_branch *const *)b;
    int order = compare_positions(first->start, second->start);
    return order ? order : PT_COMPARE(first, second);
}

/* The totals let instantiations cover conditions for each other. The listing of one does not. */
static pt_error *keep_own_pairs(pt_html_listing *listing) {
    pt_arena_reset(&listing->arena);
    for (size_t i = 0; i < listing->decisions.count; i++) {
        pt_placed_decision *placed = &listing->decisions.items[i];
        pt_decision *own = pt_arena_copy(&listing->arena, placed->decision, sizeof *own);
        PT_TRY_ALLOC(
            own && (own->conditions = pt_arena_copy(&listing->arena, own->conditions,
                                                    own->condition_count * sizeof(pt_condition))));
        for (uint32_t j = 0; j < own->condition_count; j++)
            own->conditions[j].covered &= own->conditions[j].pair[0] != 0;
        placed->decision = own;
    }
    return NULL;
}

static pt_error *find_branches_and_decisions(pt_html_listing *listing) {
    pt_view *view = &listing->view;
    if (!listing->function) {
        PT_TRY(pt_merge_branches(view, view->file, &listing->branches, NULL));
        return pt_place_file_decisions(&listing->decisions, view->file);
    }
    listing->branches.count = 0;
    PT_SORT(&view->branches, compare_branches);
    for (size_t i = 0; i < view->branches.count; i++) {
        const pt_branch *branch = view->branches.items[i];
        PT_TRY_ALLOC(
            PT_PUSH(&listing->branches,
                    (pt_merged_branch){*branch, branch->start, .function = listing->function}));
    }
    PT_TRY(pt_place_part_decisions(&listing->decisions, listing->function, listing->part));
    return keep_own_pairs(listing);
}

pt_error *pt_html_find_labels(pt_html_listing *listing, const pt_listing_options *options) {
    listing->labels.count = 0;
    PT_TRY_ALLOC(PT_RESERVE(&listing->labels, 1)); /* lines point into it even when it is empty */
    PT_TRY(find_branches_and_decisions(listing));
    PT_TRY(label_macros(listing));
    PT_TRY(label_branches(listing, options));
    for (size_t i = 0; i < listing->decisions.count;) {
        pt_decision_run run = pt_decision_run_at(&listing->decisions, i);
        PT_TRY(label_conditions(listing, options, run));
        i += run.count;
    }
    PT_SORT(&listing->labels, compare_labels);
    return NULL;
}
