#include "coverage/totals.h"
#include "workflow/report.h"

#include <inttypes.h>
#include <math.h>

/* As in --fail-under-lines. */
static const char *const metric_words[PT_METRIC_COUNT] = {"lines",   "functions", "instantiations",
                                                          "regions", "branches",  "mcdc"};

pt_error *pt_check_thresholds(const pt_threshold thresholds[PT_METRIC_COUNT]) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        if (!(thresholds[metric].percent >= 0 && thresholds[metric].percent <= 100))
            return pt_error_new(PT_ERROR_USAGE, "--fail-under-%s takes a percentage from 0 to 100",
                                metric_words[metric]);
    return NULL;
}

static pt_error *judge(pt_metric metric, pt_ratio ratio, double wanted) {
    const double rounding_error = 1e-10; /* 57 of 100 must pass 57 */
    double percent = pt_percent(ratio) + rounding_error;
    if (!ratio.count || percent >= wanted)
        return NULL;
    /* Rounded down, so that it never looks like enough. */
    return pt_error_new(PT_ERROR_THRESHOLD,
                        "%.2f%% covered (%" PRIu64 " of %" PRIu64 ") is below --fail-under-%s=%g",
                        floor(percent * 100) / 100, ratio.covered, ratio.count,
                        metric_words[metric], wanted);
}

pt_error *pt_apply_thresholds(const pt_threshold thresholds[PT_METRIC_COUNT], const pt_totals *sum,
                              bool only_changes, const pt_messenger *messenger) {
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        if (thresholds[metric].given && !pt_metric_ratio(sum, metric).count && !only_changes)
            PT_TRY(PT_SAY_WARNING(
                messenger, "--fail-under-%s has nothing to measure%s", metric_words[metric],
                metric == PT_METRIC_MCDC ? "; MC/DC needs a build with -fcoverage-mcdc" : ""));
    pt_error *misses = NULL;
    for (pt_metric metric = 0; metric < PT_METRIC_COUNT; metric++)
        if (thresholds[metric].given)
            misses = pt_error_append(
                misses, judge(metric, pt_metric_ratio(sum, metric), thresholds[metric].percent));
    return misses;
}
