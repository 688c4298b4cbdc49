/* Decides how a Cargo command is run. */
#include "workflow/cargo/cargo.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/installation.h"
#include "os/process.h"
#include "workflow/cargo/invocation.h"
#include "workflow/cargo/tools.h"
#include "workflow/cargo/variables.h"

#include <errno.h>
#include <time.h>

#define OWN_FOLDER "proftally"

/* Adds Cargo's folder, or ours within it, which `variable` then makes Cargo use. */
static pt_error *add_folder(pt_cargo_build *build, const char *folder, const char *variable) {
    PT_SCOPED(pt_free_pointer) char *current = pt_realpath(".");
    if (!current)
        return pt_error_system(errno, "the current folder");
    PT_SCOPED(pt_output_free) pt_output path = {0};
    pt_put_clean_path(&path, pt_string_of(current), pt_string_of(folder));
    bool is_ours_already = *pt_variable(PT_STAMP_VARIABLE) && /* by an enclosing run */
                           pt_ends_with(pt_output_text(&path), "/" OWN_FOLDER);
    pt_putf(&path, "%s%c", build->instruments && !is_ours_already ? "/" OWN_FOLDER : "", '\0');
    PT_TRY(pt_output_finish(&path));
    if (build->instruments)
        PT_TRY(pt_add_word(&build->variables, &build->arena, "%s=%s", variable, path.data));
    return pt_add_word(&build->folders, &build->arena, "%s", path.data);
}

/* Variables rather than options, so that Cargo commands which tests start follow suit. */
static pt_error *choose_folders(pt_cargo_build *build) {
    const char *given = build->parsed.target_folder;
    const pt_cargo_workspace *workspace = &build->workspace;
    PT_TRY(add_folder(build, given ? given : workspace->target_folder, "CARGO_TARGET_DIR"));
    if (workspace->build_folder)
        PT_TRY(add_folder(build, workspace->build_folder, "CARGO_BUILD_BUILD_DIR"));
    return pt_add_word(&build->variables, &build->arena, PT_TARGET_VARIABLE "=%s",
                       build->folders.items[0]);
}

/* Puts our program in the place of the user's, which ours then runs. */
static pt_error *stand_in(pt_cargo_build *build, const char *variable, const char *our_name,
                          const char *users, const char *users_variable) {
    const char *ours;
    PT_TRY(pt_cargo_tool_path(our_name, &build->arena, &ours));
    if (users && pt_names_program(users, our_name)) /* of an enclosing run */
        users = pt_variable(users_variable);
    PT_TRY(pt_add_word(&build->variables, &build->arena, "%s=%s", variable, ours));
    return pt_add_word(&build->variables, &build->arena, "%s=%s", users_variable,
                       users ? users : "");
}

/* `triple` is NULL for rustc's own target. */
static pt_error *take_stamp(pt_string members, const char *triple, uint64_t *stamp) {
    PT_SCOPED(pt_flags_free) pt_flags runtime = {0};
    PT_TRY(pt_cargo_runtime_flags(&runtime, NULL, triple));
    /* Not the runtime's time: CI installs it anew each time, and caches the target folder. */
    pt_bytes archive = {0};
    PT_TRY(runtime.archive ? pt_read_file(runtime.archive, &runtime.arena, &archive) : NULL);
    *stamp = pt_hash_pair(pt_md5(members), pt_md5(pt_string_of_bytes(archive)));
    for (size_t i = 0; i < runtime.words.count; i++)
        *stamp = pt_hash_pair(*stamp, pt_md5(pt_string_of(runtime.words.items[i])));
    return NULL;
}

static pt_error *add_stamps(pt_cargo_build *build, pt_string members) {
    uint64_t stamp = 0;
    PT_TRY(take_stamp(members, NULL, &stamp));
    PT_TRY(pt_add_word(&build->variables, &build->arena,
                       PT_STAMP_VARIABLE "=" PT_VERSION "-%016" PRIx64, stamp));
    const char *triple = build->workspace.triple;
    PT_TRY(triple ? take_stamp(members, triple, &stamp) : NULL);
    return pt_add_word(&build->variables, &build->arena,
                       PT_TARGET_STAMP_VARIABLE "=" PT_VERSION "-%016" PRIx64, stamp);
}

static pt_error *describe_instrumentation(pt_cargo_build *build) {
    PT_SCOPED(pt_output_free) pt_output members = {0};
    for (size_t i = 0; i < build->workspace.packages.count; i++)
        pt_put(&members, pt_digest_of_member(build->workspace.packages.items[i].folder).text);
    PT_TRY(pt_output_finish(&members));
    pt_words *variables = &build->variables;
    PT_TRY(pt_add_word(variables, &build->arena, PT_MEMBERS_VARIABLE "=%.*s",
                       PT_STRING_ARGS(pt_output_text(&members))));
    PT_TRY(pt_add_word(variables, &build->arena, PT_RUN_VARIABLE "=%lld-%d", (long long)time(NULL),
                       pt_process_id()));
    return build->instruments ? add_stamps(build, pt_output_text(&members))
                              : pt_add_word(variables, &build->arena, PT_STAMP_VARIABLE "=");
}

pt_error *pt_cargo_prepare(pt_cargo_build *build, const char *const *command, pt_cargo_mode mode) {
    PT_TRY(pt_cargo_parse_command(command, &build->parsed));
    if (mode == PT_CARGO_NEVER || (mode == PT_CARGO_AUTO && !build->parsed.runs_tests))
        return NULL;
    const pt_cargo_workspace *workspace = &build->workspace;
    PT_TRY(pt_cargo_ask(&build->parsed, &build->workspace));
    if (!workspace->packages.count && mode == PT_CARGO_ALWAYS)
        return pt_error_new(PT_ERROR_NOT_FOUND,
                            "--cargo=always needs a workspace, but 'cargo metadata' finds none");
    /* Without a workspace, the command itself will say what is wrong. */
    if (!workspace->packages.count ||
        (workspace->instrumentation == PT_INSTRUMENTED_FOR_PGO && mode == PT_CARGO_AUTO))
        return NULL;

    build->is_active = true;
    build->instruments = mode == PT_CARGO_ALWAYS || !workspace->instrumentation;
    if (build->instruments)
        PT_TRY_ALLOC(pt_copy_words(&build->command, &build->parsed.rest, &build->arena));
    for (; !build->instruments && *command; command++)
        PT_TRY_ALLOC(PT_PUSH(&build->command, *command));
    PT_TRY_ALLOC(PT_PUSH(&build->command, NULL));

    PT_TRY(choose_folders(build));
    PT_TRY(stand_in(build, "RUSTC_WRAPPER", PT_RUSTC_WRAPPER, workspace->rustc_wrapper,
                    PT_WRAPPER_VARIABLE));
    PT_TRY(stand_in(build, "RUSTDOC", PT_RUSTDOC_WRAPPER, workspace->rustdoc, PT_RUSTDOC_VARIABLE));
    return describe_instrumentation(build);
}

void pt_cargo_build_free(pt_cargo_build *build) {
    PT_VECTOR_FREE(&build->command);
    PT_VECTOR_FREE(&build->variables);
    PT_VECTOR_FREE(&build->folders);
    pt_cargo_command_free(&build->parsed);
    pt_cargo_workspace_free(&build->workspace);
    pt_arena_free(&build->arena);
}
