#include "workflow/report/results.h"

#include "coverage/import/add.h"
#include "coverage/import/lcov.h"
#include "coverage/import/snapshot.h"
#include "coverage/mcdc.h"
#include "coverage/pairing/freshness.h"
#include "workflow/report/lcov_paths.h"
#include "workflow/report/outputs.h"

typedef struct {
    pt_report_sources *sources;
    const pt_report_inputs *inputs;
    pt_report *report;
    PT_VECTOR(pt_named_coverage) parts;
    const char *snapshot_root; /* one for all snapshots, so that their files are the same files */
    pt_coverage_mapping *mapping; /* kept only if there are tests to index */
} loader;

static void free_parts(loader *self) {
    for (size_t i = 0; i < self->parts.count; i++)
        pt_coverage_free(&self->parts.items[i].coverage);
    PT_VECTOR_FREE(&self->parts);
    pt_mapping_free(&self->mapping);
}

static pt_error *new_part(loader *self, const char *name, pt_coverage **coverage) {
    PT_TRY_ALLOC(PT_PUSH(&self->parts, (pt_named_coverage){.name = name}));
    *coverage = &self->parts.items[self->parts.count - 1].coverage;
    return NULL;
}

static pt_error *tell_of_stale_binaries(const pt_pairing *pairing, const pt_messenger *messenger) {
    enum { NAMED_LIMIT = 5 };
    size_t count = 0;
    for (size_t i = 0; i < pairing->binaries.count; i++) {
        const pt_paired_binary *paired = &pairing->binaries.items[i];
        /* Build folders keep the objects of removed sources for ever. */
        bool is_leftover = paired->is_unlinked &&
                           !(paired->newer_source && pt_is_regular_file(paired->newer_source));
        if (!paired->is_stale || is_leftover || count++ >= NAMED_LIMIT)
            continue;
        if (paired->is_for_other_target)
            PT_TRY(PT_SAY_NOTE(messenger,
                               "left out %s: it never ran, nor did any program for its system; "
                               "--binaries=FILE counts it",
                               paired->binary.path));
        else if (paired->newer_source)
            PT_TRY(PT_SAY_NOTE(messenger,
                               "left out the stale %s%s: %s has changed or gone since it was built",
                               paired->binary.path, paired->groups.count ? " and its profiles" : "",
                               paired->newer_source));
        else
            PT_TRY(PT_SAY_NOTE(
                messenger,
                "left out the stale %s: it never ran, and other builds of its sources did",
                paired->binary.path));
    }
    if (count > NAMED_LIMIT)
        PT_TRY(PT_SAY_NOTE(messenger, "left out %zu stale binaries in all", count));
    return NULL;
}

static pt_error *tell_of_unreadable_objects(const pt_words *problems,
                                            const pt_messenger *messenger) {
    return problems->count
               ? PT_SAY_WARNING(messenger,
                                "cannot read %zu object file%s or archive%s, whose code is in no "
                                "total unless a program links it: %s%s",
                                problems->count, pt_plural(problems->count),
                                pt_plural(problems->count), problems->count > 1 ? "such as " : "",
                                problems->items[0])
               : NULL;
}

/* The counts of a source that has changed belong to a version that nothing here describes. */
static void forget_changed_versions(pt_coverage *coverage) {
    for (size_t i = 0; i < coverage->files.count; i++) {
        pt_source_file *file = coverage->files.items[i];
        file->source_hash = file->has_changed ? PT_LOST_VERSION : file->source_hash;
        file->line_hashes = file->has_changed ? NULL : file->line_hashes;
    }
}

static pt_error *check_freshness(const loader *self, pt_coverage *coverage) {
    const pt_report_inputs *inputs = self->inputs;
    const pt_changes *changes = &self->sources->changes;
    pt_coverage_options options = pt_project_options(self->sources);
    PT_TRY(pt_find_changed_sources(
        coverage, &(pt_freshness_options){inputs->pairing, &options, self->sources->project.root,
                                          inputs->profile_folder, self->sources->has_diff,
                                          changes->knows_untracked ? &changes->untracked : NULL}));
    forget_changed_versions(coverage);
    return inputs->notes_sources
               ? pt_note_sources(coverage, inputs->pairing, inputs->profile_folder)
               : NULL;
}

static bool keep_function(void *sources, const pt_coverage_function *function,
                          const pt_totals *totals) {
    (void)totals;
    return !((const pt_report_sources *)sources)->is_refused(function->name);
}

static pt_error *load_profiles(loader *self) {
    pt_report_sources *sources = self->sources;
    const pt_report_inputs *inputs = self->inputs;
    pt_evaluation_options options = {.model = pt_sources_options(sources),
                                     .llvm_totals = sources->settings->llvm_totals,
                                     .borrow_names = true,
                                     .finds_dead_code = !sources->settings->llvm_totals,
                                     .keep_function = sources->is_refused ? keep_function : NULL};
    /* Only their names tell apart the functions that one macro defines. */
    bool needs_names = sources->wants_details || sources->is_refused || !options.llvm_totals ||
                       sources->changed_code.may_reach_others || inputs->tests.starts.count;
    PT_SCOPED(pt_mapping_free) pt_coverage_mapping *mapping = pt_mapping_new(
        &(pt_mapping_options){.threads = options.model.threads, .skip_names = !needs_names});
    PT_TRY_ALLOC(mapping);
    PT_SCOPED(pt_vector_release) pt_profiled_binaries binaries = {0};
    PT_TRY(pt_load_paired_binaries(inputs->pairing, mapping, &binaries));
    pt_coverage *coverage = NULL;
    PT_TRY(new_part(self, "the profiles", &coverage));
    PT_TRY(pt_sources_loaded(
        sources, pt_mapping_evaluate(mapping, binaries.items, binaries.count, &options, coverage)));
    PT_TRY(pt_sources_mark(sources, coverage));
    if (inputs->tests.starts.count) {
        self->mapping = mapping;
        mapping = NULL;
    }
    return check_freshness(self, coverage);
}

static const char *choose_root(void *context, const char *stored_root, const char *example) {
    loader *self = context;
    pt_project *project = &self->sources->project;
    if (self->snapshot_root)
        return self->snapshot_root;
    const char *here = pt_arena_format(&project->arena, "%s%s", project->root, example);
    if (here && (project->root_is_known || pt_is_regular_file(here)))
        self->snapshot_root = project->root;
    else if (here)
        self->snapshot_root = pt_arena_string(&project->arena, pt_string_of(stored_root));
    return self->snapshot_root;
}

static pt_error *parse_snapshot(loader *self, pt_bytes contents, pt_coverage *coverage,
                                const char **commit) {
    pt_coverage_options options = pt_sources_options(self->sources);
    pt_snapshot_origin origin = {0};
    PT_TRY(pt_sources_loaded(self->sources, pt_parse_snapshot(contents, choose_root, self, &options,
                                                              coverage, &origin)));
    *commit = origin.commit;
    return NULL;
}

static pt_error *load_snapshot(loader *self, const char *path) {
    pt_report *report = self->report;
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes contents;
    pt_coverage *coverage = NULL;
    const char *commit = NULL;
    PT_TRY(pt_read_file(path, &scratch, &contents));
    PT_TRY(new_part(self, path, &coverage));
    PT_TRY(pt_error_in_file(parse_snapshot(self, contents, coverage, &commit), path));
    PT_SCOPED(pt_test_index_free) pt_test_index tests = {0};
    PT_TRY(pt_error_in_file(pt_parse_snapshot_tests(contents, &tests), path));
    PT_TRY(pt_error_in_file(pt_add_test_index(&report->tests, &tests), path));
    bool agrees = !report->has_stored_input ||
                  (commit && report->commit && strcmp(commit, report->commit) == 0);
    report->commit = agrees ? commit : NULL;
    report->has_stored_input = true;
    return pt_sources_mark(self->sources, coverage);
}

static pt_error *load_tracefiles(loader *self) {
    const pt_words *paths = &self->inputs->tracefiles;
    pt_coverage_options options = pt_sources_options(self->sources);
    pt_coverage *coverage = NULL;
    PT_TRY(new_part(self, paths->count == 1 ? paths->items[0] : "an lcov file", &coverage));
    self->parts.items[self->parts.count - 1].has_assumed_hashes = true;
    PT_SCOPED(pt_lcov_paths_free) pt_lcov_paths places = {.locator = &self->sources->locator};
    pt_lcov_placer placer = {pt_place_lcov_source, &places};
    PT_TRY(
        pt_sources_loaded(self->sources, pt_read_lcov_files(paths, &placer, &options, coverage)));
    PT_TRY(pt_sources_mark(self->sources, coverage));
    forget_changed_versions(coverage);
    return NULL;
}

static pt_error *load_parts(loader *self) {
    const pt_report_inputs *inputs = self->inputs;
    pt_report_sources *sources = self->sources;
    bool has_erred = false;
    if (inputs->pairing) {
        PT_TRY(load_profiles(self));
        PT_TRY(pt_sources_reconsider(sources, &self->parts.items[0].coverage, &has_erred));
    }
    if (has_erred) {
        free_parts(self);
        PT_TRY(load_profiles(self));
    }
    if (inputs->pairing && inputs->snapshots.count)
        PT_TRY_ALLOC(self->snapshot_root =
                         pt_project_base(&sources->project, &self->parts.items[0].coverage));
    sources->is_reading_snapshot = true;
    for (size_t i = 0; i < inputs->snapshots.count; i++)
        PT_TRY(load_snapshot(self, inputs->snapshots.items[i]));
    sources->is_reading_snapshot = false;
    return inputs->tracefiles.count ? load_tracefiles(self) : NULL;
}

static pt_error *judge_conditions(void *context, pt_marks *marks) {
    (void)context;
    return pt_judge_conditions(marks->file);
}

static pt_error *load_sum(loader *self) {
    pt_report_sources *sources = self->sources;
    PT_TRY(load_parts(self));
    if (!sources->inside_count && sources->outside_count && !sources->settings->source_root) {
        /* With no source in this checkout, the inputs were made from another. */
        sources->selection.is_confined = sources->project.root_is_known = false;
        sources->outside_count = 0;
        self->snapshot_root = NULL;
        self->report->has_stored_input = false;
        pt_test_index_free(&self->report->tests);
        free_parts(self);
        PT_TRY(load_parts(self));
    }
    pt_coverage *sum = &self->report->coverage;
    if (self->parts.count == 1)
        *sum = self->parts.items[--self->parts.count].coverage;
    else
        PT_TRY(pt_add_coverage(self->parts.items, self->parts.count, sum));
    return sum->has_stated_totals ? NULL : pt_mark_files(sum, judge_conditions, NULL);
}

static bool is_test_reason(const char *reason) {
    return strncmp(reason, "#[", strlen("#[")) == 0 || strcmp(reason, PT_TEST_TARGET_REASON) == 0;
}

/* With an option to include them, only a snapshot can have brought these exclusions. */
static pt_error *tell_of_idle_rules(const pt_report_sources *sources, const pt_coverage *sum) {
    const pt_rule_settings *rules = &sources->settings->rules;
    bool lacks_tests = false, lacks_assertions = false;
    size_t without_text = 0;
    for (size_t i = 0; i < sum->excluded_files.count; i++)
        lacks_tests |= is_test_reason(sum->excluded_files.items[i].reason);
    for (size_t i = 0; i < sum->files.count; i++) {
        const pt_source_file *file = sum->files.items[i];
        if (rules->lines.count || rules->macros.count)
            without_text += file->has_changed || !pt_is_regular_file(file->local_path);
        for (size_t j = 0; j < file->exclusion_count; j++) {
            lacks_tests |= is_test_reason(file->exclusions[j].reason);
            lacks_assertions |= file->exclusions[j].effect == PT_SPARES_CODE;
        }
    }
    if (without_text)
        PT_TRY(
            PT_SAY_NOTE(sources->messenger,
                        "--exclude-line and --exclude-macro cannot apply to %zu source file%s of a "
                        "snapshot, whose text is missing or has changed",
                        without_text, pt_plural(without_text)));
    const char *const idle[] = {
        rules->include_assertions && lacks_assertions ? "--include-assertions" : NULL,
        rules->include_tests && lacks_tests ? "--include-tests" : NULL};
    for (size_t i = 0; i < PT_COUNT_OF(idle); i++)
        if (idle[i])
            PT_TRY(PT_SAY_NOTE(sources->messenger,
                               "%s cannot bring back what a snapshot left out; give it when the "
                               "snapshot is written",
                               idle[i]));
    return NULL;
}

static pt_error *index_tests(loader *self) {
    pt_report *report = self->report;
    PT_SCOPED(pt_test_index_free) pt_test_index tests = {.root = report->result.base};
    PT_TRY(pt_mapping_decode(self->mapping));
    pt_recorder_options options = {self->mapping, pt_project_options(self->sources),
                                   .correlator = self->inputs->correlator};
    PT_TRY(pt_index_tests(&self->inputs->tests, options, &report->coverage, &tests));
    pt_mapping_free(&self->mapping);
    return pt_add_test_index(&report->tests, &tests);
}

static pt_error *parse_baseline(loader *self, pt_bytes contents, pt_coverage *baseline) {
    pt_report_sources *sources = self->sources;
    pt_comparison *comparison = &self->report->comparison;
    const char *commit = NULL;
    sources->is_reading_baseline = true;
    /* An lcov file may name system headers, which would all seem to be no longer measured. */
    sources->is_reading_snapshot = !self->inputs->pairing && !self->inputs->tracefiles.count &&
                                   pt_looks_like_snapshot(contents);
    pt_coverage_options options = pt_sources_options(sources);
    PT_SCOPED(pt_lcov_paths_free) pt_lcov_paths places = {&sources->locator, .is_baseline = true};
    pt_lcov_placer placer = {pt_place_lcov_source, &places};
    if (pt_looks_like_snapshot(contents))
        PT_TRY(parse_snapshot(self, contents, baseline, &commit));
    else if (pt_looks_like_lcov(contents))
        PT_TRY(pt_sources_loaded(sources, pt_parse_lcov(contents, sources->settings->baseline,
                                                        &placer, &options, baseline)));
    else
        return pt_error_new(PT_ERROR_UNSUPPORTED, "a baseline must be a snapshot or an lcov file");
    PT_TRY_ALLOC(!commit ||
                 (comparison->commit = pt_arena_string(&comparison->arena, pt_string_of(commit))));
    if (!baseline->files.count)
        return pt_error_new(PT_ERROR_NOT_FOUND,
                            "the baseline has none of this project's sources; if they "
                            "were elsewhere, add --path-equivalence=OLD,NEW");
    PT_TRY(pt_sources_mark(sources, baseline));
    return pt_mark_files(baseline, judge_conditions, NULL);
}

static pt_error *compare_with_baseline(loader *self, const char *path) {
    pt_report *report = self->report;
    PT_SCOPED(pt_coverage_free) pt_coverage baseline = {0};
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_bytes contents;
    self->snapshot_root = report->result.base;
    PT_TRY(pt_read_file(path, &scratch, &contents));
    PT_TRY(pt_error_in_file(parse_baseline(self, contents, &baseline), path));
    report->result.comparison = &report->comparison;
    return pt_compare(&baseline, &report->coverage,
                      self->sources->has_diff ? &self->sources->changes : NULL,
                      &self->sources->rules, &report->comparison);
}

static pt_error *limit_to_changes(const pt_report_sources *sources, pt_report *report) {
    if (sources->wants_snapshot) {
        PT_TRY(pt_report_put(report, &(pt_report_output){.format = PT_REPORT_SNAPSHOT},
                             &report->whole_project, &(pt_totals){0}));
        PT_TRY(pt_output_finish(&report->whole_project));
    }
    report->result.only_changes = true;
    return pt_limit_to_changes(&sources->changed_code, &report->coverage);
}

pt_error *pt_load_results(pt_report_sources *sources, const pt_report_inputs *inputs,
                          pt_report *report) {
    if (inputs->pairing) {
        pt_coverage_options options = pt_project_options(sources);
        PT_TRY(
            pt_survey_binaries(inputs->pairing, inputs->objects, inputs->is_whole_build, &options));
        PT_TRY(tell_of_stale_binaries(inputs->pairing, sources->messenger));
        PT_TRY(tell_of_unreadable_objects(&inputs->pairing->unreadable, sources->messenger));
    }
    PT_SCOPED(free_parts) loader self = {.sources = sources, .inputs = inputs, .report = report};
    PT_TRY(pt_sources_read_changed(sources));
    PT_TRY(load_sum(&self));
    PT_TRY(pt_sources_list_absent(sources, &report->coverage));
    PT_TRY(report->has_stored_input ? tell_of_idle_rules(sources, &report->coverage) : NULL);
    PT_TRY(pt_sources_conclude(sources, &report->coverage));

    const char *base = self.snapshot_root ? self.snapshot_root
                                          : pt_project_base(&sources->project, &report->coverage);
    PT_TRY_ALLOC(base);
    report->result = (pt_result){.coverage = &report->coverage, .base = base};
    PT_TRY(self.mapping ? index_tests(&self) : NULL);
    report->result.tests = report->tests.tests.count ? &report->tests : NULL;
    report->lists_sources = sources->listed.count;
    /* The project's texts, and with them `base`, pass to the report. */
    report->project = sources->project;
    sources->project.arena = (pt_arena){0};
    if (sources->settings->baseline)
        PT_TRY(compare_with_baseline(&self, sources->settings->baseline));
    return sources->has_diff ? limit_to_changes(sources, report) : NULL;
}
