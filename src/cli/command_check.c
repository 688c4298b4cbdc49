#include "cli/commands.h"
#include "cli/frame/messages.h"
#include "cli/inspect.h"
#include "profile/analysis/staleness.h"
#include "profile/combine.h"
#include "profile/correlate/correlate.h"

#include <stdio.h>

enum { EXIT_TOO_STALE = 2 };

static struct {
    const char *output;
    double fail_over;
    uint64_t top_count;
} settings = {.output = "-", .fail_over = 100, .top_count = 10};

static const pt_option options[] = {
    {"fail-over", NULL, "PERCENT", "Exit with 2 if more than PERCENT of the counts are stale",
     .real = &settings.fail_over},
    {"topn", NULL, "N", "Name the N hottest stale functions (default 10)",
     .number = &settings.top_count},
    {"output", "o", "FILE", "Write to FILE instead of standard output", .text = &settings.output},
    {0},
};

static pt_error *add_binary(const char *path, pt_profile *build) {
    PT_SCOPED(pt_object_close) pt_object object = {0};
    PT_TRY(pt_open_linked_object(&object, path));
    bool is_instrumented = false;
    for (size_t i = 0; i < object.images.count; i++) {
        const pt_image *image = &object.images.items[i];
        if (!image->is_device && pt_image_find(image, PT_SECTION_COUNTERS)) {
            is_instrumented = true;
            PT_TRY(pt_list_instrumented_functions(image, build));
        }
    }
    if (is_instrumented)
        return NULL;
    return pt_error_in_file(pt_error_new(PT_ERROR_NOT_FOUND,
                                         "not instrumented; build today's source with the flags "
                                         "that made the profile, such as %s, and check that",
                                         build->variant & PT_VARIANT_IR
                                             ? "-O2 -fprofile-generate"
                                             : "-fprofile-instr-generate"),
                            path);
}

typedef struct {
    char text[16];
} percentage;

/* Rounding never makes "some" look like none or all. */
static percentage share_of(double part, double total) {
    percentage result;
    double percent = 100 * part / total;
    if (part > 0 && percent < 0.05)
        return (percentage){"<0.1%"};
    if (part < total && percent >= 99.95)
        return (percentage){">99.9%"};
    snprintf(result.text, sizeof result.text, "%.1f%%", percent);
    return result;
}

static double stale_counts(const pt_staleness *found) {
    return found->counts[PT_FUNCTION_CHANGED] + found->counts[PT_FUNCTION_MISSING];
}

static const char *const fate_names[PT_FATE_COUNT] = {"matching", "changed", "missing"};

static void put_hottest(pt_output *output, const pt_staleness *found) {
    size_t shown = (size_t)PT_MIN(settings.top_count, found->stale.count);
    if (shown)
        pt_put(output, "\nHottest stale functions:\n");
    for (const pt_stale_function *entry = found->stale.items; shown-- > 0; entry++) {
        pt_putf(output, "  %6s  %s  %.*s", share_of(entry->counts, found->total).text,
                fate_names[entry->fate], PT_STRING_ARGS(entry->function->name));
        if (entry->successor)
            pt_putf(output, " (perhaps now %.*s)", PT_STRING_ARGS(entry->successor->name));
        pt_put_char(output, '\n');
    }
    if (settings.top_count && found->stale.count > settings.top_count)
        pt_putf(output, "  and %zu more; see --topn\n",
                found->stale.count - (size_t)settings.top_count);
}

static void put_report(pt_output *output, const char *path, const pt_staleness *found) {
    if (stale_counts(found) > 0)
        pt_putf(output, "%s of the counts in %s no longer match the build.\n",
                share_of(stale_counts(found), found->total).text, path);
    else
        pt_putf(output, "All counts in %s match the build.\n", path);

    pt_putf(output, "\n%-10s%10s%22s%8s\n", "", "Functions", "Counts", "Share");
    for (unsigned fate = 0; fate < PT_FATE_COUNT; fate++)
        pt_putf(output, "%-10s%10zu%22.0f%8s\n", fate_names[fate], found->function_counts[fate],
                found->counts[fate], share_of(found->counts[fate], found->total).text);
    pt_putf(output, "%-10s%10zu\n", "new", found->new_function_count);
    put_hottest(output, found);
}

static pt_error *check(const pt_words *arguments, bool *is_too_stale) {
    const char *path = arguments->items[0];
    PT_SCOPED(pt_profile_free) pt_profile as_read = {0};
    PT_SCOPED(pt_profile_free) pt_profile summed = {0};
    const pt_profile *profile = &as_read;
    PT_TRY(pt_read_for_inspection(path, &as_read));
    PT_TRY(pt_without_repeats(&profile, &summed));

    PT_SCOPED(pt_profile_free) pt_profile build = {.variant = profile->variant};
    for (size_t i = 1; i < arguments->count; i++)
        PT_TRY(add_binary(arguments->items[i], &build));
    PT_SCOPED(pt_staleness_free) pt_staleness found = {0};
    PT_TRY(pt_measure_staleness(profile, &build, &found));
    if (found.total < 1)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_NOT_FOUND,
                         "it has no counts for this kind of build, so there is nothing to check"),
            path);

    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_open_inspection_output(&output, settings.output, arguments->items, arguments->count));
    put_report(&output, path, &found);
    PT_TRY(pt_output_finish(&output));
    if (found.function_counts[PT_FUNCTION_MATCHES] == 0)
        pt_note("no function matches: is this the same program, built with the same "
                "instrumentation flags?");
    *is_too_stale = 100 * stale_counts(&found) > settings.fail_over * found.total;
    return NULL;
}

static int run(const pt_words *arguments) {
    if (arguments->count < 2)
        return pt_fail("check takes a profile, and then one or more instrumented binaries");
    if (settings.fail_over < 0 || settings.fail_over > 100)
        return pt_fail("--fail-over takes a percentage from 0 to 100");
    bool is_too_stale = false;
    int status = pt_exit_status(check(arguments, &is_too_stale));
    if (!is_too_stale)
        return status;
    pt_fail("more than %g%% of the counts are stale; collect a new profile", settings.fail_over);
    return EXIT_TOO_STALE;
}

const pt_command pt_command_check = {
    .name = "check",
    .summary = "Say how stale a PGO profile is",
    .usage = "[options] PROFILE BINARY...",
    .description = "A compiler ignores the counts of every function that has changed or been\n"
                   "renamed since the profile was collected. This finds their share, given an\n"
                   "instrumented build of today's source. The build does not have to be run.",
    .tables = (const pt_option *const[]){options, NULL},
    .run = run,
};
