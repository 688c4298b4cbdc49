/*
 * The tests that a change can affect. The index has the text that each test ran, so that text is
 * compared with the changed one, whichever commit it is from. In doubt, a test is selected.
 */
#include "base/path.h"
#include "base/pattern.h"
#include "base/text.h"
#include "coverage/impact/edits.h"
#include "coverage/impact/includes.h"
#include "coverage/select/selection.h"
#include "os/file.h"
#include "os/folder.h"

typedef struct {
    pt_test_choice *choice;
    const pt_impact_options *options;
    pt_include_graph includes;
    pt_constexpr_macros macros;
    pt_site_list sites;
} judge;

static void free_judge(judge *self) {
    pt_include_graph_free(&self->includes);
    pt_map_free(&self->macros.names);
    pt_site_list_free(&self->sites);
}

static pt_error *choose_all(const judge *self, const char *path, const char *why) {
    pt_test_choice *choice = self->choice;
    if (!choice->reason_for_all)
        PT_TRY_ALLOC(choice->reason_for_all =
                         pt_arena_format(&choice->arena, "%s %s",
                                         pt_relative_path(path, self->options->root).data, why));
    return NULL;
}

static pt_error *place_of(const judge *self, const char *folder, const char *path,
                          const char **place) {
    PT_SCOPED(pt_output_free) pt_output clean = {0};
    pt_put_clean_path(&clean, pt_string_of(folder), pt_string_of(path));
    PT_TRY(pt_output_finish(&clean));
    PT_TRY_ALLOC(*place = pt_arena_string(&self->choice->arena, pt_output_text(&clean)));
    return NULL;
}

static const pt_tested_file *versions_at(const judge *self, const char *place, size_t *count) {
    return pt_find_tested_file(self->choice->index, pt_relative_path(place, self->options->root),
                               count);
}

/* `own` may be the folder of an HTML report. */
static bool is_own_file(const char *own, const char *place) {
    const char *dot = strrchr(place, '.');
    if (!dot || !pt_is_listed(" html js css ", pt_string_of(dot + 1)) || !pt_is_folder(own))
        return pt_same_file(own, place);
    PT_SCOPED(pt_free_pointer) char *folder = pt_realpath(own), *real = pt_realpath(place);
    pt_string rest = pt_string_of(real ? real : "");
    return folder && pt_consume_prefix(&rest, folder) && *rest.data == '/';
}

static bool is_ignored(const judge *self, const char *place) {
    const pt_impact_options *options = self->options;
    for (size_t i = 0; i < options->own_files->count; i++)
        if (is_own_file(options->own_files->items[i], place))
            return true;
    for (size_t i = 0; i < options->ignored->count; i++)
        if (pt_project_glob_matches(options->changes->project, options->ignored->items[i], place))
            return true;
    return false;
}

static bool is_header(const char *path) {
    const char *dot = strrchr(path, '.');
    return !dot ||
           !pt_is_listed(" C c c++ cc ccm cpp cppm cu cxx cxxm hip m mm ", pt_string_of(dot + 1));
}

/* Data is read without running its file's code, and C++ runs initialisers that have no counters. */
static pt_error *choose_users(judge *self, const char *place, bool exports, const char *reason) {
    size_t count;
    const pt_tested_file *versions = versions_at(self, place, &count);
    for (size_t i = 0; i < count; i++) {
        bool is_closed = is_header(place); /* what it defines is judged in its includers */
        if (!exports && versions[i].source_hash && pt_ends_with(pt_string_of(place), ".c")) {
            PT_SCOPED(pt_lexed_text_free) pt_lexed_text text = {0};
            PT_TRY(pt_unpack_text(&versions[i], &text.source));
            PT_TRY(pt_lex_text(&text, place));
            is_closed = !pt_may_export_data(&text);
        }
        PT_TRY(pt_unpack_sites(self->choice->index, &versions[i], &self->sites));
        pt_choose_sites(self->choice, &self->sites, PT_SITE_LINE, PT_ALL_LINES, reason);
        pt_choose_sites(self->choice, &self->sites, is_closed ? PT_SITE_FUNCTION : PT_SITE_PROGRAM,
                        PT_ALL_LINES, reason);
    }
    return NULL;
}

static pt_error *header_exports(const char *place, bool *exports) {
    PT_SCOPED(pt_lexed_text_free) pt_lexed_text text = {0};
    PT_TRY(pt_source_read_path(&text.source, place));
    PT_TRY(pt_lex_text(&text, place));
    *exports |= pt_may_export_data(&text);
    return NULL;
}

/* For a change to macros, types, globals or signatures. */
static pt_error *choose_widely(judge *self, const char *place, bool exports, const char *why) {
    const char *root = self->options->root;
    if (self->choice->reason_for_all)
        return NULL;
    if (pt_language_of(place) == PT_LANGUAGE_RUST)
        return choose_all(self, place, why);
    const char *reason =
        pt_arena_format(&self->choice->arena, "%s %s", pt_relative_path(place, root).data, why);
    PT_TRY_ALLOC(reason);
    PT_SCOPED(pt_vector_release) pt_words includers = {0};
    PT_TRY(pt_is_folder(root) ? pt_find_includers(&self->includes, root, place, &includers) : NULL);
    size_t unit_count = !is_header(place), count;
    for (size_t i = 0; i < includers.count; i++) {
        const char *includer = includers.items[i];
        if (is_header(includer))
            PT_TRY(header_exports(includer, &exports));
        else if (versions_at(self, includer, &count))
            unit_count++;
        else if (!is_ignored(self, includer))
            return choose_all(self, includer, "includes what has changed, and has no coverage");
    }
    if (!unit_count) /* the compiler's command line may include it */
        return choose_all(self, place, why);
    for (size_t i = 0; i < includers.count; i++)
        PT_TRY(choose_users(self, includers.items[i], exports, reason));
    return choose_users(self, place, exports, reason);
}

static pt_error *judge_edits_of(judge *self, const char *place, const pt_tested_file *version,
                                pt_lexed_text *tested, pt_lexed_text *edited) {
    uint32_t wide_line = 0;
    PT_TRY(pt_unpack_sites(self->choice->index, version, &self->sites));
    PT_TRY(pt_choose_for_edits(self->choice, &self->macros, version->path, &self->sites, tested,
                               edited, &wide_line));
    if (!wide_line)
        return NULL;
    const char *why =
        pt_arena_format(&self->choice->arena,
                        "has changed at line %u, which may reach beyond a function", wide_line);
    PT_TRY_ALLOC(why);
    return choose_widely(self, place, pt_may_export_data(tested) || pt_may_export_data(edited),
                         why);
}

/* A build may copy a header, and will do so again. */
static pt_error *judge_edits(judge *self, const char *place, const pt_tested_file *version,
                             pt_lexed_text *tested, pt_lexed_text *edited) {
    PT_TRY(judge_edits_of(self, place, version, tested, edited));
    const pt_test_index *index = self->choice->index;
    for (const pt_tested_file *copy = index->files.items;
         copy < index->files.items + index->files.count; copy++) {
        if (copy == version || copy->source_hash != version->source_hash)
            continue;
        PT_TRY(place_of(self, self->options->root, copy->path, &place));
        PT_TRY(judge_edits_of(self, place, copy, tested, edited));
    }
    return NULL;
}

static pt_error *judge_change(judge *self, const char *place, const pt_tested_file *version,
                              const pt_changed_file *change) {
    PT_SCOPED(pt_lexed_text_free) pt_lexed_text tested = {0}, edited = {0};
    bool fits = false;
    if (version->source_hash) {
        PT_TRY(pt_unpack_text(version, &tested.source));
        PT_TRY(pt_find_other_side(change, &tested.source, &edited.source, &fits));
    }
    if (change->is_gone || !change->old_path || strcmp(change->old_path, change->path) != 0) {
        PT_TRY(pt_lex_text(&tested, place));
        PT_TRY(choose_widely(self, place, pt_may_export_data(&tested),
                             change->is_gone    ? "is deleted"
                             : change->old_path ? "is renamed"
                                                : "is new"));
    }
    if (fits)
        return change->is_gone || !change->old_path
                   ? NULL
                   : judge_edits(self, place, version, &tested, &edited);
    /* judge_working_tree sees all that differs from the version that was tested. */
    return self->options->is_working_tree && version->source_hash
               ? NULL
               : choose_widely(self, place, true, "was tested in another version than the diff's");
}

/* A diff's paths are relative to a folder that it does not name. */
static pt_error *locate(const judge *self, const char *path, bool may_have_prefix,
                        const char **place) {
    const pt_project *project = self->options->changes->project;
    const char *slash = may_have_prefix ? strchr(path, '/') : NULL;
    const char *const paths[] = {path, slash ? slash + 1 : NULL};
    const char *const folders[] = {project->root, project->current_folder, self->options->root};
    size_t count;
    for (size_t i = 0; i < (slash ? 2U : 1U); i++) {
        for (size_t j = 0; j < PT_COUNT_OF(folders); j++) {
            PT_TRY(place_of(self, folders[j], paths[i], place));
            if (versions_at(self, *place, &count) || (pt_is_regular_file(*place) && (i || !slash)))
                return NULL;
        }
    }
    return place_of(self, project->root, path, place);
}

static pt_error *judge_file(judge *self, const pt_changed_file *change) {
    if (change->is_gone && !change->patch_count) /* the entry of its new name tells of it */
        return NULL;
    /* An instrumented program leaves this wherever it runs, as in Meson's check of the compiler. */
    if (!change->old_path && pt_wildcard_matches("default*.profraw", pt_file_name_of(change->path)))
        return NULL;
    const char *place = NULL;
    size_t count;
    PT_TRY(locate(self, change->old_path ? change->old_path : change->path, !change->had_git_prefix,
                  &place));
    if (!versions_at(self, place, &count) && change->old_path && is_ignored(self, place))
        PT_TRY(locate(self, change->path, !change->had_git_prefix, &place));
    if (is_ignored(self, place))
        return NULL;
    if (!versions_at(self, place, &count))
        PT_TRY(locate(self, change->path, !change->had_git_prefix, &place));
    const pt_tested_file *versions = versions_at(self, place, &count);
    for (size_t i = 0; i < count; i++)
        PT_TRY(judge_change(self, place, &versions[i], change));
    return count && !change->lacks_lines
               ? NULL
               : choose_all(self, place, "has changed, and no test's coverage tells of it");
}

/* The index may be older than the commit that the changes start from. */
static pt_error *judge_working_tree(judge *self, const pt_tested_file *version) {
    const char *place = NULL;
    PT_TRY(place_of(self, self->options->root, version->path, &place));
    if (!version->source_hash || self->choice->reason_for_all || is_ignored(self, place))
        return NULL;
    if (!pt_is_regular_file(place))
        return choose_users(self, place, false, "a source that it ran is gone");
    PT_SCOPED(pt_lexed_text_free) pt_lexed_text tested = {0}, edited = {0};
    uint64_t hash = 0;
    PT_TRY(pt_source_read_path(&edited.source, place));
    PT_TRY(pt_source_hash(&edited.source, &hash));
    if (hash == version->source_hash)
        return NULL;
    PT_TRY(pt_unpack_text(version, &tested.source));
    return judge_edits(self, place, version, &tested, &edited);
}

static pt_error *add_doubtful_tests(pt_test_choice *choice) {
    for (size_t i = 0; i < choice->index->tests.count; i++) {
        const pt_test *test = &choice->index->tests.items[i];
        if (!*test->name && choice->reasons[i] && !choice->reason_for_all)
            PT_TRY_ALLOC(choice->reason_for_all = pt_arena_format(
                             &choice->arena, "%s, and ran outside the tests", choice->reasons[i]));
        if (!choice->reasons[i])
            choice->reasons[i] = test->outcome == PT_TEST_FAILED    ? "it has failed"
                                 : test->outcome == PT_TEST_SKIPPED ? "it was skipped"
                                 : test->is_partial                 ? "what it runs is not known"
                                                                    : NULL;
    }
    return NULL;
}

pt_error *pt_choose_affected(pt_test_choice *choice, const pt_impact_options *options) {
    PT_SCOPED(free_judge) judge self = {.choice = choice, .options = options};
    self.macros = (pt_constexpr_macros){&self.includes,
                                        .root = pt_is_folder(options->root) ? options->root : NULL};
    const pt_changes *changes = options->changes;
    for (size_t i = 0; i < changes->diff.files.count; i++)
        PT_TRY(judge_file(&self, &changes->diff.files.items[i]));
    for (size_t i = 0; options->is_working_tree && i < choice->index->files.count; i++)
        PT_TRY(judge_working_tree(&self, &choice->index->files.items[i]));
    return add_doubtful_tests(choice);
}
