#include "base/hash.h"
#include "coverage/imported.h"
#include "coverage/segments.h"

pt_error *pt_view_prepare(pt_view *view) {
    PT_TRY_ALLOC(view->scratch || (view->scratch = calloc(1, sizeof *view->scratch)));
    view->scratch->like_llvm = view->like_llvm;
    return NULL;
}

bool pt_clear_slots(pt_view_scratch *scratch, size_t count) {
    size_t size = 16;
    while (size < 2 * count)
        size *= 2;
    if (!PT_RESERVE(&scratch->slots, size))
        return false;
    memset(scratch->slots.items, 0, size * sizeof(uint32_t));
    scratch->slots.count = size;
    return true;
}

void pt_view_free(pt_view *view) {
    pt_view_scratch *scratch = view->scratch;
    if (scratch) {
        PT_VECTOR_FREE(&scratch->spans);
        PT_VECTOR_FREE(&scratch->sorting);
        PT_VECTOR_FREE(&scratch->open);
        PT_VECTOR_FREE(&scratch->closing);
        PT_VECTOR_FREE(&scratch->slots);
        PT_VECTOR_FREE(&scratch->uneven_groups);
        PT_VECTOR_FREE(&scratch->group_starts);
        PT_VECTOR_FREE(&scratch->group_segments);
        PT_VECTOR_FREE(&scratch->countables);
        PT_VECTOR_FREE(&scratch->part_keys);
        for (size_t i = 0; i < PT_COUNT_OF(scratch->lists); i++)
            PT_VECTOR_FREE(&scratch->lists[i]);
        free(scratch);
    }
    PT_VECTOR_FREE(&view->segments);
    PT_VECTOR_FREE(&view->branches);
    PT_VECTOR_FREE(&view->expansions);
    PT_VECTOR_FREE(&view->decisions);
    *view = (pt_view){0};
}

static bool have_same_regions(const pt_coverage_function *a, const pt_coverage_function *b) {
    if (a->shape_key == b->shape_key)
        return true;
    uint32_t count = a->parts[1].first_region;
    if (count != b->parts[1].first_region)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const pt_region *left = &a->regions[i], *right = &b->regions[i];
        if (pt_position_key(left->start) != pt_position_key(right->start) ||
            pt_position_key(left->end) != pt_position_key(right->end) || left->kind != right->kind)
            return false;
    }
    return true;
}

static bool is_even(const pt_function_group *group) {
    const pt_coverage_function *model = NULL;
    for (size_t i = 0; i < group->count; i++) {
        if (i + PT_LOOK_AHEAD < group->count)
            pt_prefetch(&group->functions[i + PT_LOOK_AHEAD]->shape_key);
        pt_prefetch(group->functions[i]->regions);
        if (pt_is_bare_placeholder(group->functions[i]))
            continue;
        if (model && !have_same_regions(model, group->functions[i]))
            return false;
        model = group->functions[i];
    }
    return true;
}

static pt_error *gather_group(pt_view_scratch *scratch, const pt_function_group *group) {
    uint32_t tag = 0;
    if (!is_even(group)) {
        PT_TRY_ALLOC(PT_PUSH(&scratch->uneven_groups, group));
        tag = (uint32_t)scratch->uneven_groups.count;
    }
    pt_spans *spans = &scratch->spans;
    size_t model = SIZE_MAX; /* where the spans start that the others are added to */
    for (size_t i = 0; i < group->count; i++) {
        const pt_coverage_function *function = group->functions[i];
        if (pt_adds_nothing(group, i))
            continue;
        const pt_region *regions = function->regions;
        uint32_t count = function->parts[1].first_region;
        pt_part_regions part = {regions, regions + count, false};
        bool can_be_added = !tag && !pt_is_bare_placeholder(function);
        if (can_be_added && model != SIZE_MAX) {
            for (uint32_t j = 0; j < count; j++)
                if (!regions[j].repeated)
                    spans->items[model + j].count = pt_saturating_add(
                        spans->items[model + j].count, pt_added_count(&regions[j], &part));
            continue;
        }
        model = can_be_added ? spans->count : model;
        PT_TRY_ALLOC(PT_RESERVE(spans, spans->count + count));
        pt_span *next = spans->items + spans->count;
        for (uint32_t j = 0; j < count; j++)
            next[j] = pt_span_of(&regions[j],
                                 regions[j].repeated ? 0 : pt_added_count(&regions[j], &part), tag);
        spans->count += count;
    }
    return NULL;
}

/* The slot that holds a span like `span`, or the free one where it belongs. */
static uint32_t *find_slot(const pt_view_scratch *scratch, const pt_span *span) {
    for (size_t i = pt_first_slot(pt_hash_pair(span->start, span->end));; i++) {
        uint32_t *slot = &scratch->slots.items[i & (scratch->slots.count - 1)];
        const pt_span *known = *slot ? &scratch->spans.items[*slot - 1] : NULL;
        if (!known ||
            (known->start == span->start && known->end == span->end && known->kind == span->kind))
            return slot;
    }
}

/* A macro may be used a million times, so its regions are added up before they are sorted. */
static pt_error *gather_macro_region(pt_view_scratch *scratch, size_t first, pt_span span) {
    pt_spans *spans = &scratch->spans;
    uint32_t *slot = find_slot(scratch, &span);
    if (*slot) {
        spans->items[*slot - 1].count =
            pt_saturating_add(spans->items[*slot - 1].count, span.count);
        return NULL;
    }
    PT_TRY_ALLOC(PT_PUSH(spans, span));
    *slot = (uint32_t)spans->count;
    if (2 * (spans->count - first) <= scratch->slots.count)
        return NULL;
    PT_TRY_ALLOC(pt_clear_slots(scratch, 2 * (spans->count - first)));
    for (size_t i = first; i < spans->count; i++)
        *find_slot(scratch, &spans->items[i]) = (uint32_t)i + 1;
    return NULL;
}

static pt_error *build_file_segments(pt_view *view) {
    const pt_source_file *file = view->file;
    pt_view_scratch *scratch = view->scratch;
    if (file->table) {
        PT_TRY(pt_imported_segments(file, &view->segments));
        return pt_blank_excluded_lines(scratch, file, &view->segments);
    }
    scratch->spans.count = scratch->uneven_groups.count = 0;
    for (size_t i = 0; i < file->body_count; i++)
        PT_TRY(gather_group(scratch, &file->bodies[i]));

    size_t first_of_macros = scratch->spans.count;
    PT_TRY_ALLOC(pt_clear_slots(scratch, 64));
    for (const pt_part_use *use = file->uses; use < file->uses + file->use_count; use++) {
        if (file->uses + file->use_count - use > PT_LOOK_AHEAD)
            pt_prefetch(use[PT_LOOK_AHEAD].regions);
        if (use->part == PT_MAIN_PART)
            continue;
        pt_part_regions part = {use->regions, use->regions + use->region_count, true};
        for (const pt_region *region = part.first; region != part.end; region++)
            if (!region->repeated)
                PT_TRY(gather_macro_region(scratch, first_of_macros,
                                           pt_span_of(region, pt_added_count(region, &part), 0)));
    }
    PT_TRY(pt_build_segments(scratch, &view->segments));
    if (scratch->uneven_groups.count)
        PT_TRY(pt_correct_uneven_groups(scratch, &view->segments));
    return pt_blank_excluded_lines(scratch, file, &view->segments);
}

/* In a file's view, `once` leaves out what another variant has already shown. */
static pt_error *list_part(pt_view *view, const pt_coverage_function *function, uint32_t index,
                           unsigned lists, bool once) {
    const pt_part *part = &function->parts[index];
    unsigned marks = lists & PT_VIEW_UNMARKED ? 0 : PT_EXCLUDE_ANY;
    for (uint32_t i = part->first_branch; (lists & PT_VIEW_BRANCHES) && i < part[1].first_branch;
         i++) {
        const pt_branch *branch = &function->branches[i];
        if (!(once && branch->repeated) &&
            !pt_line_is_excluded(view->file, branch->start.line, marks))
            PT_TRY_ALLOC(PT_PUSH(&view->branches, branch));
    }
    for (uint32_t i = part->first_region; (lists & PT_VIEW_EXPANSIONS) && i < part[1].first_region;
         i++) {
        const pt_region *region = &function->regions[i];
        if (region->kind == PT_REGION_EXPANSION && !(once && region->repeated) &&
            !pt_line_is_excluded(view->file, region->start.line, marks & PT_EXCLUDE_LINE))
            PT_TRY_ALLOC(PT_PUSH(&view->expansions, (pt_expansion){function, region}));
    }
    return NULL;
}

static pt_error *list_decisions(pt_view *view, const pt_coverage_function *function,
                                bool whole_file) {
    for (uint32_t i = 0; i < function->decision_count; i++) {
        const pt_decision *decision = &function->decisions[i];
        bool belongs =
            whole_file ? function->parts[decision->part].file == view->file && !decision->repeated
                       : decision->part == PT_MAIN_PART;
        if (belongs && !pt_line_is_excluded(view->file, decision->start.line, PT_EXCLUDE_ANY))
            PT_TRY_ALLOC(PT_PUSH(&view->decisions, (pt_decision_use){function, decision}));
    }
    return NULL;
}

static pt_error *start_view(pt_view *view, const pt_source_file *file) {
    view->file = file;
    view->segments.count = view->branches.count = 0;
    view->expansions.count = view->decisions.count = 0;
    return pt_view_prepare(view);
}

pt_error *pt_view_file(pt_view *view, const pt_coverage *coverage, const pt_source_file *file,
                       unsigned lists) {
    PT_TRY(start_view(view, file));
    if (lists & PT_VIEW_SEGMENTS)
        PT_TRY(pt_error_in_file(build_file_segments(view), file->path));
    for (size_t i = 0; i < file->use_count && (lists & ~(unsigned)PT_VIEW_SEGMENTS); i++) {
        const pt_part_use *use = &file->uses[i];
        const pt_coverage_function *function = coverage->functions.items[use->function];
        unsigned wanted = use->part == PT_MAIN_PART ? lists : lists & PT_VIEW_BRANCHES;
        if (use->has_branches || (use->may_expand && (wanted & PT_VIEW_EXPANSIONS)))
            PT_TRY(list_part(view, function, use->part, wanted, true));
        if ((lists & PT_VIEW_DECISIONS) && (i == 0 || use[-1].function != use->function))
            PT_TRY(list_decisions(view, function, true));
    }
    return NULL;
}

pt_error *pt_view_part(pt_view *view, const pt_coverage_function *function, uint32_t part,
                       unsigned lists) {
    PT_TRY(start_view(view, function->parts[part].file));
    if (lists & PT_VIEW_SEGMENTS) {
        PT_TRY(pt_part_segments(view->scratch, function, part, &view->segments));
        if (!(lists & PT_VIEW_UNMARKED))
            PT_TRY(pt_blank_excluded_lines(view->scratch, view->file, &view->segments));
    }
    PT_TRY(list_part(view, function, part, lists, false));
    /* A decision in a macro is listed with the macro's definition only. */
    return (lists & PT_VIEW_DECISIONS) && part == PT_MAIN_PART
               ? list_decisions(view, function, false)
               : NULL;
}
