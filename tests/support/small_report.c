#include "support/small_report.h"

#include "coverage/import/add.h"
#include "coverage/import/snapshot.h"
#include "coverage/mcdc.h"
#include "report/export/export.h"
#include "report/export/services.h"

const char *keep_stored_root(void *unused, const char *stored_root, const char *example) {
    (void)unused, (void)example;
    return stored_root;
}

static pt_error *judge(void *unused, pt_marks *marks) {
    (void)unused;
    return pt_judge_conditions(marks->file);
}

static pt_error *write_formats(const pt_coverage *coverage, pt_totals *sum) {
    pt_exporter *const exporters[] = {pt_export_tracefile, pt_export_cobertura, pt_export_codecov,
                                      pt_export_github, pt_export_exclusions};
    PT_SCOPED(pt_comparison_free) pt_comparison comparison = {0};
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_compare(coverage, coverage, NULL, NULL, &comparison));
    for (size_t i = 0; i < PT_COUNT_OF(exporters); i++)
        PT_TRY(exporters[i](&(pt_result){coverage, "/", .comparison = &comparison},
                            &(pt_listing_options){0}, &output, sum));
    return pt_export_json(coverage, &(pt_export_options){0}, &output, sum);
}

static pt_error *add_snapshot_to_itself(const pt_coverage *coverage, pt_named_coverage parts[2],
                                        pt_coverage *sum) {
    PT_SCOPED(pt_output_free) pt_output snapshot = {0};
    pt_snapshot_origin origin = {"/", NULL};
    PT_TRY(pt_put_snapshot(&snapshot, coverage, &(pt_test_index){0}, &origin, &(pt_totals){0}));
    for (size_t i = 0; i < 2; i++) {
        PT_TRY(pt_parse_snapshot(pt_bytes_of_string(pt_output_text(&snapshot)), keep_stored_root,
                                 NULL, &(pt_coverage_options){.threads = 1}, &parts[i].coverage,
                                 &origin));
        PT_TRY(pt_mark_files(&parts[i].coverage, judge, NULL));
    }
    PT_TRY(pt_add_coverage(parts, 2, sum));
    PT_TRY(pt_mark_files(sum, judge, NULL));
    return write_formats(sum, &(pt_totals){0});
}

/* A region may span millions of lines, which is slow but not wrong. */
static bool is_small(const pt_coverage *coverage) {
    enum { LONGEST = 5000 };
    bool small = true;
    for (size_t i = 0; i < coverage->files.count; i++)
        small &= coverage->files.items[i]->last_line < LONGEST;
    for (size_t i = 0; i < coverage->functions.count; i++)
        for (uint32_t j = 0; j < coverage->functions.items[i]->region_count; j++)
            small &= coverage->functions.items[i]->regions[j].end.line < LONGEST;
    return small;
}

void exercise_model(pt_coverage *coverage) {
    pt_named_coverage parts[2] = {{.name = "one"}, {.name = "two"}};
    PT_SCOPED(pt_coverage_free) pt_coverage sum = {0};
    pt_totals totals = {0};
    pt_error *error = pt_mark_files(coverage, judge, NULL);
    if (!error && is_small(coverage) && !(error = write_formats(coverage, &totals)))
        error = add_snapshot_to_itself(coverage, parts, &sum);
    if (totals.lines.covered > totals.lines.count ||
        totals.branches.covered > totals.branches.count)
        abort();
    pt_error_free(error);
    pt_coverage_free(&parts[0].coverage);
    pt_coverage_free(&parts[1].coverage);
}
