#include "cli/merge_messages.h"

#include "cli/frame/messages.h"
#include "library/outcome.h"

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

void pt_print_warning(void *unused, proftally_warning_kind kind, const char *message) {
    (void)unused;
    (void)kind;
    pt_warn("%s", message);
}

void pt_warn_of_outcome(const pt_merge_outcome *outcome, const pt_merge_input *inputs) {
    pt_exit_status(pt_describe_outcome(outcome, inputs, pt_print_warning, NULL));
}
