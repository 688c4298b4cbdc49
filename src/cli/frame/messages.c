#include "cli/frame/messages.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static void print_error(const char *label, const pt_error *error) {
    char offset[40] = "";
    if (error->offset != PT_NO_OFFSET)
        snprintf(offset, sizeof offset, " (at byte %" PRIu64 ")", error->offset);
    fprintf(stderr, "%s: %s%s%s%s\n", label, error->path ? error->path : "",
            error->path ? ": " : "", error->cause, offset);
}

int pt_exit_status(pt_error *error) {
    if (!error)
        return 0;
    print_error("error", error);
    pt_error_free(error);
    return 1;
}

void pt_warn_of(const pt_error *error) { print_error("warning", error); }

__attribute__((format(printf, 2, 0))) static void print_line(const char *label, const char *format,
                                                             va_list arguments) {
    flockfile(stderr);
    fprintf(stderr, "%s: ", label);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
}

int pt_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_line("error", format, arguments);
    va_end(arguments);
    return 1;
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
