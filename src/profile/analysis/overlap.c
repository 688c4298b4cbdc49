/* Floating-point sums depend on their order. These run in file order, as llvm-profdata's do. */
#include "profile/analysis/overlap.h"

#include "base/text.h"
#include "profile/combine.h"

/* An exact sum that may pass 64 bits. */
typedef struct {
    uint64_t low;
    uint64_t carries;
} wide_sum;

static void add_wide(wide_sum *sum, uint64_t count) {
    sum->low += count;
    sum->carries += sum->low < count;
}

static double wide_value(wide_sum sum) { return (double)sum.carries * 0x1p64 + (double)sum.low; }

static pt_amounts sum_function(const pt_function *function) {
    wide_sum counters = {0};
    for (size_t i = 0; i < function->counter_count; i++)
        add_wide(&counters, function->counters[i]);
    pt_amounts sums = {.counters = wide_value(counters)};

    const pt_value_site *site = function->sites;
    for (unsigned kind = 0; site && kind < PT_VALUE_KIND_COUNT; kind++) {
        wide_sum values = {0};
        for (size_t left = function->site_counts[kind]; left > 0; left--, site++)
            for (size_t i = 0; i < site->count; i++)
                add_wide(&values, site->values[i].count);
        sums.values[kind] = wide_value(values);
    }
    return sums;
}

static bool is_compared(const pt_profile *profile, const pt_function *function,
                        const pt_overlap_options *options) {
    return !(profile->variant & PT_VARIANT_IR) ||
           pt_function_is_context_sensitive(profile, function) == options->context_sensitive;
}

static pt_amounts sum_profile(const pt_profile *profile, const pt_overlap_options *options) {
    pt_amounts total = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        if (!is_compared(profile, function, options))
            continue;
        pt_amounts sums = sum_function(function);
        total.counters += sums.counters;
        for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
            total.values[kind] += sums.values[kind];
    }
    return total;
}

static void add_share(pt_amounts *share, const pt_amounts *part, const pt_amounts *whole) {
    share->counters += part->counters / whole->counters;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        if (whole->values[kind] > 0)
            share->values[kind] += part->values[kind] / whole->values[kind];
}

static double smaller_share(uint64_t base, double base_sum, uint64_t test, double test_sum) {
    if (base == 0 || test == 0)
        return 0;
    return PT_MIN((double)base / base_sum, (double)test / test_sum);
}

typedef PT_VECTOR(pt_value) value_list;

/* Only unknown targets repeat a value. Taking them by size pairs like with like. */
static int compare_values(const void *left, const void *right) {
    const pt_value *a = left;
    const pt_value *b = right;
    return a->value != b->value ? PT_COMPARE(a->value, b->value) : PT_COMPARE(b->count, a->count);
}

static bool sort_site(const pt_value_site *site, value_list *sorted) {
    if (!PT_RESERVE(sorted, site->count))
        return false;
    for (sorted->count = 0; sorted->count < site->count; sorted->count++)
        sorted->items[sorted->count] = site->values[sorted->count];
    PT_SORT(sorted, compare_values);
    return true;
}

static double overlap_site(const value_list *base, double base_sum, const value_list *test,
                           double test_sum) {
    double shared = 0;
    for (size_t b = 0, t = 0; b < base->count && t < test->count;) {
        int order = PT_COMPARE(base->items[b].value, test->items[t].value);
        if (order == 0)
            shared += smaller_share(base->items[b].count, base_sum, test->items[t].count, test_sum);
        b += order <= 0;
        t += order >= 0;
    }
    return shared;
}

/* Adds to `overlap->shared`, taking shares of its sums. The two functions have one shape. */
static pt_error *add_shared(const pt_function *base, const pt_function *test, pt_overlap *overlap) {
    double shared = 0;
    for (size_t i = 0; i < test->counter_count; i++)
        shared += smaller_share(base->counters[i], overlap->base_sum.counters, test->counters[i],
                                overlap->test_sum.counters);
    overlap->shared.counters += shared;

    PT_SCOPED(pt_vector_release) value_list base_values = {0};
    PT_SCOPED(pt_vector_release) value_list test_values = {0};
    size_t site = 0;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++) {
        for (size_t end = site + test->site_counts[kind]; site < end; site++) {
            PT_TRY_ALLOC(sort_site(&base->sites[site], &base_values) &&
                         sort_site(&test->sites[site], &test_values));
            overlap->shared.values[kind] +=
                overlap_site(&base_values, overlap->base_sum.values[kind], &test_values,
                             overlap->test_sum.values[kind]);
        }
    }
    return NULL;
}

static bool have_one_shape(const pt_function *a, const pt_function *b) {
    return a->counter_count == b->counter_count &&
           memcmp(a->site_counts, b->site_counts, sizeof a->site_counts) == 0;
}

static bool is_reported(const pt_function *function, const pt_overlap_options *options) {
    if (!options->report)
        return false;
    if (options->report_name.size && pt_contains(function->name, options->report_name))
        return true;
    for (size_t i = 0; i < function->counter_count; i++)
        if (function->counters[i] >= options->report_cutoff)
            return true;
    return false;
}

static pt_error *compare_function(const pt_profile *base, const pt_function *function,
                                  const pt_overlap_options *options, pt_overlap *overlap) {
    pt_amounts sums = sum_function(function);
    if (!pt_profile_first_named(base, function->name_md5)) {
        overlap->unique_count++;
        add_share(&overlap->unique, &sums, &overlap->test_sum);
        return NULL;
    }
    /* A function that never ran has nothing to disagree about. */
    if (sums.counters < 1) {
        overlap->shared_count++;
        return NULL;
    }
    const pt_function *match = pt_profile_match(base, function->name_md5, function->hash);
    if (!match || !have_one_shape(match, function)) {
        overlap->mismatched_count++;
        add_share(&overlap->mismatched, &sums, &overlap->test_sum);
        return NULL;
    }
    overlap->shared_count++;
    PT_TRY(add_shared(match, function, overlap));
    if (is_reported(function, options)) {
        pt_overlap own = {.base_sum = sum_function(match),
                          .test_sum = sums,
                          .shared_count = function->counter_count};
        PT_TRY(add_shared(match, function, &own));
        options->report(options->context, function, &own);
    }
    return NULL;
}

pt_error *pt_overlap_profiles(const pt_profile *base, const pt_profile *test,
                              const pt_overlap_options *options, pt_overlap *overlap) {
    *overlap = (pt_overlap){.base_sum = sum_profile(base, options),
                            .test_sum = sum_profile(test, options)};
    if (overlap->base_sum.counters < 1 || overlap->test_sum.counters < 1)
        return NULL;
    PT_SCOPED(pt_profile_free) pt_profile storage = {0};
    PT_TRY(pt_without_repeats(&base, &storage));
    for (size_t i = 0; i < test->functions.count; i++)
        if (is_compared(test, &test->functions.items[i], options))
            PT_TRY(compare_function(base, &test->functions.items[i], options, overlap));
    return NULL;
}
