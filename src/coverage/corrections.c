/*
 * Adding up regions of equal range gives true counts only while all instantiations have the same
 * regions. With `if constexpr` or #ifdef they do not: a region that just one of them has would hide
 * what the others did there. For such an uneven group each instantiation is flattened alone, and
 * the results are added place by place. That sum then replaces the group's stretches of the file,
 * which leaves alone the lambdas and macros that are defined inside it.
 */
#include "coverage/segments.h"

static uint64_t start_of(const pt_segments *list, size_t index) {
    return index < list->count ? pt_position_key(list->items[index].start) : UINT64_MAX;
}

/* What a list of segments says of one place. */
typedef struct {
    pt_segment at;    /* that of an empty region there, or else the same as `after` */
    pt_segment after; /* in force from there on; an entry only if it begins there */
    bool has_empty_region;
} place_counts;

/* Moves past the segments at `at`. None from `*next` on starts before that. */
static inline place_counts advance_to(const pt_segments *list, size_t *next, uint64_t at) {
    size_t first = *next;
    while (*next < list->count && start_of(list, *next) == at)
        ++*next;
    pt_segment after = *next ? list->items[*next - 1] : (pt_segment){0};
    after.is_entry &= *next != first;
    for (size_t i = first; i + 1 < *next; i++)
        if (list->items[i].has_count && list->items[i].is_entry)
            return (place_counts){list->items[i], after, true};
    return (place_counts){after, after, false};
}

/* Variants that share their counters did not run once each, so they give their maximum. */
static pt_segment combine(pt_segment a, pt_segment b, pt_position start, bool add) {
    bool has_count = a.has_count || b.has_count;
    return (pt_segment){
        .start = start,
        .count = add ? pt_saturating_add(a.count, b.count) : PT_MAX(a.count, b.count),
        .has_count = has_count,
        .is_entry =
            (a.is_entry && a.has_count == has_count) || (b.is_entry && b.has_count == has_count),
        .is_gap = has_count && (a.is_gap || !a.has_count) && (b.is_gap || !b.has_count),
    };
}

static pt_error *overlay(pt_segments *sum, const pt_segments *other, bool add, pt_segments *spare) {
    spare->count = 0;
    PT_TRY_ALLOC(PT_RESERVE(spare, sum->count + other->count));
    for (size_t i = 0, j = 0; i < sum->count || j < other->count;) {
        uint64_t at = PT_MIN(start_of(sum, i), start_of(other, j));
        pt_position start = start_of(sum, i) == at ? sum->items[i].start : other->items[j].start;
        place_counts a = advance_to(sum, &i, at), b = advance_to(other, &j, at);
        if (a.has_empty_region || b.has_empty_region) {
            spare->items[spare->count++] = combine(a.at, b.at, start, add);
            a.after.is_entry &= a.has_empty_region;
            b.after.is_entry &= b.has_empty_region;
        }
        spare->items[spare->count++] = combine(a.after, b.after, start, add);
    }
    pt_swap_segments(sum, spare);
    return NULL;
}

/* Appends the true segments of a group to `scratch->group_segments`. */
static pt_error *sum_group(pt_view_scratch *scratch, const pt_function_group *group) {
    pt_segments *sum = &scratch->lists[0], *shared = &scratch->lists[1];
    pt_segments *single = &scratch->lists[2], *spare = &scratch->lists[3];
    sum->count = shared->count = 0;
    for (size_t i = 0; i < group->count; i++) {
        const pt_coverage_function *function = group->functions[i];
        if (!pt_is_bare_placeholder(function) && !pt_adds_nothing(group, i)) {
            PT_TRY(pt_part_segments(scratch, function, PT_MAIN_PART, single));
            PT_TRY(overlay(shared, single, false, spare));
        }
        if (i + 1 == group->count ||
            group->functions[i + 1]->counter_owner != function->counter_owner) {
            PT_TRY(overlay(sum, shared, true, spare));
            shared->count = 0;
        }
    }
    for (size_t i = 0; i < sum->count; i++)
        PT_TRY_ALLOC(PT_PUSH(&scratch->group_segments, sum->items[i]));
    return NULL;
}

/* Leaves out a segment that changes nothing, as the builder does. */
static bool append(pt_segments *list, pt_segment segment) {
    const pt_segment *last = list->count ? &list->items[list->count - 1] : NULL;
    if (last && !last->is_entry && !segment.is_entry && segment.has_count && last->has_count &&
        last->count == segment.count)
        return true;
    return PT_PUSH(list, segment);
}

/* Appends what `truth` says from the start of `original` up to `end`. */
static bool append_stretch(pt_segments *list, const pt_segments *truth, pt_segment original,
                           uint64_t end) {
    uint64_t at = pt_position_key(original.start);
    size_t next = 0;
    for (size_t high = truth->count; next < high;) {
        size_t middle = (next + high) / 2;
        if (start_of(truth, middle) < at)
            next = middle + 1;
        else
            high = middle;
    }
    place_counts place = advance_to(truth, &next, at);
    bool is_started = list->count && start_of(list, list->count - 1) == at;
    if (place.has_empty_region && end != at && !is_started && !append(list, place.at))
        return false;
    pt_segment first = end == at ? place.at : place.after;
    first.start = original.start;
    first.count = PT_MAX(first.count, original.count); /* a macro may have added to the region */
    if (first.has_count == original.has_count && first.is_entry == original.is_entry)
        first.is_gap = original.is_gap && first.count == original.count;
    if (!append(list, first))
        return false;
    for (; start_of(truth, next) < end; next++) {
        const pt_segment *last = &list->items[list->count - 1], *inner = &truth->items[next];
        bool matters =
            inner->is_entry || inner->has_count != last->has_count || inner->count != last->count;
        if (matters && !append(list, *inner))
            return false;
    }
    return true;
}

pt_error *pt_correct_uneven_groups(pt_view_scratch *scratch, pt_segments *segments) {
    scratch->group_segments.count = scratch->group_starts.count = 0;
    for (size_t i = 0; i <= scratch->uneven_groups.count; i++) {
        PT_TRY_ALLOC(PT_PUSH(&scratch->group_starts, scratch->group_segments.count));
        if (i < scratch->uneven_groups.count)
            PT_TRY(sum_group(scratch, scratch->uneven_groups.items[i]));
    }

    pt_segments *corrected = &scratch->lists[0];
    corrected->count = 0;
    for (size_t i = 0; i < segments->count; i++) {
        pt_segment segment = segments->items[i];
        if (segment.group == 0) {
            PT_TRY_ALLOC(append(corrected, segment));
            continue;
        }
        const size_t *starts = &scratch->group_starts.items[segment.group - 1];
        pt_segments truth = {scratch->group_segments.items + starts[0], starts[1] - starts[0], 0};
        PT_TRY_ALLOC(append_stretch(corrected, &truth, segment, start_of(segments, i + 1)));
    }
    pt_swap_segments(segments, corrected);
    return NULL;
}
