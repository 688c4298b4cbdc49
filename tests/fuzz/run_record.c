/* The record of a run, and the names and command lines that a Cargo run judges. */
#include "support/fuzz.h"

#include "workflow/cargo/command.h"
#include "workflow/run_record.h"

static void parse_as_command(pt_string lines) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    pt_error_free(pt_add_word(&words, &arena, "cargo"));
    pt_error_free(pt_add_parts(&words, &arena, lines, '\n'));
    if (!words.count || !PT_PUSH(&words, NULL))
        return;
    PT_SCOPED(pt_cargo_command_free) pt_cargo_command parsed = {0};
    pt_error_free(pt_cargo_parse_command(words.items, &parsed));
    /* Nothing but --target-dir is taken out of the command. */
    if (!parsed.target_folder && parsed.rest.count != words.count - 1)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_bytes text = {data, size};
    PT_SCOPED(pt_run_record_free) pt_run_record record = {0};
    pt_error_free(pt_run_record_parse(text, "/new [place]/project/.proftally", &record));
    for (size_t i = 0; i < record.places.count; i++)
        if (record.places.items[i][0] != '/')
            abort();
    pt_is_doctest_function(pt_string_of_bytes(text));
    parse_as_command(pt_string_of_bytes(text));
    return 0;
}
