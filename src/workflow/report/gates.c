#include "workflow/report/gates.h"

#include "coverage/totals.h"

#include <inttypes.h>
#include <math.h>

#define ROUNDING_ERROR 1e-10 /* 57 of 100 must pass 57 */

/* The misses so far. A project may have thousands, and the first few say enough. */
typedef struct {
    const pt_report *report;
    const pt_report_settings *settings;
    const pt_messenger *messenger;
    pt_totals *per_file; /* once a gate needs them */
    pt_error *misses;
    size_t miss_count;
} verdict;

enum { MISS_LIMIT = 100 };

static void add_miss(verdict *self, pt_error *miss) {
    if (self->miss_count++ < MISS_LIMIT)
        self->misses = pt_error_append(self->misses, miss);
    else
        pt_error_free(miss);
}

bool pt_has_threshold(const pt_gate *gate) {
    bool found = false;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        found |= gate->together[metric].given || gate->each_file[metric].given;
    return found;
}

static bool is_percentage(pt_threshold threshold) {
    return threshold.percent >= 0 && threshold.percent <= 100;
}

static pt_error *check_gate(const pt_gate *gate) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        if (!is_percentage(gate->together[metric]) || !is_percentage(gate->each_file[metric]))
            return pt_error_in_file(
                pt_error_new(PT_ERROR_USAGE, "--fail-under-%s%s takes a percentage from 0 to 100",
                             is_percentage(gate->together[metric]) ? "file-" : "",
                             pt_metric_word(metric)),
                gate->name);
    return NULL;
}

pt_error *pt_check_gates(const pt_report_settings *settings) {
    PT_TRY(check_gate(&settings->gate));
    for (size_t i = 0; i < settings->path_gates.count; i++)
        PT_TRY(check_gate(&settings->path_gates.items[i]));
    if (!is_percentage(settings->largest_drop))
        return pt_error_new(PT_ERROR_USAGE,
                            "--fail-on-drop takes a number of points from 0 to 100");
    return settings->largest_drop.given && !settings->baseline
               ? pt_error_new(PT_ERROR_USAGE, "--fail-on-drop needs a --baseline to compare with")
               : NULL;
}

static bool is_about(const verdict *self, const pt_gate *gate, const char *path) {
    return !gate->glob || pt_project_glob_matches(&self->report->project, gate->glob, path);
}

static bool has_own_threshold(const verdict *self, const char *file, pt_metric metric) {
    for (size_t i = 0; i < self->settings->path_gates.count; i++) {
        const pt_gate *gate = &self->settings->path_gates.items[i];
        if (gate->each_file[metric].given && is_about(self, gate, file))
            return true;
    }
    return false;
}

/* `file` is NULL for a threshold on all the gate's files together. */
static void judge(verdict *self, const pt_gate *gate, const pt_totals *totals, const char *file) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++) {
        pt_threshold wanted = file ? gate->each_file[metric] : gate->together[metric];
        pt_ratio ratio = pt_metric_ratio(totals, metric);
        double percent = pt_percent(ratio) + ROUNDING_ERROR;
        if (!wanted.given || !ratio.count || percent >= wanted.percent ||
            (wanted.yields && has_own_threshold(self, file, metric)))
            continue;
        /* Rounded down, so that it never looks like enough. */
        pt_error *miss = pt_error_new(PT_ERROR_THRESHOLD,
                                      "%.2f%% covered (%" PRIu64 " of %" PRIu64
                                      ") is below --fail-under-%s%s=%g",
                                      floor(percent * 100) / 100, ratio.covered, ratio.count,
                                      file ? "file-" : "", pt_metric_word(metric), wanted.percent);
        add_miss(self, pt_error_in_file(miss, file ? pt_shown_path(&self->report->result, file).data
                                                   : gate->name));
    }
}

/* Whatever became of them: excluded, or not touched by the diff. */
static bool matches_any_source(const verdict *self, const pt_gate *gate) {
    const pt_coverage *coverage = &self->report->coverage;
    for (size_t i = 0; i < coverage->all_files.count; i++)
        if (coverage->all_files.items[i]->is_source &&
            is_about(self, gate, coverage->all_files.items[i]->path))
            return true;
    for (size_t i = 0; i < coverage->excluded_files.count; i++)
        if (is_about(self, gate, coverage->excluded_files.items[i].path))
            return true;
    return false;
}

static pt_error *warn_of_idle_thresholds(const verdict *self, const pt_gate *gate,
                                         const pt_totals *sum) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT && !self->report->result.only_changes;
         metric++)
        if ((gate->together[metric].given || gate->each_file[metric].given) &&
            !pt_metric_ratio(sum, metric).count)
            PT_TRY(PT_SAY_WARNING(
                self->messenger, "%s%s--fail-under-%s%s has nothing to measure%s",
                gate->name ? gate->name : "", gate->name ? ": " : "",
                gate->together[metric].given ? "" : "file-", pt_metric_word(metric),
                metric == PT_METRIC_MCDC ? "; MC/DC needs a build with -fcoverage-mcdc" : ""));
    return NULL;
}

static pt_error *apply_gate(verdict *self, const pt_gate *gate, pt_totals sum) {
    const pt_coverage *coverage = &self->report->coverage;
    bool needs_files = gate->glob;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        needs_files |= gate->each_file[metric].given;
    if (gate->glob && !matches_any_source(self, gate)) {
        add_miss(self, pt_error_in_file(
                           pt_error_new(PT_ERROR_THRESHOLD, "no source that was built matches"),
                           gate->name));
        return NULL;
    }
    if (needs_files && !self->per_file)
        PT_TRY(pt_coverage_totals(coverage, &self->per_file, &(pt_totals){0}));
    sum = needs_files ? (pt_totals){0} : sum;
    for (size_t i = 0; needs_files && i < coverage->files.count; i++)
        if (is_about(self, gate, coverage->files.items[i]->path)) {
            pt_totals_add(&sum, &self->per_file[i]);
            judge(self, gate, &self->per_file[i], coverage->files.items[i]->path);
        }
    judge(self, gate, &sum, NULL);
    return warn_of_idle_thresholds(self, gate, &sum);
}

static void judge_unbuilt_files(verdict *self) {
    const pt_report_settings *settings = self->settings;
    const pt_absent_files *files = &self->report->coverage.unbuilt_files;
    bool has_file = false, has_lines = false;
    for (const pt_absent_file *file = files->items; file < files->items + files->count; file++) {
        bool is_gated = pt_has_threshold(&settings->gate) || settings->largest_drop.given;
        for (size_t i = 0; i < settings->path_gates.count; i++)
            is_gated |= is_about(self, &settings->path_gates.items[i], file->path);
        const char *path = pt_shown_path(&self->report->result, file->path).data;
        if (is_gated)
            add_miss(self,
                     pt_error_in_file(pt_error_new(PT_ERROR_THRESHOLD, "%s", file->reason), path));
        has_file |= is_gated && !file->line;
        has_lines |= is_gated && file->line;
    }
    if (has_file || has_lines)
        pt_error_advise(self->misses,
                        "build and test that code with coverage; or add a build that has it, as in "
                        "'proftally report " PT_DEFAULT_PROFILE_FOLDER " other.tally' after "
                        "--write=snapshot:other.tally there; or leave it out with %s--exclude=FILE",
                        has_lines ? "comments LCOV_EXCL_START and LCOV_EXCL_STOP around it, or "
                                  : "");
}

static void judge_drop(verdict *self, pt_threshold largest) {
    const pt_comparison *comparison = &self->report->comparison;
    pt_ratio before = comparison->before.lines, after = comparison->after.lines;
    for (size_t i = 0; largest.given && i < comparison->files.count; i++) {
        const pt_file_change *change = &comparison->files.items[i];
        if (change->is_unmeasured && change->before.lines.covered)
            add_miss(self,
                     pt_error_in_file(pt_error_new(PT_ERROR_THRESHOLD,
                                                   "not measured: it ran in the baseline and is "
                                                   "still there, but no input has it; "
                                                   "test it, or exclude it"),
                                      pt_shown_path(&self->report->result, change->path).data));
    }
    if (largest.given && pt_percent(before) - pt_percent(after) > largest.percent + ROUNDING_ERROR)
        add_miss(self,
                 pt_error_new(PT_ERROR_THRESHOLD,
                              "line coverage changed by %s points, from %s to %s, which is "
                              "past --fail-on-drop=%g",
                              pt_format_change(before, after).text, pt_format_percent(before).text,
                              pt_format_percent(after).text, largest.percent));
}

pt_error *pt_apply_gates(const pt_report *report, const pt_report_settings *settings,
                         const pt_totals *sum, const pt_messenger *messenger) {
    verdict self = {.report = report, .settings = settings, .messenger = messenger};
    judge_unbuilt_files(&self);
    judge_drop(&self, settings->largest_drop);
    pt_error *error = apply_gate(&self, &settings->gate, *sum);
    for (size_t i = 0; i < settings->path_gates.count && !error; i++)
        error = apply_gate(&self, &settings->path_gates.items[i], *sum);
    free(self.per_file);
    if (self.miss_count > MISS_LIMIT)
        pt_error_advise(self.misses, "%zu more thresholds are missed",
                        self.miss_count - MISS_LIMIT);
    return pt_error_append(error, self.misses);
}
