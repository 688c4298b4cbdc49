/* Function mappings, separated by the byte 0xff, through to each kind of report. */
#include "base/text.h"
#include "coverage/marks.h"
#include "coverage/source.h"
#include "coverage/totals.h"
#include "report/export/export.h"
#include "report/export/services.h"
#include "report/text/text.h"
#include "support/fake_mapping.h"
#include "support/fuzz.h"

enum { SOURCE_LINES = 60, LONGEST_REPORTED = 5000 };

static pt_error *exclude_some(void *unused, pt_marks *marks) {
    (void)unused;
    for (uint32_t line = 3; line <= SOURCE_LINES; line += 3)
        pt_flag_lines(marks, line, line, 1U << line % 8);
    return pt_exclude(marks, (pt_exclusion){{3, 4}, {9, 5}, PT_SPARES_CODE, "assert", 0});
}

static pt_error *write_reports(pt_coverage *coverage) {
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_SCOPED(pt_view_free) pt_view view = {0};
    PT_SCOPED(pt_vector_release) pt_merged_branches branches = {0};
    PT_TRY(pt_mark_files(coverage, exclude_some, NULL));
    for (size_t i = 0; i < coverage->files.count; i++) {
        /* A region may span millions of lines, which is slow but not wrong. */
        if (coverage->files.items[i]->last_line > LONGEST_REPORTED)
            return NULL;
        coverage->files.items[i]->local_path = __FILE__;
        PT_TRY(pt_merge_branches(&view, coverage->files.items[i], &branches, NULL));
    }
    pt_totals sum;
    PT_TRY(pt_export_json(coverage, &(pt_export_options){0}, &output, &sum));
    PT_TRY(pt_export_lcov(coverage, &(pt_export_options){0}, &output, &sum));
    PT_TRY(pt_export_tracefile(&(pt_result){.coverage = coverage}, NULL, &output, &sum));
    if (sum.lines.covered > sum.lines.count || sum.regions.covered > sum.regions.count ||
        sum.branches.covered > sum.branches.count || sum.conditions.covered > sum.conditions.count)
        abort();
    pt_listing_options everything = {.line_counts = true,
                                     .region_counts = true,
                                     .expansions = true,
                                     .instantiations = true,
                                     .mcdc = true,
                                     .branches = PT_BRANCHES_AS_PERCENT,
                                     .colors = true};
    return pt_text_write_listing(coverage, &everything, &output);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint64_t counters[] = {5, 2, 0, 9, UINT64_MAX - 2, 1, 0, 3, 1, 1, 4, 0,
                                        2, 7, 0, 1};
    PT_SCOPED(fake_binary_free) fake_binary fake = {0};
    pt_string mapping;
    for (pt_string rest = {(const char *)data, size}; rest.size;) {
        pt_split(rest, (char)0xff, &mapping, &rest);
        pt_put_string(&fake.mapping, mapping);
        fake_end_function(&fake, counters, mapping.size % 5 ? PT_COUNT_OF(counters) : 0,
                          (pt_bytes){data, PT_MIN(size, (size_t)32)});
    }
    pt_evaluation_options options = {.model = {.threads = 1}, .llvm_totals = size % 2};
    PT_SCOPED(pt_coverage_free) pt_coverage coverage = {0};
    pt_error *error = fake_load(&fake, &options, &coverage);
    pt_error_free(error ? error : write_reports(&coverage));
    return 0;
}
