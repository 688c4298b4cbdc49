#include "workflow/run/ask.h"

#include "base/messenger.h"
#include "base/text.h"
#include "os/process.h"

/* The first line that speaks of an error, or else the first line. */
static pt_string main_complaint(pt_bytes complaints) {
    pt_string first = {"", 0};
    pt_string line;
    for (pt_lines lines = pt_lines_of(complaints); pt_next_line(&lines, &line);) {
        if (pt_contains(line, pt_string_of("error")))
            return line;
        first = first.size ? first : line;
    }
    return first;
}

pt_error *pt_ask(const pt_words *launcher, const char *const *arguments, const char *failure,
                 pt_arena *arena, pt_bytes *output) {
    PT_SCOPED(pt_vector_release) pt_words command = {0};
    PT_TRY_ALLOC(pt_copy_words(&command, launcher, arena));
    do
        PT_TRY_ALLOC(PT_PUSH(&command, *arguments));
    while (*arguments++);
    bool succeeded = false;
    pt_bytes complaints;
    pt_error *error = pt_run_capturing(command.items, arena, output, &complaints, &succeeded);
    if (!error && !succeeded) {
        pt_string complaint = main_complaint(complaints);
        error = pt_error_new(PT_ERROR_USAGE, "%s%s%.*s", failure, complaint.size ? ": " : "",
                             PT_STRING_ARGS(complaint));
    }
    return pt_error_in_file(error, command.items[0]);
}

pt_error *pt_ask_quietly(const pt_words *launcher, const char *const *arguments, pt_arena *arena,
                         pt_bytes *output) {
    pt_error *error = pt_ask(launcher, arguments, "failed", arena, output);
    if (error)
        *output = (pt_bytes){0};
    return pt_demote_to_warning(NULL, error);
}
