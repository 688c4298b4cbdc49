/* Lists the sources that are in no total: excluded, or changed and not built. */
#include "workflow/report/sources.h"

#include "base/path.h"
#include "coverage/outline/outline.h"
#include "os/file.h"

static int compare_absent_files(const void *a, const void *b) {
    return strcmp(((const pt_absent_file *)a)->path, ((const pt_absent_file *)b)->path);
}

static pt_error *add_absent_file(pt_absent_files *list, pt_absent_file file, pt_arena *arena) {
    PT_TRY_ALLOC((file.path = pt_arena_string(arena, pt_string_of(file.path))) &&
                 (file.reason = pt_arena_string(arena, pt_string_of(file.reason))) &&
                 PT_PUSH(list, file));
    return NULL;
}

/* `*path` is NULL for a file of the diff that is no source, or gets no new line. */
static pt_error *judge_changed_file(pt_report_sources *sources, size_t index, const char **path,
                                    pt_file_verdict *verdict, const char **reason) {
    const pt_changed_file *file = &sources->changes.diff.files.items[index];
    const char *place = pt_changed_file_place(&sources->changes, index);
    *path = NULL;
    if (sources->listed.count || !pt_adds_lines(file) || !pt_is_source(file->path))
        return NULL;
    PT_TRY(pt_locate_source(&sources->locator, place ? place : file->path, path));
    return pt_judge_file(&sources->selection, *path, false, verdict, reason);
}

static pt_error *add_own_header(pt_report_sources *sources, const char *path, pt_words *paths) {
    pt_file_verdict verdict;
    PT_TRY_ALLOC(path);
    PT_TRY(pt_locate_source(&sources->locator, path, &path));
    PT_TRY(pt_judge_file(&sources->selection, path, false, &verdict, &(const char *){NULL}));
    PT_TRY_ALLOC(verdict != PT_FILE_COUNTS || PT_PUSH(paths, path));
    return NULL;
}

/* The compiler's search path is not known, so any file whose path ends with the name may be meant.
 */
static pt_error *find_headers(void *context, const char *from, pt_string name, pt_words *paths) {
    pt_report_sources *sources = context;
    pt_string folder = pt_folder_of(pt_string_of(from));
    const char *beside =
        pt_arena_format(&sources->arena, "%.*s%.*s", PT_STRING_ARGS(folder), PT_STRING_ARGS(name));
    if (!beside || pt_is_regular_file(beside))
        return add_own_header(sources, beside, paths);
    PT_SCOPED(pt_vector_release) pt_words found = {0};
    PT_TRY(pt_list_files_ending(&sources->locator, beside + folder.size, &found));
    for (size_t i = 0; i < found.count; i++)
        PT_TRY(add_own_header(
            sources,
            pt_arena_format(&sources->arena, "%s%s", sources->project.root, found.items[i]),
            paths));
    return NULL;
}

pt_error *pt_sources_read_changed(pt_report_sources *sources) {
    sources->changed_code =
        (pt_changed_code){&sources->changes, &sources->rules, find_headers, .context = sources};
    for (size_t i = 0; i < sources->changes.diff.files.count; i++) {
        const char *path, *reason;
        pt_file_verdict verdict;
        if (!pt_changed_file_place(&sources->changes, i)) { /* only an input can tell where it is */
            sources->changed_code.may_reach_others |=
                pt_adds_lines(&sources->changes.diff.files.items[i]);
            continue;
        }
        PT_TRY(judge_changed_file(sources, i, &path, &verdict, &reason));
        if (path && verdict == PT_FILE_COUNTS)
            PT_TRY(pt_add_changed_source(&sources->changed_code, path, NULL));
    }
    return NULL;
}

static pt_error *list_excluded_file(const pt_report_sources *sources, pt_absent_file file,
                                    pt_coverage *coverage) {
    PT_SCOPED(pt_outline_free) pt_outline outline = {0};
    pt_error *unreadable = pt_outline_read(&outline, file.path, &sources->rules);
    if (unreadable && unreadable->code == PT_ERROR_NO_MEMORY)
        return unreadable;
    bool may_have_functions = unreadable || pt_has_functions(&outline);
    pt_error_free(unreadable);
    return may_have_functions ? add_absent_file(&coverage->excluded_files, file, &coverage->arena)
                              : NULL;
}

static pt_error *list_unbuilt_file(pt_report_sources *sources, size_t index,
                                   pt_coverage *coverage) {
    pt_absent_file file = {0};
    pt_file_verdict verdict;
    PT_TRY(judge_changed_file(sources, index, &file.path, &verdict, &file.reason));
    if (!file.path || verdict == PT_FILE_IS_FOREIGN)
        return NULL;
    if (verdict == PT_FILE_IS_EXCLUDED)
        return list_excluded_file(sources, file, coverage);
    bool defines_functions = true;
    file.reason = "not built: it has changed, but its path matches no source";
    if (pt_changed_file_place(&sources->changes, index)) {
        PT_TRY(pt_add_changed_source(&sources->changed_code, file.path, &defines_functions));
        file.reason = "not built: it has changed and defines functions, but is in no binary";
    }
    return defines_functions ? add_absent_file(&coverage->unbuilt_files, file, &coverage->arena)
                             : NULL;
}

static pt_error *list_unbuilt(pt_report_sources *sources, pt_coverage *coverage) {
    for (size_t i = 0; i < sources->changes.diff.files.count; i++)
        PT_TRY(sources->is_built[i] ? NULL : list_unbuilt_file(sources, i, coverage));
    PT_TRY(pt_trace_changed_code(&sources->changed_code, coverage));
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
