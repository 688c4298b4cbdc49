/* Flattens nested regions into segments, and combines lists of them. */
#ifndef PT_COVERAGE_SEGMENTS_H
#define PT_COVERAGE_SEGMENTS_H

#include "coverage/spans.h"
#include "coverage/view.h"

/* A region that has begun and not yet ended. */
typedef struct {
    const pt_span *span;
    uint64_t soonest_end; /* of this one and all that began before it */
} pt_open_span;

/* Something that counts once, however many instantiations have it. */
typedef struct {
    uint64_t key;
    uint32_t last_function, copies; /* tell apart equal regions within one function */
    uint32_t index;                 /* the caller's */
    uint8_t possible, covered;      /* one bit per outcome */
} pt_countable;

typedef struct pt_view_scratch {
    pt_spans spans, sorting;
    PT_VECTOR(pt_open_span) open;
    PT_VECTOR(const pt_span *) closing;
    PT_VECTOR(uint32_t) slots; /* a hash table of places in `spans` or `countables`, plus one */
    PT_VECTOR(const pt_function_group *) uneven_groups;
    PT_VECTOR(size_t) group_starts; /* of each one's segments in `group_segments` */
    pt_segments group_segments, lists[4];
    PT_VECTOR(pt_countable) countables;
    PT_VECTOR(uint64_t) part_keys;
    bool like_llvm;   /* as in pt_view */
    uint32_t blanked; /* how many lines of code the last segments lost to exclusions */
} pt_view_scratch;

pt_error *pt_view_prepare(pt_view *view);

/*
 * Empties `scratch->slots`, sized to a power of two that holds `count` items. False if it cannot.
 */
bool pt_clear_slots(pt_view_scratch *scratch, size_t count);

static inline size_t pt_first_slot(uint64_t key) {
    return (size_t)((key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

/* Clang's placeholder is one region over the whole body, which says nothing of what is in it. */
static inline bool pt_is_bare_placeholder(const pt_coverage_function *function) {
    return function->is_placeholder && function->region_count == 1;
}

/* Most instantiations never ran, and are otherwise just like the one before them. */
static inline bool pt_adds_nothing(const pt_function_group *group, size_t index) {
    const pt_coverage_function *function = group->functions[index];
    return index && function->never_ran &&
           function->shape_key == group->functions[index - 1]->shape_key;
}

/* The regions of one part of a function. */
typedef struct {
    const pt_region *first, *end;
    bool is_macro;
} pt_part_regions;

bool pt_is_outweighed(const pt_region *region, const pt_part_regions *part);

/* What a region adds to the count of its range. */
static inline uint64_t pt_added_count(const pt_region *region, const pt_part_regions *part) {
    uint64_t start = pt_position_key(region->start);
    bool may_be_copy =
        region->count && ((region + 1 != part->end && pt_position_key(region[1].start) == start) ||
                          (region != part->first && pt_position_key(region[-1].start) == start));
    return may_be_copy && pt_is_outweighed(region, part) ? 0 : region->count;
}

static inline pt_span pt_span_of(const pt_region *region, uint64_t count, uint32_t tag) {
    return (pt_span){pt_position_key(region->start), pt_position_key(region->end), count, tag,
                     region->kind};
}

static inline void pt_swap_segments(pt_segments *a, pt_segments *b) {
    pt_segments held = *a;
    *a = *b;
    *b = held;
}

/* Replaces `segments` with those of `scratch->spans`, whose tags become the segments' groups. */
pt_error *pt_build_segments(pt_view_scratch *scratch, pt_segments *segments);

/* The same for one part of a function. */
pt_error *pt_part_segments(pt_view_scratch *scratch, const pt_coverage_function *function,
                           uint32_t part, pt_segments *segments);

/*
 * Gives the segments of group N the true sums of `scratch->uneven_groups.items[N - 1]`, whose
 * instantiations have different regions.
 */
pt_error *pt_correct_uneven_groups(pt_view_scratch *scratch, pt_segments *segments);

/* Takes the counts away from the excluded lines of `file`. */
pt_error *pt_blank_excluded_lines(pt_view_scratch *scratch, const pt_source_file *file,
                                  pt_segments *segments);

#endif
