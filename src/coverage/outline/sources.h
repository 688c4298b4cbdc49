/* What the steps of pt_trace_changed_code know of each source. Private to outline/. */
#ifndef PT_COVERAGE_OUTLINE_SOURCES_H
#define PT_COVERAGE_OUTLINE_SOURCES_H

#include "coverage/outline/changed_code.h"
#include "coverage/outline/outline.h"

/* Changed code that no binary has, in the order of how well it explains the rest. */
typedef enum {
    PT_UNBUILT_FUNCTION,
    PT_UNBUILT_USE,
    PT_UNBUILT_MACRO,
    PT_UNBUILT_LINE,
    PT_UNBUILT_KIND_COUNT,
} pt_unbuilt_kind;

typedef struct pt_outlined_source {
    const char *path;
    pt_outline outline; /* empty if it is not read, or cannot be */
    bool is_read, is_unreadable, has_read_includes;
    const pt_changed_file *change; /* NULL unless the diff touches it and it counts */
    pt_source_file *file;          /* NULL unless the model keeps it */
    bool is_excluded;
    bool is_listed; /* as not built at all */

    pt_line_ranges reached; /* lines that count as changed, beside those of the diff */
    pt_line_ranges revived; /* where a macro starts that is code even if it never ran */
    /* Of the macros at these lines, only the functions in `chosen` count. */
    pt_line_ranges narrowed;
    pt_map chosen; /* by index in the model */
    struct {
        size_t count;
        uint32_t first_line;
    } unbuilt[PT_UNBUILT_KIND_COUNT];
    bool *is_line_of_code; /* in the model; see pt_is_measured */
} pt_outlined_source;

/* Finds or adds one, without reading it. */
pt_error *pt_source_named(pt_changed_code *code, const char *path, pt_outlined_source **found);
pt_outlined_source *pt_known_source(const pt_changed_code *code, const char *path);

/* Thread-safe for different sources. */
pt_error *pt_read_outline(const pt_changed_code *code, pt_outlined_source *source);

/* Of the changed sources, and all that the model keeps or lists as excluded. */
pt_error *pt_read_all_outlines(pt_changed_code *code, const pt_coverage *coverage);

/* Adds and reads the project's headers that a source includes, and theirs in turn. */
pt_error *pt_read_included(pt_changed_code *code, pt_outlined_source *source);

/* Whether a macro of `definer` can be used in `user`. Either may include the other. */
static inline bool pt_shares_macros(const pt_outlined_source *definer,
                                    const pt_outlined_source *user) {
    return definer == user || pt_is_header(definer->path) || pt_is_header(user->path) ||
           pt_language_of(definer->path) == PT_LANGUAGE_RUST;
}

/* Whether the diff adds any of the lines. Ask about one list in order, with a zeroed cursor. */
bool pt_has_changed(const pt_outlined_source *source, pt_diff_cursor *cursor, pt_line_range lines);

/* The same, but a change to nothing but comments and spaces does not change all its uses. */
bool pt_has_changed_macro(const pt_outlined_source *source, pt_diff_cursor *cursor,
                          const pt_macro *macro);

/* Whether any of the lines is code in the model, or they are left out on purpose. */
pt_error *pt_is_measured(pt_outlined_source *source, const pt_coverage *coverage,
                         pt_line_range lines, bool *is_measured);

void pt_note_unbuilt(pt_outlined_source *source, pt_unbuilt_kind kind, uint32_t line);

static inline bool pt_is_left_out(const pt_outlined_source *source, uint32_t line) {
    return source->is_excluded || (source->outline.marks.flags[line] & PT_LINE_EXCLUDED);
}

static inline bool pt_range_holds(pt_line_range range, uint32_t line) {
    return range.first <= line && line <= range.last;
}

/* The use of a macro outside functions, and where it stands. */
typedef struct {
    pt_outlined_source *source;
    const pt_outer_use *use;
} pt_placed_use;

typedef PT_VECTOR(pt_placed_use) pt_placed_uses;

/* unbuilt.c */
pt_error *pt_find_unbuilt_code(pt_changed_code *code, pt_outlined_source *source,
                               const pt_coverage *coverage);

/* changed_macros.c. Also appends the outer uses of the changed macros, which have changed too. */
pt_error *pt_follow_changed_macros(pt_changed_code *code, const pt_coverage *coverage,
                                   pt_placed_uses *changed_uses);

/* macro_functions.c. Finds the functions that they define. It reorders them. */
pt_error *pt_follow_changed_uses(pt_changed_code *code, const pt_coverage *coverage,
                                 pt_placed_uses *changed_uses);

#endif
