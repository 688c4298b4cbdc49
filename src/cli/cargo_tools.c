#include "cli/cargo_tools.h"

#include "cli/frame/dispatch.h"
#include "cli/frame/messages.h"
#include "workflow/cargo/tools.h"

static pt_error *wrap_rustc(const pt_words *command, pt_child_ending *ending) {
    return pt_wrap_rustc(command->items, ending);
}

static pt_error *wrap_rustdoc(const pt_words *command, pt_child_ending *ending) {
    return pt_wrap_rustdoc(command->items, &pt_console, ending);
}

static pt_error *run_doctest(const pt_words *command, pt_child_ending *ending) {
    return pt_run_doctest(command->items, ending);
}

const pt_command *pt_find_cargo_tool(const char *name) {
    static const pt_command tools[] = {{.name = PT_RUSTC_WRAPPER, .wrap = wrap_rustc},
                                       {.name = PT_RUSTDOC_WRAPPER, .wrap = wrap_rustdoc},
                                       {.name = PT_DOCTEST_RUNNER, .wrap = run_doctest}};
    for (size_t i = 0; i < PT_COUNT_OF(tools); i++)
        if (strcmp(name, tools[i].name) == 0)
            return &tools[i];
    return NULL;
}

int pt_run_cargo_tool(const pt_command *tool, int argc, char **argv) {
    PT_SCOPED(pt_free_pointer) char **words = (char **)calloc((size_t)argc + 2, sizeof *words);
    if (!words)
        return pt_exit_status(pt_error_no_memory());
    words[0] = argv[0];
    words[1] = "--";
    for (int i = 1; i < argc; i++)
        words[i + 1] = argv[i];
    return pt_dispatch(tool, argc + 1, words);
}
