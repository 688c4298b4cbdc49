#include "workflow/report/sources.h"

#include "base/path.h"
#include "coverage/outline/outline.h"
#include "coverage/pairing/freshness.h"
#include "os/parallel.h"
#include "report/demangle.h"
#include "workflow/report/outputs.h"

static pt_error *note_what_outputs_need(pt_report_sources *sources) {
    const pt_report_settings *settings = sources->settings;
    PT_SCOPED(pt_vector_release) pt_report_outputs outputs = {0};
    PT_TRY(pt_list_outputs(settings, &outputs));
    sources->wants_details = settings->for_any_format || settings->baseline ||
                             settings->rules.functions.count || settings->output.hot_count ||
                             settings->output.show_instantiations;
    for (size_t i = 0; i < outputs.count; i++) {
        int format = outputs.items[i].format;
        sources->wants_snapshot |= format == PT_REPORT_SNAPSHOT;
        sources->wants_details |= format != PT_REPORT_TEXT && format != PT_REPORT_MARKDOWN;
    }
    return NULL;
}

static pt_error *load_changes(pt_report_sources *sources) {
    const pt_report_settings *settings = sources->settings;
    pt_changes *changes = &sources->changes;
    if (settings->diff && settings->since)
        return pt_error_new(PT_ERROR_USAGE, "give --diff or --since, but not both");
    PT_TRY(settings->diff ? pt_changes_load(changes, settings->diff, &sources->project)
                          : pt_changes_since(changes, settings->since, &sources->project));
    PT_TRY_ALLOC(sources->is_built =
                     PT_ARENA_NEW(&sources->arena, bool, changes->diff.files.count));
    if (!changes->is_empty)
        return NULL;
    return settings->diff
               ? PT_SAY_WARNING(sources->messenger, "%s changes no file, so nothing is measured",
                                changes->name)
               : PT_SAY_WARNING(
                     sources->messenger, "no file has changed since %s%s, so nothing is measured",
                     settings->since,
                     changes->untracked.size ? ", but for untracked ones that are no C, C++ or Rust"
                                             : "");
}

pt_error *pt_report_sources_start(pt_report_sources *sources, const pt_report_settings *settings,
                                  const pt_messenger *messenger) {
    sources->settings = settings;
    sources->messenger = messenger;
    sources->has_diff = settings->diff || settings->since;
    PT_TRY(note_what_outputs_need(sources));
    PT_TRY(pt_project_locate(&sources->project, settings->source_root));
    if (!sources->project.root_is_known && settings->settings_folder)
        PT_TRY(pt_project_locate(&sources->project, settings->settings_folder));
    sources->locator = pt_locator_of(&sources->project);
    PT_TRY(pt_parse_path_equivalences(&settings->path_equivalences, &sources->arena,
                                      &sources->equivalences));
    for (size_t i = 0; i < sources->equivalences.count; i++)
        sources->locator.ignores_case |=
            pt_is_windows_path(pt_string_of(sources->equivalences.items[i].from));
    sources->selection = (pt_selection){&settings->selection, &sources->project,
                                        .include_tests = settings->rules.include_tests};
    PT_TRY(pt_selection_prepare(&sources->selection));
    sources->rules = (pt_rules){&settings->rules, messenger, .put_name = pt_put_demangled_name};
    PT_TRY(pt_rules_prepare(&sources->rules));
    return sources->has_diff ? load_changes(sources) : NULL;
}

void pt_report_sources_free(pt_report_sources *sources) {
    pt_locator_free(&sources->locator);
    PT_VECTOR_FREE(&sources->equivalences);
    pt_selection_free(&sources->selection);
    pt_rules_free(&sources->rules);
    pt_changed_code_free(&sources->changed_code);
    pt_changes_free(&sources->changes);
    PT_VECTOR_FREE(&sources->listed);
    PT_VECTOR_FREE(&sources->excluded);
    pt_error_free(sources->failure);
    pt_project_free(&sources->project);
    pt_arena_free(&sources->arena);
}

static pt_error *identify_file(void *context, const char *path, const char **identity) {
    return pt_locate_source(&((pt_report_sources *)context)->locator, path, identity);
}

void pt_note_as_built(pt_report_sources *sources, const char *path) {
    const pt_changed_file *change =
        sources->has_diff ? pt_find_change(&sources->changes, path) : NULL;
    if (change)
        sources->is_built[change - sources->changes.diff.files.items] = true;
}

static bool is_listed(const pt_report_sources *sources, const char *path) {
    for (size_t i = 0; i < sources->listed.count; i++)
        if (strcmp(sources->listed.items[i], path) == 0)
            return true;
    return false;
}

static pt_error *judge_file(pt_report_sources *sources, const char *path, bool *is_kept) {
    pt_file_verdict verdict = is_listed(sources, path) ? PT_FILE_COUNTS : PT_FILE_IS_FOREIGN;
    const char *reason = NULL;
    if (!sources->listed.count)
        PT_TRY(pt_judge_file(&sources->selection, path, sources->is_reading_snapshot, &verdict,
                             &reason));
    *is_kept = verdict == PT_FILE_COUNTS;
    if (sources->is_reading_baseline)
        return NULL;
    pt_note_as_built(sources, path);
    if (*is_kept && sources->has_diff)
        PT_TRY(pt_check_lines_are_shown(&sources->changes, path));
    sources->inside_count += verdict == PT_FILE_COUNTS;
    if (verdict == PT_FILE_IS_OUTSIDE && sources->outside_count++ == 0)
        PT_TRY_ALLOC(sources->first_outside = pt_arena_string(&sources->arena, pt_string_of(path)));
    if (verdict == PT_FILE_IS_EXCLUDED)
        PT_TRY_ALLOC((path = pt_arena_string(&sources->arena, pt_string_of(path))) &&
                     PT_PUSH(&sources->excluded, (pt_absent_file){.path = path, .reason = reason}));
    /* Untouched files need not even be evaluated, unless something wants the whole project. */
    if (*is_kept && sources->has_diff && !sources->wants_snapshot && !sources->settings->baseline &&
        !sources->settings->per_test && !sources->changed_code.may_reach_others)
        *is_kept = pt_changes_touch(&sources->changes, path);
    return NULL;
}

static bool keep_file(void *context, const pt_source_file *file) {
    pt_report_sources *sources = context;
    bool is_kept = false;
    if (!sources->failure)
        sources->failure = judge_file(sources, file->local_path, &is_kept);
    return is_kept;
}

static bool is_projects_own(void *context, const pt_source_file *file) {
    return !pt_is_foreign(&((const pt_report_sources *)context)->selection, file->local_path);
}

pt_coverage_options pt_sources_options(pt_report_sources *sources) {
    return (pt_coverage_options){.threads = pt_requested_threads(sources->settings->threads),
                                 .equivalences = sources->equivalences,
                                 .context = sources,
                                 .keep_file = keep_file,
                                 .identify_file = identify_file};
}

pt_coverage_options pt_project_options(pt_report_sources *sources) {
    pt_coverage_options options = pt_sources_options(sources);
    options.keep_file = is_projects_own;
    return options;
}

pt_error *pt_sources_loaded(pt_report_sources *sources, pt_error *error) {
    error = pt_error_append(sources->failure, error);
    sources->failure = NULL;
    return error;
}

static pt_error *hash_lines(pt_marks *marks) {
    pt_source_file *file = marks->file;
    PT_TRY_ALLOC(file->line_hashes =
                     PT_ARENA_NEW(&marks->arena, uint32_t, (size_t)file->last_line + 1));
    for (uint32_t line = 1; line <= PT_MIN(file->last_line, marks->source.line_count); line++)
        file->line_hashes[line] = pt_line_hash(pt_source_line(&marks->source, line));
    return NULL;
}

static pt_error *mark_by_text(const pt_report_sources *sources, pt_marks *marks) {
    const pt_report_settings *settings = sources->settings;
    pt_source_file *file = marks->file;
    uint64_t hash = 0;
    PT_TRY(pt_source_hash(&marks->source, &hash));
    file->has_changed =
        file->source_hash ? file->source_hash != hash : !pt_mapping_fits(file, &marks->source);
    if (sources->has_diff)
        PT_TRY(pt_check_new_side(&sources->changes, file, &marks->source, sources->messenger));
    if (sources->is_reading_snapshot)
        return file->has_changed ? NULL : pt_apply_users_rules(&sources->rules, marks);
    file->source_hash = hash;
    if (sources->wants_snapshot || settings->baseline || settings->for_any_format)
        PT_TRY(hash_lines(marks));
    return settings->llvm_totals ? NULL : pt_apply_text_rules(&sources->rules, marks);
}

static pt_error *mark_file(void *context, pt_marks *marks) {
    pt_report_sources *sources = context;
    PT_TRY(pt_apply_name_rules(&sources->rules, marks));
    if (sources->is_reading_baseline) /* it is about other texts */
        return NULL;
    pt_error *error = pt_source_read(&marks->source, marks->file);
    if (!error || error->code == PT_ERROR_NO_MEMORY)
        return error ? error : mark_by_text(sources, marks);
    if (!sources->is_reading_snapshot && sources->unreadable_count++ == 0)
        return pt_demote_to_warning(sources->messenger, error);
    pt_error_free(error);
    return NULL;
}

pt_error *pt_sources_mark(pt_report_sources *sources, pt_coverage *coverage) {
    return pt_mark_files(coverage, mark_file, sources);
}

static pt_error *is_of_other_project(const pt_report_sources *sources, const pt_source_file *file,
                                     bool *is_other) {
    *is_other = file->has_changed;
    if (*is_other || !file->source_hash || !pt_is_doubtful_guess(&sources->locator, file->path))
        return NULL;
    PT_SCOPED(pt_outline_free) pt_outline outline = {0};
    PT_TRY(pt_outline_read(&outline, file->local_path, &sources->rules));
    *is_other = pt_is_namesake(&outline, file);
    return NULL;
}

pt_error *pt_sources_reconsider(pt_report_sources *sources, const pt_coverage *coverage,
                                bool *has_erred) {
    for (size_t i = 0; i < coverage->files.count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        bool is_other = false;
        PT_TRY(is_of_other_project(sources, file, &is_other));
        *has_erred |= is_other && pt_withdraw_guesses(&sources->locator, file->path);
    }
    if (!*has_erred)
        return NULL;
    sources->inside_count = sources->outside_count = 0;
    for (size_t i = 0; i < sources->changes.diff.files.count; i++)
        sources->is_built[i] = false;
    return NULL;
}

static pt_error *tell_of_changed_sources(const pt_report_sources *sources,
                                         const pt_coverage *coverage) {
    enum { NAMED_LIMIT = 5 };
    size_t count = 0;
    for (size_t i = 0; i < coverage->files.count; i++) {
        const pt_source_file *file = coverage->files.items[i];
        if (!file->has_changed)
            continue;
        pt_error *error = pt_error_in_file(
            pt_error_new(
                PT_ERROR_INCOMPATIBLE,
                "has changed since it was compiled, so counts may stand at the wrong lines"),
            file->path);
        if (sources->has_diff && pt_changes_touch(&sources->changes, file->path))
            return pt_error_advise(
                error, "build it and run the tests again, to measure the changed lines");
        PT_TRY(pt_demote_to_warning(count++ < NAMED_LIMIT ? sources->messenger : NULL, error));
    }
    return count > NAMED_LIMIT
               ? PT_SAY_WARNING(sources->messenger, "%zu sources have changed in all", count)
               : NULL;
}

static bool matches_any_file(const pt_report_sources *sources, const pt_coverage *coverage,
                             const char *glob) {
    for (size_t i = 0; i < coverage->all_files.count; i++)
        if (pt_project_glob_matches(&sources->project, glob, coverage->all_files.items[i]->path))
            return true;
    return false;
}

/* Many a good glob matches nothing in some build. These look like another tool's syntax. */
static pt_error *warn_of_odd_exclusions(const pt_report_sources *sources,
                                        const pt_coverage *coverage) {
    const pt_words *globs = &sources->settings->selection.excluded;
    for (size_t i = 0; i < globs->count; i++)
        if ((strpbrk(globs->items[i], "\"',#{|^$") || strstr(globs->items[i], ".*")) &&
            !matches_any_file(sources, coverage, globs->items[i]))
            PT_TRY(PT_SAY_WARNING(sources->messenger,
                                  "--exclude=%s matches no source that was built; it takes one "
                                  "glob, without quotes, and no regular expression",
                                  globs->items[i]));
    return NULL;
}

static pt_error *check_what_was_asked_for(const pt_report_sources *sources,
                                          const pt_coverage *coverage) {
    for (size_t i = 0; i < sources->listed.count; i++) {
        bool is_found = false;
        for (size_t j = 0; j < coverage->all_files.count; j++)
            is_found |= strcmp(coverage->all_files.items[j]->path, sources->listed.items[i]) == 0;
        if (!is_found)
            return pt_error_in_file(
                pt_error_new(PT_ERROR_NOT_FOUND, "no input has counts for this source"),
                sources->listed.items[i]);
    }
    if (!sources->inside_count || !(coverage->files.count || sources->has_diff))
        return pt_error_new(PT_ERROR_NOT_FOUND,
                            "every source file is left out; add --all-sources, or check "
                            "--source-root and what is included and excluded");
    const pt_words *globs = &sources->settings->selection.included;
    for (size_t i = 0; i < globs->count; i++)
        if (!matches_any_file(sources, coverage, globs->items[i]))
            PT_TRY(PT_SAY_WARNING(sources->messenger,
                                  "--include=%s matches no source that was built",
                                  globs->items[i]));
    return warn_of_odd_exclusions(sources, coverage);
}

pt_error *pt_sources_conclude(const pt_report_sources *sources, const pt_coverage *coverage) {
    for (size_t i = 0; i < coverage->warnings.count; i++)
        PT_TRY(PT_SAY_WARNING(sources->messenger, "%s", coverage->warnings.items[i]));
    size_t unreadable = sources->unreadable_count;
    if (unreadable)
        PT_TRY(PT_SAY_NOTE(
            sources->messenger,
            "%zu source file%s cannot be read, so no exclusion markers there apply; if the "
            "sources have moved, add --path-equivalence=OLD,NEW",
            unreadable, pt_plural(unreadable)));
    if (sources->outside_count)
        PT_TRY(PT_SAY_NOTE(
            sources->messenger,
            "left out %zu source file%s outside %s, such as %s; --all-sources includes them",
            sources->outside_count, pt_plural(sources->outside_count), sources->project.root,
            sources->first_outside));
    else if (sources->first_outside && pt_is_regular_file(sources->first_outside))
        PT_TRY(PT_SAY_NOTE(sources->messenger,
                           "no source lies in %s, so this is about others, such as %s",
                           sources->project.root, sources->first_outside));
    PT_TRY(check_what_was_asked_for(sources, coverage));
    return tell_of_changed_sources(sources, coverage);
}
