/* Finds out which compiler --cc names. */
#include "cli/flags.h"

#include "base/text.h"
#include "os/file.h"
#include "os/process.h"

/* "ccache clang" is two words, as in $CC; the path of an existing program is one, spaces or not. */
static pt_error *split_command(char *text, pt_words *command) {
    if (pt_may_run(text))
        PT_TRY_ALLOC(PT_PUSH(command, text));
    else
        for (char *word = strtok(text, " \t"); word; word = strtok(NULL, " \t"))
            PT_TRY_ALLOC(PT_PUSH(command, word));
    if (!command->count)
        return pt_error_new(PT_ERROR_USAGE, "--cc needs the name of a compiler");
    const char *const list_macros[] = {"-dM", "-E", "-x", "c", pt_system.null_device, NULL};
    for (size_t i = 0; i < sizeof list_macros / sizeof list_macros[0]; i++)
        PT_TRY_ALLOC(PT_PUSH(command, list_macros[i]));
    return NULL;
}

static unsigned read_release(pt_bytes macros) {
    uint64_t release = 0;
    pt_string line;
    for (pt_lines lines = pt_lines_of(macros); pt_next_line(&lines, &line);)
        if (pt_consume_prefix(&line, "#define __clang_major__ "))
            pt_parse_u64(pt_trim(line), 10, &release);
    return (unsigned)release;
}

pt_error *pt_clang_release_of(const char *compiler, unsigned *release) {
    PT_SCOPED(pt_free_pointer) char *text = pt_strdup(compiler);
    PT_TRY_ALLOC(text);
    PT_SCOPED(pt_vector_release) pt_words command = {0};
    PT_TRY(split_command(text, &command));
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes macros = {0};
    bool succeeded = false;
    PT_TRY(pt_error_in_file(
        pt_run_filter(command.items, (pt_bytes){0}, &arena, &macros, &succeeded), compiler));
    *release = read_release(macros);
    if (!succeeded)
        return pt_error_in_file(
            pt_error_new(PT_ERROR_USAGE, "does not work as a C compiler; --cc names one"),
            compiler);
    return NULL;
}
