#include "coverage/outline/sources.h"

#include "coverage/builder.h"

#include <inttypes.h>

static pt_error *list_changed_uses(pt_outlined_source *source, pt_placed_uses *uses) {
    pt_diff_cursor cursor = {0};
    for (size_t i = 0; i < source->outline.uses.count; i++) {
        const pt_outer_use *use = &source->outline.uses.items[i];
        PT_TRY_ALLOC(!pt_has_changed(source, &cursor, use->lines) ||
                     PT_PUSH(uses, (pt_placed_use){source, use}));
    }
    return NULL;
}

static bool changes_macro(const pt_outlined_source *source) {
    pt_diff_cursor cursor = {0};
    for (size_t i = 0; i < source->outline.macros.count; i++) {
        const pt_macro *macro = &source->outline.macros.items[i];
        if (macro->body.size && pt_has_changed_macro(source, &cursor, macro))
            return true;
    }
    return false;
}

pt_error *pt_add_changed_source(pt_changed_code *code, const char *path, bool *defines_functions) {
    pt_outlined_source *source = NULL;
    PT_TRY(pt_source_named(code, path, &source));
    if (!source->change) {
        source->change = pt_find_change(code->changes, path);
        PT_TRY(pt_read_outline(code, source));
        if (source->change)
            pt_split_at_lone_returns((pt_changed_file *)source->change,
                                     &source->outline.marks.source);
        PT_SCOPED(pt_vector_release) pt_placed_uses uses = {0};
        PT_TRY(list_changed_uses(source, &uses));
        code->may_reach_others |= uses.count || changes_macro(source);
    }
    if (defines_functions)
        *defines_functions = source->is_unreadable || pt_has_functions(&source->outline);
    return NULL;
}

static pt_error *list_as_unbuilt(const pt_outlined_source *source, pt_coverage *coverage) {
    static const char *const wordings[][2] = {
        [PT_UNBUILT_FUNCTION] = {"no binary has", "function"},
        [PT_UNBUILT_USE] = {"no binary has the functions of", "macro use"},
        [PT_UNBUILT_MACRO] = {"no code that was built uses", "macro"},
        [PT_UNBUILT_LINE] = {"a condition or macro keeps out of every binary", "line"}};
    pt_unbuilt_kind kind = 0;
    while (kind < PT_UNBUILT_KIND_COUNT && !source->unbuilt[kind].count)
        kind++;
    if (kind == PT_UNBUILT_KIND_COUNT)
        return NULL;
    size_t count = source->unbuilt[kind].count;
    pt_absent_file absent = {pt_arena_string(&coverage->arena, pt_string_of(source->path)),
                             .line = source->unbuilt[kind].first_line};
    absent.reason = pt_arena_format(
        &coverage->arena, "not built: %s %zu changed %s%s, %sat line %" PRIu32, wordings[kind][0],
        count, wordings[kind][1], pt_plural(count), count > 1 ? "such as that " : "", absent.line);
    PT_TRY_ALLOC(absent.path && absent.reason && PT_PUSH(&coverage->unbuilt_files, absent));
    return NULL;
}

static pt_error *match_model(pt_changed_code *code, const pt_coverage *coverage) {
    for (size_t i = 0; i < coverage->unbuilt_files.count; i++) { /* there is no more to say */
        pt_outlined_source *source = pt_known_source(code, coverage->unbuilt_files.items[i].path);
        if (source)
            source->is_listed = true;
    }
    for (size_t i = 0; i < coverage->files.count; i++) {
        pt_source_file *file = coverage->files.items[i];
        pt_outlined_source *source = NULL;
        PT_TRY(pt_source_named(code, file->local_path, &source));
        source->file = file;
        if (pt_changes_touch(code->changes, file->local_path) && pt_is_source(file->local_path))
            PT_TRY(pt_add_changed_source(code, file->local_path, NULL));
    }
    for (size_t i = 0; i < coverage->excluded_files.count; i++) {
        pt_outlined_source *source = NULL;
        PT_TRY(pt_source_named(code, coverage->excluded_files.items[i].path, &source));
        source->is_excluded = !source->file;
    }
    return NULL;
}

pt_error *pt_trace_changed_code(pt_changed_code *code, pt_coverage *coverage) {
    PT_TRY(match_model(code, coverage));
    PT_SCOPED(pt_vector_release) pt_placed_uses uses = {0};
    for (size_t i = 0; i < code->sources.count; i++) {
        if (!code->sources.items[i]->change)
            continue;
        PT_TRY(pt_find_unbuilt_code(code, code->sources.items[i], coverage));
        PT_TRY(list_changed_uses(code->sources.items[i], &uses));
    }
    PT_TRY(pt_follow_changed_macros(code, coverage, &uses));
    PT_TRY(pt_follow_changed_uses(code, coverage, &uses));
    for (size_t i = 0; i < code->sources.count; i++)
        if (!code->sources.items[i]->is_listed)
            PT_TRY(list_as_unbuilt(code->sources.items[i], coverage));
    return NULL;
}

static bool is_chosen(const pt_outlined_source *source, const pt_coverage_function *function) {
    return pt_map_get(&source->chosen, function->index, &(uint32_t){0});
}

static bool has_run(const pt_function_group *group) {
    for (size_t i = 0; i < group->count; i++)
        if (group->functions[i]->count)
            return true;
    return false;
}

/* Collects the places at which a chosen function starts that never ran. */
static pt_error *find_missed_starts(const pt_outlined_source *source, pt_map *starts) {
    const pt_source_file *file = source->file;
    for (const pt_function_group *group = file->groups; group < file->groups + file->group_count;
         group++) {
        uint64_t start = pt_position_key(group->functions[0]->start);
        if (is_chosen(source, group->functions[0]) && !has_run(group) &&
            !pt_map_get(starts, start, &(uint32_t){0}))
            PT_TRY_ALLOC(pt_map_add(starts, start, 0));
    }
    return NULL;
}

static bool is_dropped(const pt_outlined_source *source, const pt_map *missed_starts,
                       const pt_coverage_function *function) {
    bool is_narrowed = false;
    for (size_t i = 0; i < source->narrowed.count; i++)
        is_narrowed |= pt_range_holds(source->narrowed.items[i], function->start.line);
    return is_narrowed && pt_function_file(function) == source->file &&
           (!is_chosen(source, function) ||
            (function->count &&
             pt_map_get(missed_starts, pt_position_key(function->start), &(uint32_t){0})));
}

/* The functions of one macro share its lines, so an old one, or one that ran, would hide a miss. */
static pt_error *drop_unchanged_functions(const pt_outlined_source *source, pt_coverage *coverage) {
    pt_source_file *file = source->file;
    PT_SCOPED(pt_map_free) pt_map missed_starts = {0};
    PT_TRY(find_missed_starts(source, &missed_starts));
    size_t count = 0;
    for (size_t i = 0; i < file->function_count; i++) {
        const pt_coverage_function *function = file->functions[i];
        if (!is_dropped(source, &missed_starts, function))
            file->functions[count++] = function;
        else
            for (uint32_t part = 0; part < function->part_count; part++)
                function->parts[part].is_excluded = true;
    }
    file->function_count = count;
    count = 0;
    for (size_t i = 0; i < file->use_count; i++)
        if (!is_dropped(source, &missed_starts, coverage->functions.items[file->uses[i].function]))
            file->uses[count++] = file->uses[i];
    file->use_count = count;
    return pt_regroup_functions(file, &coverage->arena);
}

static void clear_flags(pt_marks *marks, const pt_line_ranges *ranges, unsigned flags) {
    for (const pt_line_range *range = ranges->items; range < ranges->items + ranges->count; range++)
        for (uint32_t line = range->first; line <= PT_MIN(range->last, marks->file->last_line);
             line++)
            marks->flags[line] &= (uint8_t)~flags;
}

static pt_error *flag_unchanged_lines(void *context, pt_marks *marks) {
    const pt_changed_code *code = context;
    const pt_outlined_source *source = pt_known_source(code, marks->file->local_path);
    pt_diff_cursor cursor = {.file = pt_find_change(code->changes, marks->file->local_path)};
    for (uint32_t line = 1; line <= marks->file->last_line; line++)
        if (!cursor.file || !pt_adds_lines_in(&cursor, (pt_line_range){line, line}))
            marks->flags[line] |= PT_LINE_UNCHANGED;
    clear_flags(marks, &source->reached, PT_LINE_UNCHANGED);
    clear_flags(marks, &source->revived, PT_LINE_DIRECTIVE | PT_LINE_MACRO_BODY);
    return NULL;
}

pt_error *pt_limit_to_changes(const pt_changed_code *code, pt_coverage *coverage) {
    size_t count = 0;
    for (size_t i = 0; i < coverage->files.count; i++) {
        pt_source_file *file = coverage->files.items[i];
        const pt_outlined_source *source = pt_known_source(code, file->local_path);
        file->kept = source->reached.count || pt_changes_touch(code->changes, file->local_path);
        if (file->kept)
            coverage->files.items[count++] = file;
        PT_TRY(source->narrowed.count ? drop_unchanged_functions(source, coverage) : NULL);
    }
    coverage->files.count = count;
    count = 0;
    for (size_t i = 0; i < coverage->excluded_files.count; i++)
        if (pt_changes_touch(code->changes, coverage->excluded_files.items[i].path))
            coverage->excluded_files.items[count++] = coverage->excluded_files.items[i];
    coverage->excluded_files.count = count;
    return pt_mark_files(coverage, flag_unchanged_lines, (void *)code);
}
