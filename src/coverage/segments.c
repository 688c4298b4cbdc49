/*
 * Flattens nested regions into segments, by a sweep from the start of the file to its end.
 *
 * The spans are sorted by start, the outermost first. A stack holds those that are open, and the
 * count at any place is that of the top one. When a span starts it is pushed, and gives a segment.
 * Before that, every span that has ended is popped, and each of their ends gives a segment with the
 * count of the span that resumes there. Regions nearly always nest, so that the ended spans are on
 * top. Those that cross are found through `soonest_end`, and the work spent on them is limited.
 *
 * The JSON export prints the segments, so they are llvm-cov's wherever its counts are right. That
 * fixes which ones are left out as redundant.
 */
#include "coverage/segments.h"

#include <assert.h>

#define END_OF_FILE UINT64_MAX

typedef struct {
    pt_segment *first, *next; /* there is room for two per span */
    pt_open_span *open;
    size_t depth;
    const pt_span **closing;
    uint64_t effort; /* steps taken for regions that cross rather than nest */
    bool like_llvm;
} sweep_state;

static inline void put_segment(sweep_state *sweep, uint64_t at, pt_segment segment) {
    segment.start = (pt_position){.line = (uint32_t)(at >> 32), .column = (uint32_t)at};
    *sweep->next++ = segment;
}

static inline void put_span(sweep_state *sweep, uint64_t at, const pt_span *span, bool is_entry) {
    bool has_count = span->kind != PT_REGION_SKIPPED;
    if (!is_entry && sweep->next != sweep->first) {
        const pt_segment *last = sweep->next - 1;
        if (!last->is_entry && last->has_count == has_count && last->count == span->count &&
            last->group == span->tag)
            return;
    }
    put_segment(sweep, at,
                (pt_segment){.count = has_count ? span->count : 0,
                             .group = span->tag,
                             .has_count = has_count,
                             .is_entry = is_entry,
                             .is_gap = span->kind == PT_REGION_GAP});
}

static inline void push_open(sweep_state *sweep, const pt_span *span) {
    assert(!sweep->depth || sweep->open[sweep->depth - 1].span->start <= span->start);
    uint64_t below = sweep->depth ? sweep->open[sweep->depth - 1].soonest_end : END_OF_FILE;
    sweep->open[sweep->depth++] = (pt_open_span){span, PT_MIN(below, span->end)};
}

/* Moves the spans that end by `at` to `closing`: by rising end, and the innermost of each end. */
static size_t take_closing(sweep_state *sweep, uint64_t at) {
    size_t count = 0, top = sweep->depth;
    bool has_survivors = false;
    for (; sweep->depth && sweep->open[sweep->depth - 1].soonest_end <= at; sweep->depth--) {
        const pt_span *span = sweep->open[sweep->depth - 1].span;
        if (span->end > at) {
            has_survivors = true;
            continue;
        }
        size_t place = count;
        while (place && sweep->closing[place - 1]->end > span->end)
            place--;
        sweep->effort += count - place;
        if (place && sweep->closing[place - 1]->end == span->end)
            continue;
        for (size_t i = count++; i > place; i--)
            sweep->closing[i] = sweep->closing[i - 1];
        sweep->closing[place] = span;
    }
    for (size_t i = sweep->depth; has_survivors && i < top; i++, sweep->effort++)
        if (sweep->open[i].span->end > at)
            push_open(sweep, sweep->open[i].span);
    return count;
}

static void close_spans(sweep_state *sweep, uint64_t at) {
    size_t count = take_closing(sweep, at);
    for (size_t i = 1; i < count; i++)
        put_span(sweep, sweep->closing[i - 1]->end, sweep->closing[i], false);
    if (count == 0 || sweep->closing[count - 1]->end == at)
        return;
    uint64_t last_end = sweep->closing[count - 1]->end;
    if (sweep->depth)
        put_span(sweep, last_end, sweep->open[sweep->depth - 1].span, false);
    else
        put_segment(sweep, last_end, (pt_segment){0});
}

/* llvm-cov gives an empty region the count around it, and takes the last of all for skipped code.
 */
static void mark_empty_span_like_llvm(sweep_state *sweep, const pt_span *span,
                                      const pt_span *around, bool is_last) {
    bool is_entry = span->kind != PT_REGION_GAP;
    if (!is_last && span->kind != PT_REGION_SKIPPED) {
        put_span(sweep, span->start, around ? around : span, is_entry);
        return;
    }
    put_segment(sweep, span->start, (pt_segment){.is_entry = is_entry});
    if (around)
        put_span(sweep, span->start, around, false);
}

/* Whether that leaves every count as it should be. */
static bool is_llvm_right(const sweep_state *sweep, const pt_span *span, const pt_span *around,
                          bool is_last) {
    if (span->kind == PT_REGION_SKIPPED)
        return true;
    if (!around)
        return false;
    if (is_last && (sweep->next == sweep->first || sweep->next[-1].start.line < span->start >> 32 ||
                    around->start == span->start))
        return false;
    return span->kind == PT_REGION_GAP ||
           (around->kind != PT_REGION_SKIPPED && around->count == span->count &&
            (around->kind != PT_REGION_GAP || span->count == 0));
}

/*
 * An empty region stands for code that has no text of its own, such as that of a system macro. It
 * gives a segment of no length, after which the count around it resumes.
 */
static void mark_empty_span(sweep_state *sweep, const pt_span *span, bool is_last) {
    const pt_span *around = sweep->depth ? sweep->open[sweep->depth - 1].span : NULL;
    if (sweep->like_llvm || is_llvm_right(sweep, span, around, is_last)) {
        mark_empty_span_like_llvm(sweep, span, around, is_last);
        return;
    }
    if (span->kind != PT_REGION_GAP)
        put_span(sweep, span->start, span, true);
    if (around)
        put_span(sweep, span->start, around,
                 around->start == span->start && around->kind != PT_REGION_GAP);
    else
        put_segment(sweep, span->start, (pt_segment){0});
}

/*
 * Of spans with one range, those of the first kind are added up. So a macro that is a whole
 * statement does not count twice, once as code and once as an expansion.
 */
static size_t combine_equal_ranges(pt_span *spans, size_t count) {
    pt_span *kept = spans;
    for (const pt_span *span = spans + 1; span < spans + count; span++) {
        if (span->start != kept->start || span->end != kept->end) {
            *++kept = *span;
        } else if (span->kind == kept->kind) {
            kept->count = pt_saturating_add(kept->count, span->count);
            kept->tag = span->tag;
        }
    }
    return (size_t)(kept + 1 - spans);
}

pt_error *pt_build_segments(pt_view_scratch *scratch, pt_segments *segments) {
    enum { EFFORT_PER_SPAN = 1000 };
    segments->count = 0;
    if (scratch->spans.count == 0)
        return NULL;
    PT_TRY_ALLOC(pt_sort_spans(&scratch->spans, &scratch->sorting));
    size_t count = combine_equal_ranges(scratch->spans.items, scratch->spans.count);
    PT_TRY_ALLOC(PT_RESERVE(segments, 2 * count) && PT_RESERVE(&scratch->open, count) &&
                 PT_RESERVE(&scratch->closing, count));

    sweep_state sweep = {.first = segments->items,
                         .next = segments->items,
                         .open = scratch->open.items,
                         .closing = scratch->closing.items,
                         .like_llvm = scratch->like_llvm};
    const pt_span *last = scratch->spans.items + count - 1;
    for (const pt_span *span = scratch->spans.items; span <= last; span++) {
        if (sweep.depth && sweep.open[sweep.depth - 1].soonest_end <= span->start) {
            close_spans(&sweep, span->start);
            if (sweep.effort / EFFORT_PER_SPAN > count)
                return pt_error_new(PT_ERROR_LIMIT, "too many regions overlap without nesting");
        }
        if (span->start == span->end) {
            mark_empty_span(&sweep, span, span == last);
            continue;
        }
        if (span == last || span[1].start != span->start)
            put_span(&sweep, span->start, span, span->kind != PT_REGION_GAP);
        push_open(&sweep, span);
    }
    close_spans(&sweep, END_OF_FILE);
    segments->count = (size_t)(sweep.next - sweep.first);
    assert(sweep.depth == 0 && segments->count <= 2 * count);
    return NULL;
}

static bool is_copy_of(const pt_region *region, const pt_region *other) {
    return pt_position_key(region->end) == pt_position_key(other->end) &&
           region->kind == other->kind;
}

static bool is_empty(const pt_region *region) {
    return pt_position_key(region->start) == pt_position_key(region->end);
}

/*
 * In a macro and right after its use, clang can give one range a region for each construct that
 * goes on there. They tell of the same runs, so only the highest counts. Elsewhere copies come
 * from a pack expansion, and add up. All the regions in a system macro shrink to one place; of
 * those the last is the outermost, and counts the uses of the macro.
 */
bool pt_is_outweighed(const pt_region *region, const pt_part_regions *part) {
    enum { REACH = 64 }; /* keeps the work linear */
    const pt_region *first = part->first, *end = part->end;
    uint64_t start = pt_position_key(region->start);
    const pt_region *other = region;
    while (other != first && region - other < REACH && pt_position_key(other[-1].start) == start)
        other--;
    if (!part->is_macro && !is_empty(region) && other != first &&
        other[-1].kind != PT_REGION_EXPANSION && !is_empty(other - 1))
        return false;
    for (; other != end && other - region < REACH && pt_position_key(other->start) == start;
         other++)
        if (is_copy_of(other, region) &&
            (is_empty(region) || other->count == region->count ? other > region
                                                               : other->count > region->count))
            return true;
    return false;
}

pt_error *pt_part_segments(pt_view_scratch *scratch, const pt_coverage_function *function,
                           uint32_t part, pt_segments *segments) {
    const pt_region *first = function->regions + function->parts[part].first_region;
    const pt_region *end = function->regions + function->parts[part + 1].first_region;
    PT_TRY_ALLOC(PT_RESERVE(&scratch->spans, (size_t)(end - first)));
    pt_part_regions regions = {first, end, part != PT_MAIN_PART};
    pt_span *next = scratch->spans.items;
    for (const pt_region *region = first; region != end; region++)
        *next++ = pt_span_of(
            region, scratch->like_llvm ? region->count : pt_added_count(region, &regions), 0);
    scratch->spans.count = (size_t)(end - first);
    return pt_build_segments(scratch, segments);
}
