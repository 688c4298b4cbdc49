#include "coverage/select/selection.h"

#include "base/path.h"
#include "os/file.h"

#include <limits.h>
#include <stdio.h>

pt_error *pt_selection_prepare(pt_selection *selection) {
    const pt_selection_settings *settings = selection->settings;
    selection->is_confined = selection->project->root_is_known;
    for (size_t i = 0; i < settings->ignored.count; i++)
        PT_TRY(pt_patterns_add(&selection->ignored, settings->ignored.items[i]));
    return NULL;
}

void pt_selection_free(pt_selection *selection) {
    PT_VECTOR_FREE(&selection->generated);
    PT_VECTOR_FREE(&selection->tests);
    pt_patterns_free(&selection->ignored);
    pt_test_modules_free(&selection->test_modules);
    pt_arena_free(&selection->arena);
}

/* The folders above the project are not the glob's business, whatever their names. */
bool pt_project_glob_matches(const pt_project *project, const char *glob, const char *path) {
    pt_string inside = pt_relative_path(path, project->root);
    if (!pt_is_rooted(glob)) {
        pt_string here = pt_relative_path(path, project->current_folder);
        return pt_glob_matches(glob, inside) || (here.data != path && pt_glob_matches(glob, here));
    }
    char real[PT_PATH_LIMIT];
    /* As in .gitignore, a slash in front may also stand for the project's root. */
    snprintf(real, sizeof real, "/%s", inside.data);
    if (inside.data != path && pt_glob_matches(glob, pt_string_of(real)))
        return true;
    snprintf(real, sizeof real, "%s%s", inside.data == path ? "" : project->real_root, inside.data);
    return pt_glob_matches(glob, pt_string_of(path)) || pt_glob_matches(glob, pt_string_of(real));
}

static const char *first_match(const pt_selection *self, const pt_words *globs, const char *path) {
    for (size_t i = 0; i < globs->count; i++)
        if (pt_project_glob_matches(self->project, globs->items[i], path))
            return globs->items[i];
    return NULL;
}

/* A glob that names a vendored folder asks for it. One that merely matches it does not. */
static bool is_asked_for(const pt_selection *self, const char *path) {
    const pt_words *globs = &self->settings->included;
    for (size_t i = 0; i < globs->count; i++) {
        char folder[PT_PATH_LIMIT];
        snprintf(folder, sizeof folder, "%s/", globs->items[i]);
        if (pt_is_dependency(self->project, folder) &&
            pt_project_glob_matches(self->project, globs->items[i], path))
            return true;
    }
    return false;
}

bool pt_is_foreign(const pt_selection *selection, const char *path) {
    return (pt_is_dependency(selection->project, path) && !is_asked_for(selection, path)) ||
           first_match(selection, &selection->generated, path);
}

static pt_error *find_reason(pt_selection *self, const char *path, bool has_defaults,
                             const char **reason) {
    const pt_selection_settings *settings = self->settings;
    const char *glob = first_match(self, &settings->excluded, path);
    if (glob)
        PT_TRY_ALLOC(*reason = pt_arena_format(&self->arena, "--exclude=%s",
                                               pt_relative_path(glob, self->project->root).data));
    else if (settings->included.count && !first_match(self, &settings->included, path))
        *reason = "no --include matches";
    else if (pt_patterns_match(&self->ignored, pt_string_of(path)))
        *reason = "--ignore-filename-regex";
    if (*reason || self->include_tests || !has_defaults)
        return NULL;
    bool is_test_module = false;
    if (first_match(self, &self->tests, path))
        *reason = PT_TEST_TARGET_REASON;
    else if (pt_language_of(path) == PT_LANGUAGE_RUST)
        PT_TRY(pt_is_test_module(&self->test_modules, path, self->project->root, &is_test_module));
    *reason = is_test_module ? "#[cfg(test)]" : *reason;
    return NULL;
}

pt_error *pt_judge_file(pt_selection *selection, const char *path, bool was_judged,
                        pt_file_verdict *verdict, const char **reason) {
    *reason = NULL;
    *verdict = PT_FILE_IS_FOREIGN;
    bool has_defaults = !was_judged && !selection->settings->all_sources;
    if (has_defaults && pt_is_foreign(selection, path)) {
        if (pt_is_vendored(selection->project, path) &&
            !first_match(selection, &selection->generated, path)) {
            *verdict = PT_FILE_IS_EXCLUDED;
            *reason = "in a folder for vendored code";
        }
        return NULL;
    }
    PT_TRY(find_reason(selection, path, has_defaults, reason));
    bool is_outside =
        has_defaults && selection->is_confined && !pt_project_contains(selection->project, path);
    if (is_outside)
        *verdict = *reason ? PT_FILE_IS_FOREIGN : PT_FILE_IS_OUTSIDE;
    else
        *verdict = *reason ? PT_FILE_IS_EXCLUDED : PT_FILE_COUNTS;
    return NULL;
}
