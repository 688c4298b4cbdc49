/*
 * Takes lines out of a finished list of segments. Whether a brace or an assertion is a miss depends
 * on the counts, so it is judged here and not when the line is marked: the marks then stay right
 * when results are added up.
 */
#include "coverage/segments.h"

/* What the lines so far mean for the next. */
typedef struct {
    bool follows_miss;
    bool macro_ran;
} line_history;

static bool is_blanked(line_history *history, unsigned flags, const pt_line *line) {
    history->macro_ran = line->count || (history->macro_ran && (flags & PT_LINE_MACRO_BODY));
    if (!line->mapped || (flags & PT_LINE_DIRECTIVE))
        return flags & (PT_EXCLUDE_LINE | PT_LINE_DIRECTIVE);
    bool is_in_gap =
        line->wrapped && line->wrapped->is_gap; /* as after a break, where none can run */
    bool is_forgiven = (flags & (PT_LINE_EXCLUDED | PT_LINE_SPARED)) ||
                       ((flags & PT_LINE_BRACE) && (!history->follows_miss || is_in_gap)) ||
                       ((flags & PT_LINE_MACRO_BODY) && !history->macro_ran);
    history->follows_miss = !line->count && !is_forgiven;
    return (flags & PT_EXCLUDE_LINE) || (!line->count && is_forgiven);
}

/* As opposed to one that is not code, or is not about the diff. */
static bool is_excluded_code(unsigned flags) {
    return !(flags & (PT_LINE_UNCHANGED | PT_LINE_DIRECTIVE)) &&
           (flags & (PT_LINE_EXCLUDED | PT_LINE_SPARED));
}

static bool append(pt_segments *list, const pt_segment *first, const pt_segment *end) {
    size_t count = (size_t)(end - first);
    if (!PT_RESERVE(list, list->count + count))
        return false;
    memcpy(list->items + list->count, first, count * sizeof *first);
    list->count += count;
    return true;
}

/* The line becomes skipped code, and the count that was in force resumes at its very end. */
static bool append_blank_line(pt_segments *list, uint32_t number, pt_segment resumed) {
    const pt_segment *last = list->count ? &list->items[list->count - 1] : NULL;
    if (last && last->has_count && last->start.column == INT32_MAX && !last->is_entry &&
        last->start.line + 1 == number)
        list->count--; /* the line before is blank too */
    else if (!PT_PUSH(list, (pt_segment){.start = {1, number}, .is_entry = true}))
        return false;
    resumed.start = (pt_position){.line = number, .column = INT32_MAX};
    resumed.is_entry = false;
    return !resumed.has_count || PT_PUSH(list, resumed);
}

/*
 * Clang maps no gaps inside a macro, so the unbraced body of an `if` on a line of its own would
 * have the count of the `if`.
 */
static bool hides_miss(unsigned flags, const pt_line *line) {
    if (!(flags & PT_LINE_MACRO_BODY) || !line->count || !line->segment_count ||
        !line->segments->is_entry)
        return false;
    for (const pt_segment *next = line->segments; next < line->segments + line->segment_count;
         next++)
        if (next->is_entry && (next->count || !next->has_count || next->is_gap))
            return false;
    return true;
}

/* It starts at the very end of the line before. */
static bool append_gap_before(pt_segments *list, uint32_t number) {
    pt_segment gap = {.start = {INT32_MAX, number - 1}, .has_count = true, .is_gap = true};
    list->count -= list->count && pt_position_key(list->items[list->count - 1].start) ==
                                      pt_position_key(gap.start);
    return PT_PUSH(list, gap);
}

pt_error *pt_blank_excluded_lines(pt_view_scratch *scratch, const pt_source_file *file,
                                  pt_segments *segments) {
    scratch->blanked = 0;
    if (!file->used_flags || segments->count == 0)
        return NULL;
    pt_segments *kept = &scratch->lists[0];
    kept->count = 0;
    const pt_segment *done = segments->items;
    pt_line_walk walk = {done, done, done + segments->count};
    line_history history = {0};
    for (uint32_t number = 0; walk.next != walk.end;) {
        bool is_in_code = number && walk.next[-1].has_count;
        history.macro_ran &= is_in_code;
        number = is_in_code ? number + 1 : walk.next->start.line;
        unsigned flags = number <= file->last_line ? file->line_flags[number] : 0;
        pt_line line = pt_line_at(&walk, number);
        bool needs_gap = hides_miss(flags, &line);
        line.count = needs_gap ? 0 : line.count;
        if (!is_blanked(&history, flags, &line)) {
            PT_TRY_ALLOC(!needs_gap ||
                         (append(kept, done, line.segments) && append_gap_before(kept, number)));
            done = needs_gap ? line.segments : done;
            continue;
        }
        scratch->blanked += line.mapped && is_excluded_code(flags);
        PT_TRY_ALLOC(append(kept, done, line.segments) &&
                     append_blank_line(kept, number, walk.next[-1]));
        done = walk.next;
    }
    if (!kept->count)
        return NULL;
    PT_TRY_ALLOC(append(kept, done, walk.end));
    pt_swap_segments(segments, kept);
    return NULL;
}
