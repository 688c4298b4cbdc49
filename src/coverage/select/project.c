#include "coverage/select/project.h"

#include "base/path.h"
#include "coverage/select/lexer.h"
#include "os/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>

/* /usr/src is missing on purpose: containers keep their projects there. */
static const char *const system_prefixes[] = {
    "/usr/include/",       "/usr/lib",         "/usr/local/include/", "/usr/local/lib",
    "/usr/share/",         "/nix/store/",      "/opt/homebrew/",      "/opt/rocm",
    "/usr/local/cuda",     "/rustc/",          "/rust/deps/",         "/Library/Developer/",
    "/Applications/Xcode", "/msys64/mingw64/", "/msys64/ucrt64/",     "/msys64/clang64/",
};

static const char *const vendor_folders[] = {"/3rdparty/", "/third_party/", "/third-party/",
                                             "/thirdparty/", "/vendor/"};

static const char *const dependency_folders[] = {
    "/_deps/",        "/node_modules/",  "/vcpkg_installed/", "/.conan/",      "/.conan2/",
    "/registry/src/", "/git/checkouts/", "/lib/rustlib/",     "/include/c++/", "/lib/clang/",
    "/sysroot/usr/",  "/Windows Kits/",  "/VC/Tools/MSVC/",
};

static const char *as_folder(pt_project *project, const char *base, const char *path) {
    PT_SCOPED(pt_output_free) pt_output clean = {0};
    pt_put_clean_path(&clean, pt_string_of(base), pt_string_of(path));
    if (!clean.size || clean.data[clean.size - 1] != '/')
        pt_put_char(&clean, '/');
    return clean.error_number
               ? NULL
               : pt_arena_string(&project->arena, (pt_string){clean.data, clean.size});
}

/* The nearest folder at or above `folder` that is under version control; empty if none is. */
static pt_string find_checkout(pt_string folder) {
    static const char *const marks[] = {".git", ".hg", ".jj", ".svn"};
    for (; folder.size > pt_root_size(folder);
         folder = pt_folder_of((pt_string){folder.data, folder.size - 1})) {
        for (size_t i = 0; i < PT_COUNT_OF(marks); i++) {
            char path[PT_PATH_LIMIT];
            snprintf(path, sizeof path, "%.*s%s", PT_STRING_ARGS(folder), marks[i]);
            if (pt_exists(path))
                return folder;
        }
    }
    return (pt_string){0};
}

pt_error *pt_project_locate(pt_project *project, const char *root) {
    PT_SCOPED(pt_free_pointer) char *current = pt_current_folder();
    if (!current)
        return pt_error_system(errno, "the current folder");
    PT_TRY_ALLOC(project->current_folder = as_folder(project, "", current));
    pt_string checkout = find_checkout(pt_string_of(project->current_folder));
    project->root_is_known = root || checkout.size;
    if (root)
        project->root = as_folder(project, current, root);
    else
        project->root =
            checkout.size ? pt_arena_string(&project->arena, checkout) : project->current_folder;
    PT_TRY_ALLOC(project->root);

    /* A root that the user names may exist only on the machine that built the binaries. */
    const char *real = NULL;
    PT_TRY(pt_resolve_path(project->root, &project->arena, &real));
    PT_TRY_ALLOC(project->real_root = as_folder(project, "", real));
    return NULL;
}

void pt_project_free(pt_project *project) { pt_arena_free(&project->arena); }

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_under(const char *path, const char *root) {
    return pt_relative_path(path, root).data != path;
}

bool pt_project_contains(const pt_project *project, const char *path) {
    return !pt_is_absolute_path(pt_string_of(path)) || is_under(path, project->root) ||
           is_under(path, project->real_root);
}

/* The project itself may lie in a folder with one of those names, so that much is passed over. */
static size_t shared_size(const pt_project *project, const char *path) {
    pt_string whole = pt_string_of(path);
    return PT_MAX(pt_common_folder(pt_string_of(project->root), whole).size,
                  pt_common_folder(pt_string_of(project->real_root), whole).size);
}

static bool is_in_vendor_folder(const char *path, size_t shared) {
    const char *rest = shared ? path + shared - 1 : path;
    for (size_t i = 0; i < PT_COUNT_OF(vendor_folders); i++) {
        const char *found = strstr(rest, vendor_folders[i]), *sources = strstr(rest, "/src/");
        /* In a crate's sources it is a module's name, unless it holds another crate. */
        bool is_module = found && sources && sources < found && !strstr(found, "/src/") &&
                         pt_language_of(path) == PT_LANGUAGE_RUST;
        if ((found && !is_module) || starts_with(path, vendor_folders[i] + 1))
            return true;
    }
    return false;
}

bool pt_is_vendored(const pt_project *project, const char *path) {
    return pt_project_contains(project, path) &&
           is_in_vendor_folder(path, shared_size(project, path));
}

bool pt_is_dependency(const pt_project *project, const char *path) {
    size_t shared = shared_size(project, path);
    if (is_in_vendor_folder(path, shared))
        return true;
    const char *rest = shared ? path + shared - 1 : path;
    for (size_t i = 0; i < PT_COUNT_OF(dependency_folders); i++)
        if (strstr(rest, dependency_folders[i]) || starts_with(path, dependency_folders[i] + 1))
            return true;
    const char *from_root = pt_without_drive(pt_string_of(path)).data;
    for (size_t i = 0; i < PT_COUNT_OF(system_prefixes); i++)
        if (starts_with(from_root, system_prefixes[i]) &&
            rest < from_root + strlen(system_prefixes[i]) - 1)
            return true;
    return false;
}

const char *pt_project_base(pt_project *project, const pt_coverage *coverage) {
    pt_string common = {0};
    for (size_t i = 0; i < coverage->files.count; i++) {
        const char *path = coverage->files.items[i]->local_path;
        if (!pt_is_rooted(path) || pt_is_dependency(project, path))
            continue;
        if (project->root_is_known && pt_project_contains(project, path))
            return is_under(path, project->root) ? project->root : project->real_root;
        common = pt_common_folder(common.data ? common : pt_string_of(path), pt_string_of(path));
    }
    if (common.size <= pt_root_size(common))
        return project->root;
    /* From a build folder beside the sources, this is the folder above both. */
    pt_string with_current = pt_common_folder(common, pt_string_of(project->current_folder));
    pt_string parent =
        pt_folder_of((pt_string){project->current_folder, strlen(project->current_folder) - 1});
    bool is_near =
        with_current.size > pt_root_size(with_current) && with_current.size >= parent.size;
    return pt_arena_string(&project->arena, is_near ? with_current : common);
}
