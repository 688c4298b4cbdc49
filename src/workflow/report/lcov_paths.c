#include "workflow/report/lcov_paths.h"

#include "base/path.h"
#include "os/file.h"
#include "os/git.h"

/* Sets `*found` if `relative` leads from `folder` to a file. */
static pt_error *try_folder(pt_lcov_paths *self, pt_string folder, const char *relative,
                            const char **found) {
    self->path.size = 0;
    pt_put_clean_path(&self->path, folder, pt_string_of(relative));
    pt_put_char(&self->path, '\0');
    PT_TRY(pt_output_finish(&self->path));
    *found = pt_is_regular_file(self->path.data) ? self->path.data : NULL;
    return NULL;
}

/*
 * The tools of a package write paths from its folder, into a file there or in a folder below. One
 * that lies outside a checkout was copied there, or made for another checkout.
 */
static pt_error *try_folders_above(pt_lcov_paths *self, const char *input, const char *relative,
                                   const char **found) {
    const pt_project *project = self->locator->project;
    if (input != self->input)
        PT_TRY(pt_resolve_path(self->input = input, &self->arena, &self->real_input));
    pt_string folder = pt_folder_of(pt_string_of(self->real_input));
    for (unsigned level = 0; folder.size && !*found; level++) {
        if (!pt_is_in_folder(folder, pt_string_of(project->real_root)) &&
            (project->root_is_known || level > 1))
            break;
        PT_TRY(try_folder(self, folder, relative, found));
        folder = pt_folder_of((pt_string){folder.data, folder.size - 1});
    }
    return NULL;
}

static pt_error *refuse_ambiguity(pt_lcov_paths *self, const char *relative) {
    const pt_project *project = self->locator->project;
    const char *found = NULL;
    PT_TRY(try_folder(self, pt_string_of(project->root), relative, &found));
    PT_TRY(found ? NULL
                 : try_folder(self, pt_string_of(project->current_folder), relative, &found));
    if (found || self->is_baseline || pt_is_dependency(project, relative))
        return NULL;
    PT_SCOPED(pt_vector_release) pt_words files = {0};
    PT_TRY(pt_list_files_ending(self->locator, relative, &files));
    if (files.count < 2)
        return NULL;
    return pt_error_advise(pt_error_new(PT_ERROR_NOT_FOUND, "SF:%s could be %s or %s", relative,
                                        files.items[0], files.items[1]),
                           "move the file into the folder that its paths start from, or add "
                           "--path-equivalence=FROM,TO");
}

static pt_error *place_relative(pt_lcov_paths *self, const char *input, const char **path) {
    PT_SCOPED(pt_output_free) pt_output relative = {0};
    pt_put_portable_path(&relative, pt_string_of(*path));
    pt_put_char(&relative, '\0');
    PT_TRY(pt_output_finish(&relative));
    const char *found = NULL;
    PT_TRY(try_folders_above(self, input, relative.data, &found));
    *path = found ? found : *path;
    return found ? NULL : refuse_ambiguity(self, relative.data);
}

/* There are none to map unless the project is the top of one. */
static void list_worktrees(pt_lcov_paths *self) {
    const char *root = self->locator->project->real_root;
    self->has_asked_git = true;
    pt_error_free(pt_git_worktrees(root, &self->arena, &self->worktrees));
    for (size_t i = 0; i < self->worktrees.count; i++)
        if (strcmp(self->worktrees.items[i], root) == 0)
            return;
    self->worktrees.count = 0;
}

/* A path into another working tree of the repository stands for the same file in this one. */
static pt_error *place_absolute(pt_lcov_paths *self, const char **path) {
    const pt_project *project = self->locator->project;
    if (!project->root_is_known || pt_project_contains(project, *path) ||
        pt_is_dependency(project, *path) || !pt_is_regular_file(*path))
        return NULL;
    if (!self->has_asked_git)
        list_worktrees(self);
    const char *real = NULL;
    PT_TRY(pt_resolve_path(*path, &self->arena, &real));
    size_t root_size = 0; /* one tree may lie in another */
    for (size_t i = 0; i < self->worktrees.count; i++)
        if (pt_is_in_folder(pt_string_of(real), pt_string_of(self->worktrees.items[i])))
            root_size = PT_MAX(root_size, strlen(self->worktrees.items[i]));
    if (root_size)
        PT_TRY_ALLOC(*path =
                         pt_arena_format(&self->arena, "%s%s", project->root, real + root_size));
    return NULL;
}

pt_error *pt_place_lcov_source(void *context, const char *input, const char **path) {
    if (pt_is_rooted(*path))
        return place_absolute(context, path);
    return pt_is_windows_path(pt_string_of(*path)) ? NULL : place_relative(context, input, path);
}

void pt_lcov_paths_free(pt_lcov_paths *paths) {
    PT_VECTOR_FREE(&paths->worktrees);
    pt_output_free(&paths->path);
    pt_arena_free(&paths->arena);
}
