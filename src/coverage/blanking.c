#include "coverage/segments.h"

/* Excluded lines become skipped code, and the count that was in force resumes at their very end. */
pt_error *pt_blank_excluded_lines(pt_view_scratch *scratch, const pt_source_file *file,
                                  pt_segments *segments) {
    if (!file->line_flags || segments->count == 0)
        return NULL;
    pt_segments *kept = &scratch->lists[0];
    kept->count = 0;
    size_t next = 0;
    for (uint32_t line = segments->items[0].start.line; next < segments->count; line++) {
        bool excluded = pt_line_is_excluded(file, line, PT_EXCLUDE_LINE);
        if (excluded)
            PT_TRY_ALLOC(PT_PUSH(kept, (pt_segment){.start = {1, line}, .is_entry = true}));
        while (excluded && pt_line_is_excluded(file, line + 1, PT_EXCLUDE_LINE))
            line++;
        for (; next < segments->count && segments->items[next].start.line <= line; next++)
            if (!excluded)
                PT_TRY_ALLOC(PT_PUSH(kept, segments->items[next]));
        if (excluded && segments->items[next - 1].has_count) {
            pt_segment resumed = segments->items[next - 1];
            resumed.start = (pt_position){.line = line, .column = INT32_MAX};
            resumed.is_entry = false;
            PT_TRY_ALLOC(PT_PUSH(kept, resumed));
        }
    }
    pt_swap_segments(segments, kept);
    return NULL;
}
