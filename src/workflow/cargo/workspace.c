#include "workflow/cargo/workspace.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "os/file.h"
#include "os/process.h"
#include "workflow/run/ask.h"

/* A package is given as NAME, NAME@VERSION, a glob, or the URL that is its id. */
static bool names_package(const char *spec, const char *name, const char *id) {
    if (strstr(spec, "://")) {
        const char *url = strstr(id, spec);
        return url && strchr("#@)", url[strlen(spec)]);
    }
    PT_SCOPED(pt_free_pointer) char *glob = pt_strndup(spec, strcspn(spec, "@:"));
    return glob && pt_wildcard_matches(glob, name);
}

static bool any_names_package(const pt_words *specs, const char *name, const char *id) {
    for (size_t i = 0; i < specs->count; i++)
        if (names_package(specs->items[i], name, id))
            return true;
    return false;
}

static bool has_text(const cJSON *array, const char *text) {
    const cJSON *item;
    cJSON_ArrayForEach(item, array) {
        if (cJSON_IsString(item) && strcmp(item->valuestring, text) == 0)
            return true;
    }
    return false;
}

static bool is_selected(const pt_cargo_command *command, const cJSON *metadata, const char *name,
                        const char *id) {
    if (command->all_packages)
        return !any_names_package(&command->excluded_packages, name, id);
    if (command->packages.count)
        return any_names_package(&command->packages, name, id);
    const cJSON *defaults = pt_json_member(metadata, "workspace_default_members");
    return !defaults || has_text(defaults, id); /* Cargo tells them from 1.71 on */
}

static pt_error *incomplete_metadata(void) {
    return pt_error_new(PT_ERROR_MALFORMED, "cannot understand what 'cargo metadata' prints");
}

static pt_error *read_targets(const cJSON *targets, pt_arena *arena, pt_cargo_package *package) {
    PT_TRY_ALLOC(package->targets =
                     PT_ARENA_NEW(arena, pt_cargo_target, (size_t)cJSON_GetArraySize(targets)));
    const cJSON *json;
    cJSON_ArrayForEach(json, targets) {
        const char *source = pt_json_text(json, "src_path");
        const cJSON *kinds = pt_json_member(json, "kind");
        if (!source)
            return incomplete_metadata();
        pt_cargo_target *target = &package->targets[package->target_count++];
        PT_TRY(pt_resolve_path(source, arena, &target->source));
        target->is_product = !has_text(kinds, "test") && !has_text(kinds, "bench") &&
                             !has_text(kinds, "example") && !has_text(kinds, "custom-build");
    }
    return NULL;
}

static pt_error *read_metadata(const pt_cargo_command *command, const cJSON *metadata,
                               pt_cargo_workspace *workspace) {
    pt_arena *arena = &workspace->arena;
    const char *target = pt_json_text(metadata, "target_directory");
    const char *build = pt_json_text(metadata, "build_directory");
    if (!target)
        return incomplete_metadata();
    PT_TRY_ALLOC(workspace->target_folder = pt_arena_string(arena, pt_string_of(target)));
    if (build && strcmp(build, target) != 0)
        PT_TRY_ALLOC(workspace->build_folder = pt_arena_string(arena, pt_string_of(build)));

    const cJSON *packages = pt_json_member(metadata, "packages");
    const cJSON *json;
    cJSON_ArrayForEach(json, packages) {
        const char *name = pt_json_text(json, "name");
        const char *id = pt_json_text(json, "id");
        const char *manifest = pt_json_text(json, "manifest_path");
        if (!name || !id || !manifest)
            return incomplete_metadata();
        pt_cargo_package package = {.is_selected = is_selected(command, metadata, name, id)};
        const char *folder = pt_arena_string(arena, pt_folder_of(pt_string_of(manifest)));
        PT_TRY_ALLOC(folder);
        PT_TRY(pt_resolve_path(folder, arena, &package.folder));
        PT_TRY(read_targets(pt_json_member(json, "targets"), arena, &package));
        PT_TRY_ALLOC(PT_PUSH(&workspace->packages, package));
    }
    return NULL;
}

pt_instrumentation pt_instrumentation_in(const char *flags) {
    if (pt_wildcard_matches("*profile[-_]generate*", flags))
        return PT_INSTRUMENTED_FOR_PGO;
    static const char *const refusals[] = {"*instrument[-_]coverage=[n0]*",
                                           "*instrument[-_]coverage=off*",
                                           "*instrument[-_]coverage=false*"};
    bool is_on = pt_wildcard_matches("*instrument[-_]coverage*", flags);
    for (size_t i = 0; i < PT_COUNT_OF(refusals); i++)
        is_on &= !pt_wildcard_matches(refusals[i], flags);
    return is_on ? PT_INSTRUMENTED_FOR_COVERAGE : PT_NOT_INSTRUMENTED;
}

/* `table` is [build] or [target.X]. Its rustflags are one text or a list of them. */
static pt_instrumentation instrumentation_in_table(const cJSON *table) {
    PT_SCOPED(pt_free_pointer) char *flags =
        cJSON_PrintUnformatted(pt_json_member(table, "rustflags"));
    return pt_instrumentation_in(flags ? flags : "");
}

static pt_instrumentation users_instrumentation(const cJSON *config) {
    const char *flags = getenv("CARGO_ENCODED_RUSTFLAGS");
    if (flags || (flags = getenv("RUSTFLAGS")))
        return pt_instrumentation_in(flags); /* these replace all others */
    pt_instrumentation most = instrumentation_in_table(pt_json_member(config, "build"));
    const cJSON *targets = pt_json_member(config, "target");
    const cJSON *table;
    cJSON_ArrayForEach(table, targets) { most = PT_MAX(most, instrumentation_in_table(table)); }
    for (const char *const *variable = pt_environment(); *variable; variable++)
        if (pt_wildcard_matches("CARGO_BUILD_RUSTFLAGS=*", *variable) ||
            pt_wildcard_matches("CARGO_TARGET_*_RUSTFLAGS=*", *variable))
            most = PT_MAX(most, pt_instrumentation_in(*variable));
    return most;
}

const char *pt_cargo_triple(const pt_cargo_command *command, const cJSON *config) {
    const char *triple = command->triple ? command->triple : getenv("CARGO_BUILD_TARGET");
    const cJSON *usual = pt_json_member(pt_json_member(config, "build"), "target");
    if (!triple)
        triple = cJSON_GetStringValue(cJSON_IsArray(usual) ? usual->child : usual);
    return triple && strcmp(triple, "host-tuple") != 0 ? triple : NULL;
}

const char *pt_locate_configured(const char *path, pt_arena *arena) {
    PT_SCOPED(pt_free_pointer) char *current = pt_realpath(".");
    bool is_relative = !pt_is_rooted(path) && pt_file_name_of(path) != path;
    for (char *end = is_relative && current ? strchr(current, '\0') : NULL; end;
         end = strrchr(current, '/')) {
        *end = '\0';
        const char *found = pt_arena_format(arena, "%s/%s", current, path);
        if (!found || pt_may_run(found))
            return found;
    }
    return pt_arena_string(arena, pt_string_of(path));
}

/* The variable wins over the setting, and an empty value stands for none. */
static pt_error *read_tool(const cJSON *config, const char *key, const char *variable,
                           const char *setting_variable, pt_arena *arena, const char **tool) {
    const char *value = getenv(variable);
    value = value ? value : getenv(setting_variable);
    value = value ? value : pt_json_text(pt_json_member(config, "build"), key);
    if (value && *value)
        PT_TRY_ALLOC(*tool = pt_locate_configured(value, arena));
    return NULL;
}

/*
 * Cargo has no stable way to print its settings. If this one goes, the environment still counts,
 * and the stand-in for rustc still sees flags that are already there.
 */
static pt_error *ask_for_config(const pt_cargo_command *command, pt_arena *arena, pt_bytes *text) {
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    PT_TRY_ALLOC(pt_copy_words(&words, &command->launcher, arena));
    PT_TRY(pt_add_parts(&words, arena, pt_string_of("-Zunstable-options config get --format=json"),
                        ' '));
    PT_TRY_ALLOC(PT_PUSH(&words, NULL));
    return pt_run_capturing(words.items, (const char *[]){"RUSTC_BOOTSTRAP=1", NULL}, arena, text,
                            &(pt_bytes){0}, &(bool){false});
}

static pt_error *read_config(const pt_cargo_command *command, pt_cargo_workspace *workspace) {
    pt_arena *arena = &workspace->arena;
    PT_TRY(ask_for_config(command, arena, &workspace->settings));
    PT_SCOPED(pt_json_free) cJSON *config = pt_json_parse(workspace->settings);
    const char *triple = pt_cargo_triple(command, config);
    PT_TRY_ALLOC(!triple || (workspace->triple = pt_arena_string(arena, pt_string_of(triple))));
    workspace->instrumentation = users_instrumentation(config);
    PT_TRY(read_tool(config, "rustc-wrapper", "RUSTC_WRAPPER", "CARGO_BUILD_RUSTC_WRAPPER", arena,
                     &workspace->rustc_wrapper));
    return read_tool(config, "rustdoc", "RUSTDOC", "CARGO_BUILD_RUSTDOC", arena,
                     &workspace->rustdoc);
}

pt_error *pt_cargo_ask(const pt_cargo_command *command, pt_cargo_workspace *workspace) {
    const char *arguments[] = {"metadata",
                               "--no-deps",
                               "--format-version=1",
                               command->manifest_path ? "--manifest-path" : NULL,
                               command->manifest_path,
                               NULL};
    pt_bytes text;
    PT_TRY(pt_ask_quietly(&command->launcher, arguments, &workspace->arena, &text));
    if (!text.size)
        return NULL;
    PT_SCOPED(pt_json_free) cJSON *metadata = pt_json_parse(text);
    PT_TRY(read_metadata(command, metadata, workspace));
    return read_config(command, workspace);
}

void pt_cargo_workspace_free(pt_cargo_workspace *workspace) {
    PT_VECTOR_FREE(&workspace->packages);
    pt_arena_free(&workspace->arena);
}
