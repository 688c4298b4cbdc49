/* What Cargo calls in place of rustc. */
#include "workflow/cargo/tools.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/output_file.h"
#include "os/process.h"
#include "workflow/cargo/invocation.h"
#include "workflow/cargo/unit.h"
#include "workflow/cargo/variables.h"

/* Cargo also asks rustc about the target, and build scripts try it out. */
static bool is_unit(const pt_invocation *call) {
    return call->crate_name && call->output_folder &&
           strcmp(call->crate_name, pt_variable("CARGO_CRATE_NAME")) == 0;
}

static pt_error *instrument(pt_invocation *call) {
    PT_TRY(pt_find_runtime(call));
    if (call->origin == PT_OF_DEPENDENCY || call->instrumentation == PT_INSTRUMENTED_FOR_PGO)
        return NULL;
    PT_TRY(pt_ask_compiler(call));
    PT_TRY(pt_add_coverage_cfg(call));
    /* A build script may still link a member. Its build id tells which profiles to remove. */
    if (pt_consume_prefix(&(pt_string){call->crate_name, strlen(call->crate_name)},
                          "build_script_"))
        return pt_add_option(call, call->runtime.layout_flag);

    PT_TRY(pt_add_runtime_flags(call, ""));
    return pt_add_instrumentation(call, &call->launcher);
}

/* A hit in sccache would run no procedural macro, so their counts would depend on the cache. */
static pt_error *put_users_wrapper_first(pt_invocation *call) {
    const char *wrapper = pt_variable(PT_WRAPPER_VARIABLE);
    bool skips_cache =
        is_unit(call) && call->origin != PT_OF_DEPENDENCY && pt_names_program(wrapper, "sccache");
    if (!*wrapper || skips_cache)
        return NULL;
    pt_words *command = &call->command;
    PT_TRY_ALLOC(PT_PUSH(command, wrapper));
    memmove((void *)(command->items + 1), (const void *)command->items,
            (command->count - 1) * sizeof *command->items);
    command->items[0] = wrapper;
    return NULL;
}

/* Cargo reads rustc's list of dependencies after us, and rebuilds if a variable there changes. */
static pt_error *depend_on(pt_invocation *call, const char *stem, const char *variable) {
    const char *path = pt_arena_format(&call->arena, "%s.d", stem);
    PT_TRY_ALLOC(path);
    if (!pt_is_regular_file(path))
        return NULL;
    pt_bytes dependencies;
    PT_TRY(pt_read_file(path, &call->arena, &dependencies));
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, path));
    pt_put_string(&output, pt_string_of_bytes(dependencies));
    pt_putf(&output, "\n# env-dep:%s=%s\n", variable, pt_variable(variable));
    return pt_output_finish(&output);
}

/* An integration test is told where its package's programs are, and may run them. */
static pt_error *note_inputs(pt_invocation *call, const char *stem) {
    for (const char *const *variable = pt_environment(); *variable; variable++) {
        pt_string name = pt_string_of(*variable);
        pt_string path;
        if (pt_consume_prefix(&name, "CARGO_BIN_EXE_") && pt_split(name, '=', &name, &path))
            PT_TRY_ALLOC(PT_PUSH(&call->libraries, path.data));
    }
    return pt_unit_finish(stem, &call->libraries, &call->arena);
}

pt_error *pt_wrap_rustc(const char *const *arguments, pt_child_ending *ending) {
    PT_SCOPED(pt_invocation_free) pt_invocation call = {0};
    PT_TRY(pt_invocation_read(&call, NULL, arguments));
    PT_TRY(put_users_wrapper_first(&call));
    if (!is_unit(&call)) {
        PT_TRY(pt_invocation_finish(&call));
        return pt_become(call.command.items, call.variables.items, ending);
    }

    const char *stem = pt_arena_format(&call.arena, "%s/%s%s", call.output_folder, call.crate_name,
                                       call.name_suffix);
    PT_TRY_ALLOC(stem);
    if (pt_build_is_ours())
        PT_TRY(instrument(&call));
    /* Compiling a scratch package is the test itself, so its profiles go straight to the run. */
    if (call.origin != PT_OF_SCRATCH)
        PT_TRY(pt_unit_begin(stem, &call.arena, &call.variables));
    PT_TRY(pt_invocation_finish(&call));
    PT_TRY(pt_run_in_foreground(call.command.items, call.variables.items, ending));
    if (ending->exit_code)
        return NULL;

    if (call.origin == PT_OF_SCRATCH) {
        const char *kept;
        PT_TRY(depend_on(&call, stem, PT_RUN_VARIABLE));
        const char *program = pt_arena_format(&call.arena, "%s%s", stem, pt_system.program_suffix);
        PT_TRY_ALLOC(program);
        return pt_is_regular_file(program) ? pt_keep_binary(program, &call.arena, &kept) : NULL;
    }
    /* Any package that is not downloaded may become a member. */
    bool is_member = call.origin == PT_OF_MEMBER;
    if (pt_build_is_ours() && (is_member || !pt_has_word(&call.options, "--cap-lints")))
        PT_TRY(depend_on(&call, stem, call.target ? PT_TARGET_STAMP_VARIABLE : PT_STAMP_VARIABLE));
    return is_member ? note_inputs(&call, stem) : NULL;
}
