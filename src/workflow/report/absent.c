/* Lists the sources and functions that are in no total: excluded, or changed and not built. */
#include "workflow/report/sources.h"

#include "coverage/select/definitions.h"
#include "os/file.h"

#include <inttypes.h>

static int compare_absent_files(const void *a, const void *b) {
    return strcmp(((const pt_absent_file *)a)->path, ((const pt_absent_file *)b)->path);
}

static pt_error *add_absent_file(pt_absent_files *list, pt_absent_file file, pt_arena *arena) {
    PT_TRY_ALLOC((file.path = pt_arena_string(arena, pt_string_of(file.path))) &&
                 (file.reason = pt_arena_string(arena, pt_string_of(file.reason))) &&
                 PT_PUSH(list, file));
    return NULL;
}

static pt_error *judge_unbuilt_file(pt_report_sources *sources, size_t index,
                                    pt_coverage *coverage) {
    const char *place = pt_changed_file_place(&sources->changes, index), *path = NULL,
               *reason = NULL;
    PT_TRY(pt_locate_source(&sources->locator,
                            place ? place : sources->changes.diff.files.items[index].path, &path));
    pt_file_verdict verdict;
    PT_TRY(pt_judge_file(&sources->selection, path, false, &verdict, &reason));
    bool defines_functions = true;
    pt_error *unreadable = verdict != PT_FILE_IS_FOREIGN && place
                               ? pt_defines_functions(path, &sources->rules, &defines_functions)
                               : NULL;
    if (unreadable && unreadable->code == PT_ERROR_NO_MEMORY)
        return unreadable;
    pt_error_free(unreadable);
    if (verdict == PT_FILE_IS_FOREIGN || !defines_functions)
        return NULL;
    if (verdict == PT_FILE_IS_EXCLUDED)
        return add_absent_file(&coverage->excluded_files,
                               (pt_absent_file){.path = path, .reason = reason}, &coverage->arena);
    reason = place ? "not built: it has changed and defines functions, but is in no binary"
                   : "not built: it has changed, but its path matches no source";
    return add_absent_file(&coverage->unbuilt_files,
                           (pt_absent_file){.path = path, .reason = reason}, &coverage->arena);
}

/* Flags each line where some code starts or ends. */
static void note_mapped_lines(const pt_source_file *file, bool *is_mapped) {
    for (const pt_part_use *use = file->uses; use < file->uses + file->use_count; use++)
        for (const pt_region *region = use->regions; region < use->regions + use->region_count;
             region++)
            if (region->kind != PT_REGION_SKIPPED && region->end.line <= file->last_line)
                is_mapped[region->start.line] = is_mapped[region->end.line] = true;
}

static bool is_measured(const pt_source_file *file, const bool *is_mapped, pt_line_range lines) {
    for (uint32_t line = lines.first; line <= PT_MIN(lines.last, file->last_line); line++)
        if (is_mapped[line] || pt_line_is_excluded(file, line, PT_LINE_EXCLUDED | PT_LINE_IN_RANGE))
            return true;
    return false;
}

/* A template that nothing instantiates has no mapping, nor has code under a false condition. */
static pt_error *judge_built_file(const pt_report_sources *sources, const pt_source_file *file,
                                  pt_coverage *coverage) {
    PT_SCOPED(pt_vector_release) pt_definitions found = {0};
    PT_TRY(pt_read_definitions(file->local_path, &sources->rules, &found));
    PT_SCOPED(pt_free_pointer) bool *is_mapped = calloc((size_t)file->last_line + 1, sizeof(bool));
    PT_TRY_ALLOC(is_mapped);
    note_mapped_lines(file, is_mapped);
    pt_diff_cursor cursor = {.file = pt_find_change(&sources->changes, file->local_path)};
    pt_absent_file absent = {.path = file->local_path, .is_optional = true};
    size_t count = 0;
    for (const pt_definition *next = found.items; next < found.items + found.count; next++) {
        if (!pt_adds_lines_in(&cursor, next->lines) || is_measured(file, is_mapped, next->lines))
            continue;
        if (!count++ || (absent.is_optional && !next->is_optional))
            absent.line = next->lines.first;
        absent.is_optional &= next->is_optional;
    }
    if (!count)
        return NULL;
    PT_TRY_ALLOC(absent.reason = pt_arena_format(
                     &coverage->arena,
                     "not built: no binary has %zu changed function%s, %sat line %" PRIu32, count,
                     pt_plural(count), count > 1 ? "such as that " : "", absent.line));
    return add_absent_file(&coverage->unbuilt_files, absent, &coverage->arena);
}

static pt_error *list_unbuilt(pt_report_sources *sources, pt_coverage *coverage) {
    for (size_t i = 0; i < sources->changes.diff.files.count && !sources->listed.count; i++) {
        const pt_changed_file *file = &sources->changes.diff.files.items[i];
        if (!sources->is_built[i] && pt_adds_lines(file) &&
            pt_language_of(file->path) != PT_LANGUAGE_OTHER)
            PT_TRY(judge_unbuilt_file(sources, i, coverage));
    }
    for (size_t i = 0; i < coverage->files.count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        if (!file->table && file->line_flags && !file->has_changed &&
            pt_language_of(file->local_path) != PT_LANGUAGE_OTHER &&
            pt_changes_touch(&sources->changes, file->local_path) &&
            pt_is_regular_file(file->local_path))
            PT_TRY(judge_built_file(sources, file, coverage));
    }
    PT_SORT(&coverage->unbuilt_files, compare_absent_files);
    return NULL;
}

pt_error *pt_sources_list_absent(pt_report_sources *sources, pt_coverage *coverage) {
    pt_absent_files *excluded = &coverage->excluded_files;
    for (size_t i = 0; i < excluded->count; i++) /* by a snapshot */
        pt_note_as_built(sources, excluded->items[i].path);
    for (size_t i = 0; i < sources->excluded.count; i++)
        PT_TRY(add_absent_file(excluded, sources->excluded.items[i], &coverage->arena));
    PT_TRY(sources->has_diff ? list_unbuilt(sources, coverage) : NULL);
    PT_SORT(excluded, compare_absent_files);
    size_t count = 0;
    for (size_t i = 0; i < excluded->count && !sources->listed.count; i++)
        if (!count || compare_absent_files(&excluded->items[count - 1], &excluded->items[i]))
            excluded->items[count++] = excluded->items[i];
    excluded->count = count;
    return NULL;
}
