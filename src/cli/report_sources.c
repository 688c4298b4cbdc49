#include "cli/report_sources.h"

#include "cli/frame/messages.h"
#include "coverage/select/markers.h"
#include "coverage/source.h"

pt_error *pt_report_sources_start(pt_report_sources *sources, const pt_report_settings *settings) {
    sources->settings = settings;
    PT_TRY(pt_project_locate(&sources->project, settings->source_root));
    sources->is_confined = sources->project.root_is_known && !settings->all_sources;
    PT_TRY(parse_path_equivalences(&settings->path_equivalences, &sources->project.arena,
                                   &sources->equivalences));
    PT_TRY_ALLOC(PT_RESERVE(&sources->ignored, settings->ignored_paths.count));
    for (size_t i = 0; i < settings->ignored_paths.count; i++, sources->ignored.count++)
        PT_TRY(pt_pattern_compile(&sources->ignored.items[i], settings->ignored_paths.items[i]));
    return settings->diff ? pt_changes_load(&sources->changes, settings->diff, &sources->project)
                          : NULL;
}

void pt_report_sources_free(pt_report_sources *sources) {
    for (size_t i = 0; i < sources->ignored.count; i++)
        pt_pattern_free(&sources->ignored.items[i]);
    PT_VECTOR_FREE(&sources->ignored);
    PT_VECTOR_FREE(&sources->equivalences);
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
    for (size_t i = 0; i < sources->ignored.count; i++)
        if (pt_pattern_matches(&sources->ignored.items[i], pt_string_of(file->local_path)))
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
            pt_warn_of(error);
        pt_error_free(error);
        return NULL;
    }
    PT_TRY(error);
    size_t unstopped =
        pt_apply_markers((pt_string){source.text.items, source.text.count}, flags, file->last_line);
    if (unstopped)
        pt_warn("%s:%zu: this START marker has no STOP, and so excludes nothing", file->local_path,
                unstopped);
    return NULL;
}

static void tell_of_stale_binaries(const pt_pairing *pairing) {
    enum { NAMED_LIMIT = 5 };
    size_t count = 0;
    for (size_t i = 0; i < pairing->binaries.count; i++) {
        const pt_paired_binary *paired = &pairing->binaries.items[i];
        if (!paired->is_stale || count++ >= NAMED_LIMIT)
            continue;
        if (paired->newer_source)
            pt_note("left out the stale %s%s: %s has changed or gone since it was built",
                    paired->binary.path, paired->groups.count ? " and its profiles" : "",
                    paired->newer_source);
        else
            pt_note("left out the stale %s: it never ran, and other builds of its sources did",
                    paired->binary.path);
    }
    if (count > NAMED_LIMIT)
        pt_note("left out %zu stale binaries in all", count);
}

static void tell_of_sources(const pt_report_sources *sources, const pt_coverage *coverage) {
    for (size_t i = 0; i < coverage->warnings.count; i++)
        pt_warn("%s", coverage->warnings.items[i]);
    size_t unreadable = sources->unreadable_count;
    if (unreadable)
        pt_note("%zu source file%s cannot be read, so no exclusion markers there apply; if the "
                "sources have moved, add --path-equivalence=OLD,NEW",
                unreadable, pt_plural(unreadable));
    if (sources->outside_count)
        pt_note("left out %zu source file%s outside %s, such as %s; --all-sources includes them",
                sources->outside_count, pt_plural(sources->outside_count), sources->project.root,
                sources->first_outside);
}

pt_error *pt_report_load(pt_report_sources *sources, pt_pairing *pairing, pt_coverage *coverage) {
    const pt_report_settings *settings = sources->settings;
    pt_coverage_options options = {
        .threads = (unsigned)PT_MIN(settings->threads, UINT16_MAX),
        .equivalences = sources->equivalences.items,
        .equivalence_count = sources->equivalences.count,
        .skip_names = settings->format == PT_REPORT_TEXT || settings->format == PT_REPORT_MARKDOWN,
        .borrow_names = true,
        .context = sources,
        .keep_file = is_users_own,
    };
    PT_TRY(pt_find_stale_binaries(pairing, &options));
    tell_of_stale_binaries(pairing);

    PT_SCOPED(pt_free_pointer) pt_coverage_input *inputs = NULL;
    size_t count = 0;
    PT_TRY(pt_pairing_inputs(pairing, &inputs, &count));
    options.keep_file = keep_file;
    options.mark_lines = mark_lines;
    PT_TRY(pt_coverage_load(coverage, inputs, count, &options));
    /* With no source in this checkout, the binaries were built from another. */
    if (!sources->inside_count && sources->outside_count && !settings->source_root) {
        sources->is_confined = sources->project.root_is_known = false;
        sources->outside_count = 0;
        pt_coverage_free(coverage);
        PT_TRY(pt_coverage_load(coverage, inputs, count, &options));
    }
    tell_of_sources(sources, coverage);
    if (sources->inside_count && (coverage->files.count || settings->diff))
        return NULL;
    return pt_error_new(PT_ERROR_NOT_FOUND,
                        "every source file is left out; add --all-sources, or check "
                        "--source-root and --ignore-filename-regex");
}
