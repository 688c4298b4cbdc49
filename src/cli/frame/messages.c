#include "cli/frame/messages.h"

#include "os/file.h"
#include "os/system/lock.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define QUIET_SECONDS 0.5
#define SECONDS_PER_UPDATE 0.1
#define CLEAR_LINE "\r\033[K"

enum { EXIT_BELOW_THRESHOLD = 2 };

static pt_mutex screen_lock = PT_MUTEX_INITIALIZER; /* guards stderr and the progress */

static struct {
    double next_update; /* in seconds on the monotonic clock */
    bool is_wanted, is_on_screen;
} progress;

static double now(void) { return (double)pt_nanoseconds_now() / 1e9; }

static void clear_progress(void) {
    if (progress.is_on_screen)
        fputs(CLEAR_LINE, stderr);
    progress.is_on_screen = false;
}

static void show_progress(void *unused, size_t done, size_t total) {
    (void)unused;
    pt_mutex_lock(&screen_lock);
    if (done == 0) {
        progress.is_wanted = pt_is_terminal(PT_STANDARD_ERROR);
        progress.next_update = now() + QUIET_SECONDS;
    }
    if (progress.is_wanted && now() >= progress.next_update) {
        fprintf(stderr, CLEAR_LINE "merging: %zu of %zu files (%zu%%)", done, total,
                done * 100 / total);
        progress.next_update = now() + SECONDS_PER_UPDATE;
        progress.is_on_screen = true;
    }
    if (done == total)
        clear_progress();
    fflush(stderr);
    pt_mutex_unlock(&screen_lock);
}

__attribute__((format(printf, 2, 0))) static void print_line(const char *label, const char *format,
                                                             va_list arguments) {
    pt_mutex_lock(&screen_lock);
    clear_progress();
    fprintf(stderr, "%s: ", label);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    fflush(stderr);
    pt_mutex_unlock(&screen_lock);
}

void pt_warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("warning", format, arguments);
    va_end(arguments);
}

void pt_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("note", format, arguments);
    va_end(arguments);
}

static void print_message(void *unused, pt_message_kind kind, const char *text) {
    (void)unused;
    (kind == PT_MESSAGE_NOTE ? pt_note : pt_warn)("%s", text);
}

const pt_messenger pt_console = {print_message, show_progress, NULL};

/* It allocates nothing, since the error may be a lack of memory. */
static void print_error(const char *label, const pt_error *error) {
    char offset[40] = "";
    if (error->offset != PT_NO_OFFSET)
        snprintf(offset, sizeof offset, " (at byte %" PRIu64 ")", error->offset);
    fprintf(stderr, "%s: %s%s%s%s\n", label, error->path ? error->path : "",
            error->path ? ": " : "", error->cause, offset);
    fflush(stderr);
}

int pt_exit_status(pt_error *error) {
    int status = !error ? 0 : error->code == PT_ERROR_THRESHOLD ? EXIT_BELOW_THRESHOLD : 1;
    clear_progress();
    for (const pt_error *part = error; part; part = part->next)
        print_error(part->code == PT_ERROR_ADVICE ? "note" : "error", part);
    pt_error_free(error);
    return status;
}
