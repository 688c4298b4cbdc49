#include "workflow/sources.h"

#include "coverage/select/markers.h"
#include "coverage/source.h"
#include "os/parallel.h"

pt_error *pt_report_sources_start(pt_report_sources *sources, const pt_report_settings *settings,
                                  const pt_messenger *messenger) {
    sources->settings = settings;
    sources->messenger = messenger;
    PT_TRY(pt_project_locate(&sources->project, settings->source_root));
    sources->is_confined = sources->project.root_is_known && !settings->all_sources;
    PT_TRY(pt_parse_path_equivalences(&settings->path_equivalences, &sources->project.arena,
                                      &sources->equivalences));
    for (size_t i = 0; i < settings->ignored_paths.count; i++)
        PT_TRY(pt_patterns_add(&sources->ignored, settings->ignored_paths.items[i]));
    return settings->diff ? pt_changes_load(&sources->changes, settings->diff, &sources->project)
                          : NULL;
}

void pt_report_sources_free(pt_report_sources *sources) {
    pt_patterns_free(&sources->ignored);
    PT_VECTOR_FREE(&sources->equivalences);
    PT_VECTOR_FREE(&sources->run_included);
    PT_VECTOR_FREE(&sources->run_excluded);
    PT_VECTOR_FREE(&sources->run_tests);
    pt_changes_free(&sources->changes);
    pt_project_free(&sources->project);
}

static bool is_users_own(void *context, const pt_source_file *file) {
    const pt_report_sources *sources = context;
    return !pt_is_dependency(&sources->project, file->local_path);
}

static bool keep_file(void *context, const pt_source_file *file) {
    pt_report_sources *sources = context;
    if (!sources->settings->all_sources && !is_users_own(sources, file))
        return false;
    if (pt_patterns_match(&sources->ignored, pt_string_of(file->local_path)))
        return false;
    pt_string path = pt_string_of(file->local_path);
    if (pt_first_glob(&sources->run_excluded, path) || pt_first_glob(&sources->run_tests, path) ||
        (sources->run_included.count && !pt_first_glob(&sources->run_included, path)))
        return false;
    if (sources->is_confined && !pt_project_contains(&sources->project, file->local_path)) {
        if (sources->outside_count++ == 0)
            sources->first_outside = file->local_path;
        return false;
    }
    sources->inside_count++;
    return !sources->settings->diff || pt_changes_touch(&sources->changes, file);
}

static pt_error *mark_lines(void *context, const pt_source_file *file, uint8_t *flags) {
    pt_report_sources *sources = context;
    if (sources->settings->diff)
        pt_exclude_unchanged_lines(&sources->changes, file, flags);
    PT_SCOPED(pt_source_free) pt_source_text source = {0};
    pt_error *error = pt_source_read(&source, file);
    if (error && error->code != PT_ERROR_NO_MEMORY) {
        if (sources->unreadable_count++ == 0)
            return pt_demote_to_warning(sources->messenger, error);
        pt_error_free(error);
        return NULL;
    }
    PT_TRY(error);
    size_t unstopped =
        pt_apply_markers((pt_string){source.text.items, source.text.count}, flags, file->last_line);
    if (unstopped)
        PT_TRY(PT_SAY_WARNING(sources->messenger,
                              "%s:%zu: this START marker has no STOP, and so excludes nothing",
                              file->local_path, unstopped));
    return NULL;
}

static pt_error *tell_of_stale_binaries(const pt_report_sources *sources,
                                        const pt_pairing *pairing) {
    enum { NAMED_LIMIT = 5 };
    size_t count = 0;
    for (size_t i = 0; i < pairing->binaries.count; i++) {
        const pt_paired_binary *paired = &pairing->binaries.items[i];
        if (!paired->is_stale || count++ >= NAMED_LIMIT)
            continue;
        if (paired->newer_source)
            PT_TRY(PT_SAY_NOTE(sources->messenger,
                               "left out the stale %s%s: %s has changed or gone since it was built",
                               paired->binary.path, paired->groups.count ? " and its profiles" : "",
                               paired->newer_source));
        else
            PT_TRY(PT_SAY_NOTE(
                sources->messenger,
                "left out the stale %s: it never ran, and other builds of its sources did",
                paired->binary.path));
    }
    if (count > NAMED_LIMIT)
        PT_TRY(PT_SAY_NOTE(sources->messenger, "left out %zu stale binaries in all", count));
    return NULL;
}

static pt_error *tell_of_sources(const pt_report_sources *sources, const pt_coverage *coverage) {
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
    return NULL;
}

static pt_error *evaluate(pt_report_sources *sources, const pt_pairing *pairing,
                          const pt_evaluation_options *options, pt_coverage *coverage) {
    const pt_report_settings *settings = sources->settings;
    bool shows_names = settings->for_any_format || (settings->output.format != PT_REPORT_TEXT &&
                                                    settings->output.format != PT_REPORT_MARKDOWN);
    PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping = pt_mapping_new(
        &(pt_mapping_options){.threads = options->model.threads, .skip_names = !shows_names});
    PT_TRY_ALLOC(mapping);
    PT_SCOPED(pt_vector_release) pt_profiled_binaries binaries = {0};
    PT_TRY(pt_load_paired_binaries(pairing, mapping, &binaries));
    PT_TRY(pt_mapping_evaluate(mapping, binaries.items, binaries.count, options, coverage));
    if (sources->inside_count || !sources->outside_count || settings->source_root)
        return NULL;

    /* With no source in this checkout, the binaries were built from another. */
    sources->is_confined = sources->project.root_is_known = false;
    sources->outside_count = 0;
    pt_coverage_free(coverage);
    return pt_mapping_evaluate(mapping, binaries.items, binaries.count, options, coverage);
}

pt_error *pt_report_sources_load(pt_report_sources *sources, pt_pairing *pairing,
                                 pt_report *report) {
    const pt_report_settings *settings = sources->settings;
    pt_coverage_options model = {.threads = pt_requested_threads(settings->threads),
                                 .equivalences = sources->equivalences,
                                 .context = sources,
                                 .keep_file = is_users_own};
    PT_TRY(pt_find_stale_binaries(pairing, &model));
    PT_TRY(tell_of_stale_binaries(sources, pairing));

    model.keep_file = keep_file;
    model.mark_lines = mark_lines;
    pt_coverage *coverage = &report->coverage;
    PT_TRY(evaluate(sources, pairing,
                    &(pt_evaluation_options){.model = model, .borrow_names = true}, coverage));
    PT_TRY(tell_of_sources(sources, coverage));
    if (!sources->inside_count || !(coverage->files.count || settings->diff))
        return pt_error_new(PT_ERROR_NOT_FOUND,
                            "every source file is left out; add --all-sources, or check "
                            "--source-root and --ignore-filename-regex");

    const char *base = pt_project_base(&sources->project, coverage);
    PT_TRY_ALLOC(base && (report->base = pt_arena_string(&coverage->arena, pt_string_of(base))));
    report->only_changes = settings->diff;
    return NULL;
}
