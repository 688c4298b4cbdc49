#include "report/profile/profile.h"

#include <stdio.h>

static const char *const fate_names[PT_FATE_COUNT] = {"matching", "changed", "missing"};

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

static void put_hottest(pt_output *output, const pt_staleness *found, uint64_t top_count) {
    size_t shown = (size_t)PT_MIN(top_count, found->stale.count);
    if (shown)
        pt_put(output, "\nHottest stale functions:\n");
    for (const pt_stale_function *entry = found->stale.items; shown-- > 0; entry++) {
        pt_putf(output, "  %6s  %s  %.*s", share_of(entry->counts, found->total).text,
                fate_names[entry->fate], PT_STRING_ARGS(entry->function->name));
        if (entry->successor)
            pt_putf(output, " (perhaps now %.*s)", PT_STRING_ARGS(entry->successor->name));
        pt_put_char(output, '\n');
    }
    if (top_count && found->stale.count > top_count)
        pt_putf(output, "  and %zu more; see --topn\n", found->stale.count - (size_t)top_count);
}

void pt_put_staleness(pt_output *output, const char *path, const pt_staleness *found,
                      uint64_t top_count) {
    if (pt_stale_counts(found) > 0)
        pt_putf(output, "%s of the counts in %s no longer match the build.\n",
                share_of(pt_stale_counts(found), found->total).text, path);
    else
        pt_putf(output, "All counts in %s match the build.\n", path);

    pt_putf(output, "\n%-10s%10s%22s%8s\n", "", "Functions", "Counts", "Share");
    for (unsigned fate = 0; fate < PT_FATE_COUNT; fate++)
        pt_putf(output, "%-10s%10zu%22.0f%8s\n", fate_names[fate], found->function_counts[fate],
                found->counts[fate], share_of(found->counts[fate], found->total).text);
    pt_putf(output, "%-10s%10zu\n", "new", found->new_function_count);
    put_hottest(output, found, top_count);
}
