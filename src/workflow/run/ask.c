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
    pt_error *error = pt_run_capturing(command.items, NULL, arena, output, &complaints, &succeeded);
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

static unsigned number_before_dot(pt_string text) {
    uint64_t number = 0;
    pt_split(text, '.', &text, &(pt_string){0});
    pt_parse_u64(text, 10, &number);
    return (unsigned)number;
}

const char *pt_rustc_program(void) {
    const char *named = getenv("RUSTC");
    return named && *named ? named : "rustc";
}

pt_error *pt_ask_rustc_version(const pt_words *launcher, pt_arena *arena,
                               pt_rustc_version *version) {
    *version = (pt_rustc_version){.host = ""};
    const pt_words usual = {.items = (const char *[]){pt_rustc_program()}, .count = 1};
    pt_bytes text;
    PT_TRY(
        pt_ask_quietly(launcher ? launcher : &usual, (const char *[]){"-vV", NULL}, arena, &text));
    pt_string line;
    for (pt_lines lines = pt_lines_of(text); pt_next_line(&lines, &line);) {
        if (pt_consume_prefix(&line, "host: ")) {
            PT_TRY_ALLOC(version->host = pt_arena_string(arena, line));
        } else if (pt_consume_prefix(&line, "LLVM version: ")) {
            version->llvm_release = number_before_dot(line);
        } else if (pt_consume_prefix(&line, "release: 1.")) {
            version->minor_version = number_before_dot(line);
            version->is_nightly = pt_ends_with(line, "-nightly") || pt_ends_with(line, "-dev");
        }
    }
    return NULL;
}
