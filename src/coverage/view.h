/*
 * What a listing shows: a file, one function or one macro use, flattened into segments and lines.
 * A view is scratch space for one thread. Zero-initialise it, fill it as often as you like, and
 * free it once. Excluded lines have no count, and their branches and expansions are left out.
 */
#ifndef PT_COVERAGE_VIEW_H
#define PT_COVERAGE_VIEW_H

#include "coverage/coverage.h"

/* The count that holds from a position up to the next segment. */
typedef struct {
    pt_position start;
    uint64_t count;
    uint32_t group; /* private to the builder */
    bool has_count; /* false in skipped code and between functions */
    bool is_entry;  /* a region begins here, rather than resumes */
    bool is_gap;
} pt_segment;

typedef PT_VECTOR(pt_segment) pt_segments;

typedef struct {
    const pt_coverage_function *function;
    const pt_region *region; /* the use; function->parts[region->expanded_part] is the body */
} pt_expansion;

typedef struct {
    const pt_coverage_function *function;
    const pt_decision *decision;
} pt_decision_use;

/* The result of a test vector, executed or not, by its place in `decision->vectors`. */
static inline bool pt_vector_result(const pt_decision *decision, uint32_t vector) {
    return vector < decision->vector_count
               ? vector >= decision->false_vector_count
               : vector - decision->vector_count >= decision->false_unrun_count;
}

typedef struct {
    const pt_source_file *file;
    pt_segments segments;
    /* These have an item per instantiation and macro use, in the order of the binaries. */
    PT_VECTOR(const pt_branch *) branches;
    PT_VECTOR(pt_expansion) expansions; /* in function bodies; not those nested in macros */
    PT_VECTOR(pt_decision_use) decisions;
    bool like_llvm; /* for llvm-cov's totals, the caller sets this to get its empty regions too */
    struct pt_view_scratch *scratch;
} pt_view;

/* Which lists to fill. */
enum {
    PT_VIEW_SEGMENTS = 1,
    PT_VIEW_BRANCHES = 2,
    PT_VIEW_EXPANSIONS = 4,
    PT_VIEW_DECISIONS = 8,
    PT_VIEW_ALL = 15,
    PT_VIEW_UNMARKED =
        16, /* for a macro at its use, where the marks on its definition do not hold */
};

pt_error *pt_view_file(pt_view *view, const pt_coverage *coverage, const pt_source_file *file,
                       unsigned lists);

/* `part` is PT_MAIN_PART for the function itself, or an expansion's `expanded_part`. */
pt_error *pt_view_part(pt_view *view, const pt_coverage_function *function, uint32_t part,
                       unsigned lists);

void pt_view_free(pt_view *view);

typedef struct {
    uint32_t number;
    bool mapped; /* it is code */
    bool has_several_regions;
    uint64_t count;
    const pt_segment *wrapped;  /* in force where the line begins, or NULL */
    const pt_segment *segments; /* those that start on the line */
    size_t segment_count;
} pt_line;

/* Steps through lines in rising order; lines may be skipped. */
typedef struct {
    const pt_segment *first, *next, *end;
} pt_line_walk;

static inline pt_line_walk pt_walk_lines(const pt_view *view) {
    const pt_segment *first = view->segments.items;
    return (pt_line_walk){first, first,
                          view->segments.count ? first + view->segments.count : first};
}

/* The last line that a segment starts on, or 0. No later line is code. */
static inline uint32_t pt_view_last_line(const pt_view *view) {
    return view->segments.count ? view->segments.items[view->segments.count - 1].start.line : 0;
}

/* A line's count is the highest of the count it begins with and of the regions that start on it. */
static inline pt_line pt_line_at(pt_line_walk *walk, uint32_t number) {
    while (walk->next != walk->end && walk->next->start.line < number)
        walk->next++;
    pt_line line = {.number = number, .segments = walk->next};
    line.wrapped = walk->next == walk->first ? NULL : walk->next - 1;
    line.mapped = line.wrapped && line.wrapped->has_count;
    line.count = line.wrapped ? line.wrapped->count : 0;

    size_t region_count = 0;
    for (; walk->next != walk->end && walk->next->start.line == number; walk->next++) {
        const pt_segment *segment = walk->next;
        /* A file included in a function ends at column 1 of a line that it does not have. */
        bool ends_file = segment + 1 == walk->end && segment->start.column == 1;
        if (line.segment_count++ == 0 && !segment->has_count && (segment->is_entry || ends_file))
            line.mapped = false;
        if (segment->has_count && segment->is_entry) {
            line.mapped = true;
            region_count += !segment->is_gap;
            if (!segment->is_gap)
                line.count = PT_MAX(line.count, segment->count);
        }
    }
    line.has_several_regions = region_count > 1;
    if (!line.mapped)
        line.count = 0;
    return line;
}

#endif
