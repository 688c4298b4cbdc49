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

static int compare_decisions(const void *a, const void *b) {
    const pt_decision_use *first = a;
    const pt_decision_use *second = b;
    int order = compare_positions(first->decision->start, second->decision->start);
    if (!order)
        order = compare_positions(first->decision->end, second->decision->end);
    return order ? order : PT_COMPARE(first->function->index, second->function->index);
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
        for (end = i + 1; first->in_macro && end < listing->branches.count; end++) {
            if (!branches[end].in_macro || compare_positions(branches[end].site, first->site))
                break;
            pt_add_outcomes(&outcomes, &branches[end].branch);
        }
        pt_html_label label = {.missed = outcomes.covered < outcomes.count};
        bool wanted = options->branches != PT_BRANCHES_HIDDEN || (label.missed && outcomes.covered);
        if (!wanted || !outcomes.count)
            continue;
        if (first->in_macro) {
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
static pt_position place_of(const pt_decision_use *use, const pt_condition *condition) {
    if (condition->part == use->decision->part)
        return condition->start;
    return use->decision->part == PT_MAIN_PART
               ? pt_site_of(use->function, condition->part, condition->start)
               : use->decision->start;
}

static pt_error *label_conditions(pt_html_listing *listing, const pt_listing_options *options,
                                  const pt_decision_use *run, size_t count) {
    bool ran = false;
    for (size_t i = 0; i < count; i++)
        ran |= run[i].decision->vector_count > 0;
    const pt_decision *decision = run->decision;
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        pt_ratio ratio = pt_html_condition_ratio(run, count, i);
        pt_html_label label = {.kind = PT_LABEL_CONDITION, .condition = i};
        label.missed = ratio.covered < ratio.count;
        label.at = place_of(run, &decision->conditions[i]);
        if (options->mcdc || (label.missed && ran))
            PT_TRY_ALLOC(add_label(listing, label));
    }
    return NULL;
}

static pt_error *copy_branches(pt_html_listing *listing) {
    listing->branches.count = 0;
    for (size_t i = 0; i < listing->view.branches.count; i++) {
        const pt_branch *branch = listing->view.branches.items[i];
        PT_TRY_ALLOC(PT_PUSH(&listing->branches,
                             (pt_merged_branch){.branch = *branch, .site = branch->start}));
    }
    return NULL;
}

pt_error *pt_html_find_labels(pt_html_listing *listing, const pt_listing_options *options,
                              bool is_whole_file) {
    pt_view *view = &listing->view;
    listing->labels.count = 0;
    PT_TRY_ALLOC(PT_RESERVE(&listing->labels, 1)); /* lines point into it even when it is empty */
    PT_TRY(is_whole_file ? pt_merge_branches(view, view->file, &listing->branches, NULL)
                         : copy_branches(listing));
    PT_TRY(label_branches(listing, options));
    PT_SORT(&view->decisions, compare_decisions);
    for (size_t i = 0, count = 0; i < view->decisions.count; i += count) {
        const pt_decision_use *run = &view->decisions.items[i];
        count = pt_html_decision_run(run, view->decisions.count - i);
        PT_TRY(label_conditions(listing, options, run, count));
    }
    PT_SORT(&listing->labels, compare_labels);
    return NULL;
}
