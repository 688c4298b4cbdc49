#include "cli/merge_messages.h"

#include "cli/messages.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define QUIET_SECONDS 0.5
#define SECONDS_PER_UPDATE 0.1
#define CLEAR_LINE "\r\033[K"

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void show_progress(void *context, size_t done, size_t total) {
    pt_progress *progress = context;
    if (now() < progress->next_update)
        return;
    fprintf(stderr, CLEAR_LINE "merging: %zu of %zu files (%zu%%)", done, total,
            done * 100 / total);
    *progress = (pt_progress){now() + SECONDS_PER_UPDATE, true};
}

void pt_progress_start(pt_progress *progress, pt_merge_options *options) {
    *progress = (pt_progress){.next_update = now() + QUIET_SECONDS};
    options->progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    options->progress_context = progress;
}

void pt_progress_end(pt_progress *progress) {
    if (progress->on_screen)
        fputs(CLEAR_LINE, stderr);
    progress->on_screen = false;
}

static void warn_of_conflicts(const pt_merge_outcome *outcome) {
    static const char *const descriptions[PT_CONFLICT_KIND_COUNT] = {
        [PT_CONFLICT_OVERFLOW] = "counter overflow; the count stops at its maximum",
        [PT_CONFLICT_COUNTER_COUNT] = "function basic block count change detected (counter "
                                      "mismatch); the profiles with the most counters are kept",
        [PT_CONFLICT_BITMAP_SIZE] =
            "function bitmap size change detected (bitmap size mismatch); the largest is kept",
        [PT_CONFLICT_SITE_COUNT] = "function value site count change detected (counter mismatch); "
                                   "values are kept from the profiles with the most sites",
    };
    for (size_t kind = 0; kind < PT_CONFLICT_KIND_COUNT; kind++) {
        const pt_conflict *conflict = &outcome->conflicts[kind];
        if (conflict->count == 1)
            pt_warn("%s: %s", conflict->function, descriptions[kind]);
        else if (conflict->count > 1)
            pt_warn("%s and %zu more: %s", conflict->function, conflict->count - 1,
                    descriptions[kind]);
    }
}

void pt_warn_of_outcome(const pt_merge_outcome *outcome, const pt_merge_input *inputs) {
    warn_of_conflicts(outcome);
    if (outcome->empty_count)
        pt_warn("skipped %zu empty file%s (%s%s); the program was probably killed, crashed or "
                "called _exit or exec before LLVM's runtime wrote its profile",
                outcome->empty_count, pt_plural(outcome->empty_count),
                inputs[outcome->first_empty].path, outcome->empty_count > 1 ? " and others" : "");
    for (size_t i = 0; i < outcome->skipped.count; i++)
        pt_warn_of(outcome->skipped.items[i].error);
}
