/* Which of a workspace's sources count. */
#include "workflow/cargo/cargo.h"

#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"

static pt_error *add_glob(pt_words *globs, pt_arena *arena, pt_string path) {
    PT_SCOPED(pt_output_free) pt_output glob = {0};
    pt_put_glob_literal(&glob, path);
    PT_TRY(pt_output_finish(&glob));
    return pt_add_word(globs, arena, "%.*s", PT_STRING_ARGS(pt_output_text(&glob)));
}

/* Whether `path` is `place` or lies in it. */
static bool is_within(const char *path, pt_string place) {
    return strncmp(path, place.data, place.size) == 0 &&
           (!path[place.size] || path[place.size] == '/');
}

static pt_string folder_of(const char *path) {
    pt_string folder = pt_folder_of(pt_string_of(path));
    return (pt_string){folder.data, folder.size ? folder.size - 1 : 0};
}

static bool holds_product(const pt_cargo_package *package, pt_string place) {
    for (size_t i = 0; i < package->target_count; i++)
        if (package->targets[i].is_product && is_within(package->targets[i].source, place))
            return true;
    return false;
}

/* Whether a library or program of another package is there; with `selected`, of a selected one. */
static bool holds_other(const pt_cargo_workspace *workspace, const pt_cargo_package *package,
                        pt_string place, bool selected) {
    for (size_t i = 0; i < workspace->packages.count; i++) {
        const pt_cargo_package *other = &workspace->packages.items[i];
        if (other != package && (other->is_selected || !selected) && holds_product(other, place))
            return true;
    }
    return false;
}

/* A package's folder, or if others lie within it, as much as is its own. */
static pt_error *add_package(const pt_cargo_workspace *workspace, const pt_cargo_package *package,
                             pt_words *globs, pt_arena *arena) {
    if (!holds_other(workspace, package, pt_string_of(package->folder), false))
        return add_glob(globs, arena, pt_string_of(package->folder));
    for (size_t i = 0; i < package->target_count; i++) {
        const pt_cargo_target *target = &package->targets[i];
        pt_string place = folder_of(target->source);
        if (holds_other(workspace, package, place, false))
            place = pt_string_of(target->source);
        if (target->is_product && !holds_other(workspace, package, place, false))
            PT_TRY(add_glob(globs, arena, place));
    }
    return NULL;
}

/*
 * A member that lies among the tests or examples of a selected package is one of them. It counts
 * only if it is asked for without that package.
 */
static pt_error *add_test(const pt_cargo_workspace *workspace, const pt_cargo_package *package,
                          pt_string place, const pt_cargo_sources *globs) {
    bool counts = holds_product(package, place) ||
                  (!package->is_selected && holds_other(workspace, package, place, true));
    return counts ? NULL : add_glob(globs->tests, globs->arena, place);
}

static pt_error *add_tests(const pt_cargo_workspace *workspace, const pt_cargo_package *package,
                           const pt_cargo_sources *globs) {
    static const char *const names[] = {"tests", "benches", "examples"};
    size_t first = globs->tests->count;
    for (size_t i = 0; i < PT_COUNT_OF(names); i++) {
        const char *folder = pt_arena_format(globs->arena, "%s/%s", package->folder, names[i]);
        PT_TRY_ALLOC(folder);
        PT_TRY(pt_is_folder(folder) ? add_test(workspace, package, pt_string_of(folder), globs)
                                    : NULL);
    }
    size_t folder_count = globs->tests->count - first;
    for (size_t i = 0; i < package->target_count; i++) {
        const char *source = package->targets[i].source;
        pt_string place = pt_string_of(source);
        if (folder_count &&
            pt_first_glob(&(pt_words){globs->tests->items + first, folder_count, 0}, place))
            continue;
        /* A crate whose root is NAME/main.rs has its modules beside it. */
        if (pt_ends_with(place, "/main.rs") && !holds_product(package, folder_of(source)))
            place = folder_of(source);
        PT_TRY(add_test(workspace, package, place, globs));
    }
    return NULL;
}

static bool holds_member(const pt_cargo_workspace *workspace, const char *folder) {
    for (size_t i = 0; i < workspace->packages.count; i++)
        if (is_within(workspace->packages.items[i].folder, pt_string_of(folder)))
            return true;
    return false;
}

/* A package in a member's folder that is no member itself, such as cargo-fuzz's, is never built. */
static pt_error *add_strangers(const pt_cargo_workspace *workspace, const char *folder,
                               const pt_cargo_sources *globs) {
    PT_SCOPED(pt_vector_release) pt_folder_entries entries = {0};
    PT_TRY(pt_read_folder(folder, globs->arena, &entries));
    for (size_t i = 0; i < entries.count; i++) {
        const char *inner = pt_arena_format(globs->arena, "%s/%s", folder, entries.items[i].name);
        const char *manifest = inner ? pt_arena_format(globs->arena, "%s/Cargo.toml", inner) : NULL;
        PT_TRY_ALLOC(manifest);
        if (pt_is_regular_file(manifest) && !holds_member(workspace, inner))
            PT_TRY(add_glob(globs->generated, globs->arena, pt_string_of(inner)));
    }
    return NULL;
}

pt_error *pt_cargo_classify_sources(const pt_cargo_build *build, const pt_cargo_sources *globs) {
    const pt_cargo_workspace *workspace = &build->workspace;
    for (size_t i = 0; i < workspace->packages.count; i++) {
        const pt_cargo_package *package = &workspace->packages.items[i];
        PT_TRY(add_package(workspace, package,
                           package->is_selected ? globs->selected : globs->unselected,
                           globs->arena));
        PT_TRY(add_tests(workspace, package, globs));
        PT_TRY(add_strangers(workspace, package->folder, globs));
    }
    for (size_t i = 0; i < build->folders.count; i++) {
        const char *real;
        PT_TRY(pt_resolve_path(build->folders.items[i], globs->arena, &real));
        PT_TRY(add_glob(globs->generated, globs->arena, pt_string_of(real)));
        PT_TRY(add_glob(globs->generated, globs->arena, pt_string_of(build->folders.items[i])));
    }
    /* Where rustdoc writes the doctests that it merges into one program. */
    return pt_add_word(globs->generated, globs->arena, "**/rustdoctest*/doctest_*.rs");
}
