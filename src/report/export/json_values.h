/* The arrays and objects that llvm-cov's JSON is made of. Private to json.c. */
#ifndef PT_REPORT_EXPORT_JSON_VALUES_H
#define PT_REPORT_EXPORT_JSON_VALUES_H

#include "base/output.h"
#include "coverage/view.h"

/* Readers take counts as signed. */
static inline uint64_t pt_json_count(uint64_t count) { return PT_MIN(count, (uint64_t)INT64_MAX); }

/* Items of a list: each brings its own comma unless `*is_first`, which it clears. */
void pt_json_region(pt_output *output, const pt_region *region, uint32_t part, bool *is_first);
void pt_json_decision(pt_output *output, const pt_decision *decision, bool *is_first);

void pt_json_branch(pt_output *output, const pt_branch *branch, bool *is_first);

/* Whole values. */
void pt_json_regions(pt_output *output, const pt_coverage_function *function);
/* `quoted_paths` has the JSON string of each file, by its index. */
void pt_json_paths(pt_output *output, const pt_coverage_function *function,
                   const pt_string *quoted_paths);
void pt_json_segments(pt_output *output, const pt_segments *segments);
void pt_json_totals(pt_output *output, const pt_totals *totals);

#endif
