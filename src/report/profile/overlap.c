#include "report/profile/profile.h"

/* The figures for one kind of count. */
typedef struct {
    double shared, mismatched, unique, base_sum, test_sum;
} figures;

static void put_figures(pt_output *output, const pt_overlap *overlap, const char *kind,
                        figures of) {
    pt_putf(output, "  %s profile overlap: %.3f%%\n", kind, of.shared * 100);
    if (overlap->mismatched_count)
        pt_putf(output, "  Mismatched count percentage (%s): %.3f%%\n", kind, of.mismatched * 100);
    if (overlap->unique_count)
        pt_putf(output, "  Percentage of %s profile only in test_profile: %.3f%%\n", kind,
                of.unique * 100);
    pt_putf(output, "  %s profile base count sum: %.0f\n  %s profile test count sum: %.0f\n", kind,
            of.base_sum, kind, of.test_sum);
}

static void put_overlap(pt_output *output, const pt_overlap *overlap, const char *items) {
    static const char *const kinds[PT_VALUE_KIND_COUNT] = {"IndirectCall", "MemOP", "VTable"};
    pt_putf(output, "  # of %s overlap: %zu\n", items, overlap->shared_count);
    if (overlap->mismatched_count)
        pt_putf(output, "  # of %s mismatch: %zu\n", items, overlap->mismatched_count);
    if (overlap->unique_count)
        pt_putf(output, "  # of %s only in test_profile: %zu\n", items, overlap->unique_count);
    put_figures(output, overlap, "Edge",
                (figures){overlap->shared.counters, overlap->mismatched.counters,
                          overlap->unique.counters, overlap->base_sum.counters,
                          overlap->test_sum.counters});
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        if (overlap->base_sum.values[kind] > 0 || overlap->test_sum.values[kind] > 0)
            put_figures(output, overlap, kinds[kind],
                        (figures){overlap->shared.values[kind], overlap->mismatched.values[kind],
                                  overlap->unique.values[kind], overlap->base_sum.values[kind],
                                  overlap->test_sum.values[kind]});
}

void pt_put_function_overlap(void *output, const pt_function *function, const pt_overlap *overlap) {
    pt_put(output, "Function level:\n  Function: ");
    pt_put_string(output, function->name);
    pt_put(output, " (Hash=");
    pt_put_u64(output, function->hash);
    pt_put(output, ")\n");
    put_overlap(output, overlap, "edge counters");
}

void pt_put_program_overlap(pt_output *output, const pt_overlap *overlap, const char *base_path,
                            const char *test_path) {
    if (overlap->base_sum.counters < 1 || overlap->test_sum.counters < 1) {
        pt_putf(output, "Sum of edge counts for profile %s is 0.\n",
                overlap->base_sum.counters < 1 ? base_path : test_path);
        return;
    }
    pt_putf(output,
            "Profile overlap information for base_profile: %s and test_profile: %s\n"
            "Program level:\n",
            base_path, test_path);
    put_overlap(output, overlap, "functions");
}
