#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/inspect.h"
#include "os/parallel.h"
#include "profile/analysis/overlap.h"

static struct {
    const char *output;
    const char *function;
    uint64_t value_cutoff;
    bool has_cutoff;
    bool context_sensitive;
    int kind;
} settings = {.output = "-", .function = "", .value_cutoff = UINT64_MAX};

static const pt_option options[] = {
    {"output", "o", "FILE", "Write to FILE instead of standard output", .text = &settings.output},
    {"function", NULL, "TEXT", "Also compare each function whose name contains TEXT",
     .text = &settings.function},
    {"value-cutoff", NULL, "N", "Also compare each function with a count of at least N in TEST",
     .number = &settings.value_cutoff, .given = &settings.has_cutoff},
    {"cs", NULL, NULL, "Compare the context-sensitive counts", .flag = &settings.context_sensitive},
    {"instr", NULL, NULL, "Read instrumentation profiles (the default)", .choice = &settings.kind},
    {"sample", .unsupported = PT_ONLY_INSTRUMENTATION},
    {"similarity-cutoff", .unsupported = "it is for sample profiles, and " PT_ONLY_INSTRUMENTATION},
    {0},
};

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

static void put_function(void *output, const pt_function *function, const pt_overlap *overlap) {
    pt_put(output, "Function level:\n  Function: ");
    pt_put_string(output, function->name);
    pt_put(output, " (Hash=");
    pt_put_u64(output, function->hash);
    pt_put(output, ")\n");
    put_overlap(output, overlap, "edge counters");
}

enum { BASE, TEST, SIDE_COUNT };

typedef struct {
    const char *const *paths;
    pt_profile profiles[SIDE_COUNT];
} pair;

static void pair_free(pair *sides) {
    pt_profile_free(&sides->profiles[BASE]);
    pt_profile_free(&sides->profiles[TEST]);
}

static pt_error *read_side(void *context, size_t side, unsigned worker) {
    (void)worker;
    pair *sides = context;
    return pt_read_for_inspection(sides->paths[side], &sides->profiles[side]);
}

static pt_error *compare(const char *const *paths) {
    PT_SCOPED(pair_free) pair sides = {.paths = paths};
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_parallel_for(0, SIDE_COUNT, read_side, &sides));
    PT_TRY(pt_open_inspection_output(&output, settings.output, paths, SIDE_COUNT));

    pt_overlap_options choices = {
        .context_sensitive = settings.context_sensitive,
        .report_cutoff = settings.value_cutoff,
        .report_name = pt_string_of(settings.function),
        .report = settings.has_cutoff || *settings.function ? put_function : NULL,
        .context = &output,
    };
    pt_overlap overlap;
    PT_TRY(pt_overlap_profiles(&sides.profiles[BASE], &sides.profiles[TEST], &choices, &overlap));
    if (overlap.base_sum.counters < 1 || overlap.test_sum.counters < 1) {
        pt_putf(&output, "Sum of edge counts for profile %s is 0.\n",
                paths[overlap.base_sum.counters < 1 ? BASE : TEST]);
    } else {
        pt_putf(&output,
                "Profile overlap information for base_profile: %s and test_profile: %s\n"
                "Program level:\n",
                paths[BASE], paths[TEST]);
        put_overlap(&output, &overlap, "functions");
    }
    return pt_output_finish(&output);
}

static int run(const pt_words *arguments) {
    if (arguments->count != SIDE_COUNT)
        return pt_fail("overlap takes two profiles: BASE and TEST");
    return pt_exit_status(compare(arguments->items));
}

const pt_command pt_command_overlap = {
    .name = "overlap",
    .summary = "Measure how alike two profiles are",
    .usage = "[options] BASE TEST",
    .description = "The overlap is 100% if both profiles spread their counts in the same\n"
                   "proportions, and 0% if they share none.",
    .tables = (const pt_option *const[]){options, NULL},
    .run = run,
};
