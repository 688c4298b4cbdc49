#include "workflow/cargo/invocation.h"

#include "base/pattern.h"
#include "base/text.h"
#include "object/object.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/installation.h"
#include "workflow/cargo/tools.h"
#include "workflow/cargo/variables.h"
#include "workflow/run/ask.h"
#include "workflow/run/folder.h"

pt_error *pt_cargo_tool_path(const char *name, pt_arena *arena, const char **path) {
    const char *relative = pt_arena_format(arena, "libexec/proftally/%s", name);
    PT_TRY_ALLOC(relative);
    return pt_installed_program(relative, arena, path);
}

bool pt_build_is_ours(void) { return *pt_variable(PT_STAMP_VARIABLE); }

/* Cargo moves the options into a file when they are too long for a command line. */
static pt_error *split_command(pt_invocation *call) {
    for (size_t i = 0; i < call->command.count; i++) {
        const char *word = call->command.items[i];
        if (word[0] == '@' && pt_is_regular_file(word + 1)) {
            pt_bytes lines;
            PT_TRY(pt_read_file(word + 1, &call->arena, &lines));
            PT_TRY(pt_add_parts(&call->options, &call->arena, pt_string_of_bytes(lines), '\n'));
        } else {
            pt_words *list =
                word[0] == '-' || call->options.count ? &call->options : &call->launcher;
            PT_TRY_ALLOC(PT_PUSH(list, word));
        }
    }
    PT_TRY_ALLOC(PT_PUSH(&call->options, NULL));
    return NULL;
}

static pt_error *read_options(pt_invocation *call) {
    const char *const *words = call->options.items;
    for (size_t i = 0; words[i]; i++) {
        const char *value;
        if ((value = pt_take_option(words, &i, "--crate-name"))) {
            call->crate_name = value;
        } else if ((value = pt_take_option(words, &i, "--out-dir"))) {
            call->output_folder = value;
        } else if ((value = pt_take_option(words, &i, "--target"))) {
            call->target = value;
        } else if ((value = pt_take_option(words, &i, "--sysroot"))) {
            call->sysroot = value;
        } else if ((value = pt_take_option(words, &i, "--extern"))) {
            const char *path = strchr(value, '=');
            PT_TRY_ALLOC(!path || PT_PUSH(&call->libraries, path + 1));
        } else if ((value = pt_take_option(words, &i, "-C"))) {
            pt_string rest = pt_string_of(value);
            if (pt_consume_prefix(&rest, "extra-filename="))
                call->name_suffix = rest.data;
            else if (pt_consume_prefix(&rest, "instrument") || pt_consume_prefix(&rest, "profile"))
                call->instrumentation = PT_MAX(call->instrumentation, pt_instrumentation_in(value));
        }
    }
    return NULL;
}

static pt_error *find_origin(pt_invocation *call) {
    const char *given = pt_variable("CARGO_MANIFEST_DIR");
    if (!*given || !*pt_variable(PT_TARGET_VARIABLE))
        return NULL;
    const char *folder;
    PT_TRY(pt_resolve_path(given, &call->arena, &folder));
    const char *target;
    PT_TRY(pt_resolve_path(pt_variable(PT_TARGET_VARIABLE), &call->arena, &target));
    pt_string rest = pt_string_of(folder);
    if (strstr(pt_variable(PT_MEMBERS_VARIABLE), pt_digest_of_member(folder).text))
        call->origin = PT_OF_MEMBER;
    else if (pt_consume_prefix(&rest, target) && pt_consume_prefix(&rest, "/"))
        call->origin = PT_OF_SCRATCH;
    return NULL;
}

pt_error *pt_invocation_read(pt_invocation *call, const char *program,
                             const char *const *arguments) {
    call->name_suffix = "";
    PT_TRY_ALLOC(!program || PT_PUSH(&call->command, program));
    for (; *arguments; arguments++)
        PT_TRY_ALLOC(PT_PUSH(&call->command, *arguments));
    PT_TRY(split_command(call));
    if (!call->launcher.count)
        return pt_error_new(PT_ERROR_USAGE, "only Cargo calls this, during 'proftally run'");
    PT_TRY(read_options(call));
    return find_origin(call);
}

void pt_invocation_free(pt_invocation *call) {
    PT_VECTOR_FREE(&call->command);
    PT_VECTOR_FREE(&call->variables);
    PT_VECTOR_FREE(&call->launcher);
    PT_VECTOR_FREE(&call->options);
    PT_VECTOR_FREE(&call->libraries);
    PT_VECTOR_FREE(&call->runtime.flags);
    pt_arena_free(&call->arena);
}

pt_error *pt_find_runtime(pt_invocation *call) {
    PT_TRY(pt_recall_cargo_runtime(&call->runtime, &call->launcher, call->target, &call->arena));
    return pt_add_runtime_flags(call, "-L");
}

pt_error *pt_ask_compiler(pt_invocation *call) {
    return pt_ask_rustc_version(&call->launcher, &call->arena, &call->version);
}

pt_error *pt_add_option(pt_invocation *call, const char *option) {
    PT_TRY_ALLOC(!*option || pt_has_word(&call->options, option) ||
                 PT_PUSH(&call->command, option));
    return NULL;
}

pt_error *pt_add_runtime_flags(pt_invocation *call, const char *start) {
    const pt_words *flags = &call->runtime.flags;
    for (size_t i = 0; i < flags->count; i++)
        if (strncmp(flags->items[i], start, strlen(start)) == 0)
            PT_TRY(pt_add_option(call, flags->items[i]));
    return NULL;
}

/* rustup's targets for bare metal and WebAssembly have no runtime, and could not be linked. */
static pt_error *has_llvms_runtime(pt_invocation *call, const pt_words *rustc, bool *has) {
    const char *arguments[6] = {"--print=target-libdir"}, **next = arguments + 1;
    if (call->target)
        *next++ = "--target", *next++ = call->target;
    if (call->sysroot)
        *next++ = "--sysroot", *next++ = call->sysroot;
    pt_bytes folder;
    PT_TRY(pt_ask_quietly(rustc, arguments, &call->arena, &folder));
    const char *path = pt_arena_string(&call->arena, pt_trim(pt_string_of_bytes(folder)));
    PT_TRY_ALLOC(path);
    PT_SCOPED(pt_vector_release) pt_folder_entries entries = {0};
    PT_TRY(pt_demote_to_warning(NULL, pt_read_folder(path, &call->arena, &entries)));
    *has = false;
    for (size_t i = 0; i < entries.count; i++)
        *has |= pt_wildcard_matches("libprofiler_builtins-*", entries.items[i].name);
    return NULL;
}

pt_error *pt_add_instrumentation(pt_invocation *call, const pt_words *rustc) {
    if (call->instrumentation)
        return NULL;
    bool has_runtime = call->runtime.flags.count;
    PT_TRY(has_runtime ? NULL : has_llvms_runtime(call, rustc, &has_runtime));
    return has_runtime ? pt_add_option(call, "-Cinstrument-coverage") : NULL;
}

pt_error *pt_add_coverage_cfg(pt_invocation *call) {
    PT_TRY(pt_add_option(call, "--cfg=coverage"));
    if (call->version.is_nightly)
        PT_TRY(pt_add_option(call, "--cfg=coverage_nightly"));
    /* Only where Cargo checks the names: the option would turn that on, and is new in 1.80. */
    bool is_checked = pt_has_word(&call->options, "--check-cfg");
    return is_checked ? pt_add_option(call, "--check-cfg=cfg(coverage,coverage_nightly)") : NULL;
}

pt_error *pt_invocation_finish(pt_invocation *call) {
    PT_TRY_ALLOC(PT_PUSH(&call->command, NULL) && PT_PUSH(&call->variables, NULL));
    return NULL;
}

pt_error *pt_keep_binary(const char *path, pt_arena *arena, const char **name) {
    *name = NULL;
    pt_run_files run;
    PT_TRY(pt_find_enclosing_run(arena, &run));
    if (!run.folder)
        return NULL;
    PT_SCOPED(pt_object_close) pt_object object = {0};
    PT_TRY(pt_object_open(&object, path));
    PT_SCOPED(pt_output_free) pt_output text = {0};
    pt_put(&text, PT_KEPT_BINARY);
    if (object.images.count && object.images.items[0].build_id.size)
        pt_put_hex(&text, object.images.items[0].build_id);
    else
        pt_put_u64(&text, pt_md5(pt_string_of(path)) ^ (uint64_t)pt_modification_time(path));
    PT_TRY(pt_output_finish(&text));
    const char *kept_name = pt_arena_string(arena, pt_output_text(&text));
    const char *kept = kept_name ? pt_side_file(&run, kept_name, arena) : NULL;
    PT_TRY_ALLOC(kept);
    PT_TRY(pt_link_or_copy(path, kept));
    *name = kept_name;
    return NULL;
}
