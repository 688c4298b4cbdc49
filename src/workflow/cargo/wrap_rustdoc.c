/*
 * Doctests. rustdoc compiles them without Cargo, and deletes each binary when it has run. But it
 * lets a runner start the binary, and ours keeps it first.
 */
#include "workflow/cargo/tools.h"

#include "workflow/cargo/invocation.h"
#include "workflow/cargo/unit.h"
#include "workflow/cargo/variables.h"

enum { FIRST_RUST_WITH_RUNNERS = 89 };

/* The user's runner, which Cargo passes before its arguments, becomes our first argument. */
static pt_error *add_runner(pt_invocation *call) {
    for (size_t i = 0; i < call->command.count; i++)
        if (strcmp(call->command.items[i], "--test-runtool") == 0)
            call->command.items[i] = "--test-runtool-arg";
    const char *runner;
    PT_TRY(pt_cargo_tool_path(PT_DOCTEST_RUNNER, &call->arena, &runner));
    return pt_add_word(&call->command, &call->arena, "--test-runtool=%s", runner);
}

/* A generic function is compiled where it is used, so the doctests are instrumented too. */
static pt_error *instrument(pt_invocation *call) {
    PT_TRY(add_runner(call));
    PT_TRY(pt_add_option(call, "-Cstrip=debuginfo")); /* the standard library's, in each binary */
    const char *rustc = pt_rustc_program();
    PT_TRY(pt_add_instrumentation(call, &(pt_words){.items = &rustc, .count = 1}));
    /* rustdoc refuses -l. The runtime comes with the documented library, if a doctest uses that. */
    PT_TRY(pt_build_is_ours() ? pt_add_runtime_flags(call, "-Cllvm-args") : NULL);
    return pt_add_option(call, call->runtime.layout_flag);
}

static pt_error *prepare_doctests(pt_invocation *call, const pt_messenger *messenger) {
    PT_TRY(pt_find_runtime(call));
    PT_TRY(pt_ask_compiler(call));
    bool is_member = call->origin == PT_OF_MEMBER;
    for (size_t i = 0; is_member && i < call->libraries.count; i++)
        pt_note_binary(call->libraries.items[i]);
    if (is_member && pt_build_is_ours())
        PT_TRY(pt_add_coverage_cfg(call));
    if (is_member && call->version.minor_version >= FIRST_RUST_WITH_RUNNERS)
        return instrument(call);

    if (is_member)
        PT_TRY(PT_SAY_NOTE(messenger, "doctests run, but are counted only from Rust 1.%d on",
                           FIRST_RUST_WITH_RUNNERS));
    const char *unused =
        pt_arena_format(&call->arena, "%s/doctests", pt_variable(PT_TARGET_VARIABLE));
    PT_TRY_ALLOC(unused);
    return pt_unit_begin(unused, &call->arena, &call->variables);
}

pt_error *pt_wrap_rustdoc(const char *const *arguments, const pt_messenger *messenger,
                          pt_child_ending *ending) {
    const char *rustdoc = pt_variable(PT_RUSTDOC_VARIABLE);
    PT_SCOPED(pt_invocation_free) pt_invocation call = {0};
    PT_TRY(pt_invocation_read(&call, *rustdoc ? rustdoc : "rustdoc", arguments));
    if (pt_has_word(&call.options, "--test") && *pt_variable(PT_TARGET_VARIABLE))
        PT_TRY(prepare_doctests(&call, messenger));
    PT_TRY(pt_invocation_finish(&call));
    return pt_become(call.command.items, call.variables.items, ending);
}

/* Doctests are much alike, and LLVM's runtime would pool them. So each gets files of its own. */
static pt_error *keep(const char *binary, pt_arena *arena, pt_words *variables) {
    const char *name;
    PT_TRY(pt_keep_binary(binary, arena, &name));
    if (!name)
        return NULL;
    pt_run_files run;
    PT_TRY(pt_find_enclosing_run(arena, &run));
    return pt_add_word(variables, arena, PT_PROFILE_VARIABLE "=%s/%s%s-%%m.profraw", run.folder,
                       run.prefix, name);
}

pt_error *pt_run_doctest(const char *const *arguments, pt_child_ending *ending) {
    size_t count = 0;
    while (arguments[count])
        count++;
    if (!count)
        return pt_error_new(PT_ERROR_USAGE, "only rustdoc calls this, during 'proftally run'");
    const char *binary = arguments[count - 1];
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_words variables = {0};
    /* A should_panic test would pass if we failed. The report tells of a binary that is missing. */
    pt_error_free(keep(binary, &arena, &variables));
    /* Merged doctests need this to get a process each. rustdoc sets it only without a runner. */
    if (count == 1)
        PT_TRY(pt_add_word(&variables, &arena, "RUSTDOC_DOCTEST_BIN_PATH=%s", binary));
    PT_TRY_ALLOC(PT_PUSH(&variables, NULL));
    return pt_become(arguments, variables.items, ending);
}
