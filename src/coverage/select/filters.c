#include "coverage/select/filters.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "coverage/totals.h"
#include "object/object.h"
#include "os/file.h"
#include "os/folder.h"

/* An empty expression matches nothing in LLVM, and scripts pass one for "no filter". */
static pt_error *compile_patterns(const pt_words *expressions, pt_patterns *patterns) {
    for (size_t i = 0; i < expressions->count; i++)
        if (*expressions->items[i])
            PT_TRY(pt_patterns_add(patterns, expressions->items[i]));
    return NULL;
}

/* The place of a path among the sources, or SIZE_MAX. */
static size_t find_source(const pt_filters *filters, const char *path) {
    pt_map_search search = pt_map_find(&filters->source_index, pt_hash_path(pt_string_of(path)));
    for (uint32_t i; pt_map_next(&search, &i);)
        if (pt_same_path(pt_string_of(filters->sources.items[i]), pt_string_of(path)))
            return i;
    return SIZE_MAX;
}

static bool is_left_out(const pt_filters *filters, pt_string path) {
    return pt_patterns_match(&filters->ignored_files, path) ||
           (filters->settings->included_files.count &&
            !pt_patterns_match(&filters->included_files, path));
}

static pt_error *add_source(pt_filters *filters, const char *folder, const char *given) {
    PT_SCOPED(pt_output_free) pt_output path = {0};
    pt_put_clean_path(&path, pt_string_of(folder), pt_string_of(given));
    PT_TRY(pt_output_finish(&path));
    pt_string text = {path.data, path.size};
    const char *copy = pt_arena_string(&filters->arena, text);
    PT_TRY_ALLOC(copy);
    if (is_left_out(filters, text) || find_source(filters, copy) != SIZE_MAX)
        return NULL;
    PT_TRY_ALLOC(pt_map_add(&filters->source_index, pt_hash_path(text), filters->sources.count) &&
                 PT_PUSH(&filters->sources, copy));
    return NULL;
}

typedef struct {
    pt_filters *filters;
    const char *current;
} source_walk;

static pt_error *add_found_source(void *context, const char *path) {
    const source_walk *walk = context;
    return add_source(walk->filters, walk->current, path);
}

static pt_error *warn_of_folder(void *context, pt_error *problem) {
    return pt_demote_to_warning(((const source_walk *)context)->filters->messenger, problem);
}

/* llvm-cov lists a folder's files in the order of the file system, so they are not sorted. */
static pt_error *add_folder(pt_filters *filters, const char *current, const char *folder) {
    return pt_walk_folder(folder,
                          &(pt_walk){add_found_source, .context = &(source_walk){filters, current},
                                     .on_unreadable = warn_of_folder, .follows_links = true,
                                     .is_unsorted = true});
}

static pt_error *collect_sources(pt_filters *filters, bool paths_are_remapped) {
    const pt_words *given = &filters->settings->sources;
    PT_SCOPED(pt_free_pointer) char *current = given->count ? pt_current_folder() : NULL;
    for (size_t i = 0; i < given->count; i++) {
        const char *path = given->items[i];
        if (!current && !pt_is_rooted(path))
            return pt_error_new(PT_ERROR_SYSTEM, "the current folder no longer exists");
        pt_file_status status;
        if (!pt_stat(path, &status) && !paths_are_remapped) {
            PT_TRY(PT_SAY_WARNING(filters->messenger,
                                  "%s: this source file does not exist, and is ignored", path));
            continue;
        }
        if (pt_is_object_file(path))
            PT_TRY(PT_SAY_WARNING(
                filters->messenger,
                "%s: is a program or library, but in this position it is taken for a source "
                "file; put -object before it to include it in the report",
                path));
        PT_TRY((status.kind == PT_NODE_FOLDER ? add_folder
                                              : add_source)(filters, current ? current : "", path));
    }
    return NULL;
}

/* A sanitizer special-case list: "allowlist_fun:GLOB" lines, under [llvmcov] or no heading. */
static pt_error *read_name_list(pt_filters *filters, const char *path) {
    pt_bytes contents;
    PT_TRY(pt_read_file(path, &filters->arena, &contents));
    bool applies = true;
    pt_string line, kind, glob;
    for (pt_lines lines = pt_lines_of(contents); pt_next_line(&lines, &line);) {
        line = pt_trim(line);
        if (line.size == 0 || line.data[0] == '#')
            continue;
        bool is_heading = line.data[0] == '[' && pt_ends_with(line, "]");
        if (is_heading)
            glob = (pt_string){line.data + 1, line.size - 2};
        else if (!pt_split(line, ':', &kind, &glob))
            return pt_error_in_file(pt_error_new(PT_ERROR_MALFORMED,
                                                 "line %zu is not of the form allowlist_fun:NAME",
                                                 lines.number),
                                    path);
        const char *copy = pt_arena_string(&filters->arena, glob);
        PT_TRY_ALLOC(copy);
        if (is_heading)
            applies = pt_wildcard_matches(copy, "llvmcov");
        else if (applies && pt_string_equal(kind, pt_string_of("allowlist_fun")))
            PT_TRY_ALLOC(PT_PUSH(&filters->name_globs, copy));
    }
    return NULL;
}

pt_error *pt_filters_prepare(pt_filters *filters, const pt_filter_settings *settings,
                             bool paths_are_remapped, const pt_messenger *messenger) {
    *filters = (pt_filters){.settings = settings, .messenger = messenger};
    PT_TRY(compile_patterns(&settings->ignored_files, &filters->ignored_files));
    PT_TRY(compile_patterns(&settings->included_files, &filters->included_files));
    PT_TRY(compile_patterns(&settings->name_patterns, &filters->name_patterns));
    for (size_t i = 0; i < settings->name_lists.count; i++)
        PT_TRY(read_name_list(filters, settings->name_lists.items[i]));
    return collect_sources(filters, paths_are_remapped);
}

void pt_filters_free(pt_filters *filters) {
    pt_patterns_free(&filters->ignored_files);
    pt_patterns_free(&filters->included_files);
    pt_patterns_free(&filters->name_patterns);
    PT_VECTOR_FREE(&filters->name_globs);
    PT_VECTOR_FREE(&filters->sources);
    pt_map_free(&filters->source_index);
    pt_arena_free(&filters->arena);
}

static size_t place_of(const pt_filters *filters, const pt_source_file *file) {
    return PT_MIN(find_source(filters, file->path), find_source(filters, file->local_path));
}

bool pt_filters_keep_file(void *context, const pt_source_file *file) {
    const pt_filters *filters = context;
    if (filters->sources.count)
        return place_of(filters, file) != SIZE_MAX;
    return !is_left_out(filters, (pt_string){file->path, file->path_size});
}

static int compare_places(const void *left, const void *right, void *filters) {
    const pt_source_file *a = *(pt_source_file *const *)left, *b = *(pt_source_file *const *)right;
    size_t a_place = place_of(filters, a), b_place = place_of(filters, b);
    return a_place != b_place ? PT_COMPARE(a_place, b_place) : strcmp(a->path, b->path);
}

void pt_filters_order_files(const pt_filters *filters, pt_coverage *coverage) {
    if (filters->sources.count && coverage->files.count)
        pt_qsort_r((void *)coverage->files.items, coverage->files.count, sizeof(pt_source_file *),
                   compare_places, (void *)filters);
}

static bool filters_by_name(const pt_filter_settings *settings) {
    return settings->names.count || settings->name_patterns.count || settings->name_lists.count;
}

static bool filters_by_coverage(const pt_filter_settings *settings) {
    return settings->regions_below.given || settings->regions_above.given ||
           settings->lines_below.given || settings->lines_above.given;
}

bool pt_filters_functions(const pt_filter_settings *settings) {
    return filters_by_name(settings) || filters_by_coverage(settings);
}

static bool name_matches(const pt_filters *filters, pt_string name) {
    for (size_t i = 0; i < filters->settings->names.count; i++)
        if (pt_contains(name, pt_string_of(filters->settings->names.items[i])))
            return true;
    PT_SCOPED(pt_free_pointer) char *text =
        filters->name_globs.count ? pt_strndup(name.data, name.size) : NULL;
    for (size_t i = 0; text && i < filters->name_globs.count; i++)
        if (pt_wildcard_matches(filters->name_globs.items[i], text))
            return true;
    return pt_patterns_match(&filters->name_patterns, name);
}

static bool is_outside(pt_ratio ratio, pt_coverage_bound below, pt_coverage_bound above) {
    return (below.given && pt_percent(ratio) < below.percent) ||
           (above.given && pt_percent(ratio) > above.percent);
}

/* A function must pass one filter of each of the two kinds. */
bool pt_filters_keep_function(void *context, const pt_coverage_function *function,
                              const pt_totals *totals) {
    const pt_filter_settings *settings = ((const pt_filters *)context)->settings;
    return (!filters_by_name(settings) || name_matches(context, function->name)) &&
           (!filters_by_coverage(settings) ||
            is_outside(totals->regions, settings->regions_below, settings->regions_above) ||
            is_outside(totals->lines, settings->lines_below, settings->lines_above));
}
