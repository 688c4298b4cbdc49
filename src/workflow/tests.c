#include "workflow/tests.h"

#include "base/path.h"
#include "base/text.h"
#include "coverage/impact/survey.h"
#include "coverage/import/snapshot.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "report/demangle.h"
#include "workflow/report/outputs.h"
#include "workflow/run_record.h"

#include <ctype.h>

#define KEPT_TESTS PT_TEMPORARY_PREFIX "tests"

void pt_test_answer_free(pt_test_answer *answer) {
    pt_test_index_free(&answer->index);
    pt_choice_free(&answer->choice);
    PT_VECTOR_FREE(&answer->order);
    pt_project_free(&answer->project);
}

const char *pt_kept_tests_path(const char *folder, pt_arena *arena) {
    return pt_arena_format(arena, "%s/" KEPT_TESTS, folder);
}

static pt_error *add_snapshot(const char *path, pt_test_index *sum) {
    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    PT_SCOPED(pt_test_index_free) pt_test_index index = {0};
    pt_bytes contents;
    PT_SCOPED(pt_file_close) pt_file file = {0};
    PT_TRY(pt_file_open(&file, path));
    PT_TRY(pt_file_load_all(&file, 0, &scratch, &contents));
    pt_error *error = pt_parse_snapshot_tests(contents, &index);
    if (!error && !index.tests.count)
        error =
            pt_error_new(PT_ERROR_NOT_FOUND, "the snapshot has no tests; make it with --per-test");
    return pt_error_in_file(error ? error : pt_add_test_index(sum, &index), path);
}

static pt_error *add_to_kept_tests(const char *folder, const char *path, pt_test_index *tests,
                                   const pt_messenger *messenger) {
    PT_SCOPED(pt_test_index_free) pt_test_index sum = {0};
    if (pt_is_regular_file(path))
        PT_TRY(pt_demote_to_warning(messenger, add_snapshot(path, &sum)));
    PT_TRY(pt_add_test_index(&sum, tests));
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open_own(&output, folder, KEPT_TESTS));
    PT_TRY(pt_put_snapshot(&output, &(pt_coverage){0}, &sum, &(pt_snapshot_origin){sum.root, NULL},
                           &(pt_totals){0}));
    return pt_output_finish(&output);
}

pt_error *pt_keep_tests(const char *folder, pt_test_index *tests, const pt_messenger *messenger) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *path = pt_kept_tests_path(folder, &arena);
    const char *lock_path = path ? pt_arena_format(&arena, "%s-lock", path) : NULL;
    PT_TRY_ALLOC(lock_path);
    /* Runs may end together. */
    PT_SCOPED(pt_close_descriptor) int lock = pt_open(lock_path, PT_OPEN_LOCK);
    if (lock >= 0)
        pt_lock_descriptor(lock, PT_LOCK_EXCLUSIVE);
    return add_to_kept_tests(folder, path, tests, messenger);
}

static pt_error *add_last_run(const pt_report_settings *settings, pt_test_answer *answer) {
    pt_arena *arena = &answer->project.arena;
    const char *folder = settings->profile_folder, *path = NULL;
    PT_TRY(folder ? NULL : pt_find_last_run(arena, &folder));
    PT_TRY_ALLOC(!folder || (path = pt_kept_tests_path(folder, arena)));
    if (path && pt_is_regular_file(path))
        return add_snapshot(path, &answer->index);
    return pt_error_new(PT_ERROR_NOT_FOUND,
                        "no run has kept its tests apart; collect them with 'proftally run "
                        "--per-test -- COMMAND', or name a snapshot with --from=FILE");
}

static bool holds_sources(const pt_test_index *index, const char *folder, pt_arena *arena) {
    for (size_t i = 0; i < index->files.count; i++) {
        const char *path = index->files.items[i].path;
        const char *place = pt_arena_format(arena, "%s%s", folder, path);
        if (place && !pt_is_rooted(path) && pt_is_regular_file(place))
            return true;
    }
    return false;
}

pt_error *pt_load_tests(const pt_words *snapshots, const pt_report_settings *settings,
                        pt_test_answer *answer) {
    pt_project *project = &answer->project;
    PT_TRY(pt_project_locate(project, settings->source_root));
    if (!project->root_is_known && settings->settings_folder)
        PT_TRY(pt_project_locate(project, settings->settings_folder));
    for (size_t i = 0; i < snapshots->count; i++)
        PT_TRY(add_snapshot(snapshots->items[i], &answer->index));
    PT_TRY(snapshots->count ? NULL : add_last_run(settings, answer));
    bool is_elsewhere = !holds_sources(&answer->index, project->root, &project->arena) &&
                        holds_sources(&answer->index, answer->index.root, &project->arena);
    answer->root = is_elsewhere ? answer->index.root : project->root;
    return NULL;
}

/* Takes ":LINE" or ":FIRST-LAST" from the end of `place`. */
static pt_error *take_lines(pt_string *place, pt_line_range *lines) {
    *lines = (pt_line_range){0, UINT32_MAX};
    const char *colon = strrchr(place->data, ':');
    if (!colon || colon[1 + strspn(colon + 1, "0123456789-")])
        return NULL;
    pt_string first_text, last_text;
    uint64_t first = 0, last = 0;
    bool is_range = pt_split(pt_string_of(colon + 1), '-', &first_text, &last_text);
    if (!pt_parse_u64(first_text, 10, &first) ||
        !pt_parse_u64(is_range ? last_text : first_text, 10, &last) || !first || first > last ||
        last > UINT32_MAX)
        return pt_error_new(PT_ERROR_USAGE, "'%s' is not FILE:LINE or FILE:FIRST-LAST",
                            place->data);
    *lines = (pt_line_range){(uint32_t)first, (uint32_t)last};
    place->size = (size_t)(colon - place->data);
    return NULL;
}

/* From the current folder, from the project's root, or by the end of just one path. */
static pt_error *find_source(const pt_test_answer *answer, pt_string path,
                             const pt_tested_file **found, size_t *count) {
    const pt_test_index *index = &answer->index;
    const char *const roots[] = {answer->root, answer->root, index->root};
    PT_SCOPED(pt_output_free) pt_output place = {0};
    for (size_t i = 0; i < PT_COUNT_OF(roots); i++) {
        place.size = 0;
        pt_put_clean_path(&place, pt_string_of(i ? roots[i] : answer->project.current_folder),
                          path);
        pt_put_char(&place, '\0');
        PT_TRY(pt_output_finish(&place));
        if ((*found = pt_find_tested_file(index, pt_relative_path(place.data, roots[i]), count)))
            return NULL;
    }
    place.size = 0;
    pt_putf(&place, "/%.*s%c", PT_STRING_ARGS(path), '\0');
    PT_TRY(pt_output_finish(&place));
    for (size_t i = 0; i < index->files.count; i++) {
        const char *other = index->files.items[i].path;
        if (!pt_ends_with(pt_string_of(other), place.data))
            continue;
        if (*found && strcmp((*found)->path, other) != 0)
            return pt_error_new(PT_ERROR_USAGE, "%.*s may be %s or %s", PT_STRING_ARGS(path),
                                (*found)->path, other);
        *found = pt_find_tested_file(index, pt_string_of(other), count);
    }
    return *found ? NULL
                  : pt_error_new(PT_ERROR_NOT_FOUND, "%.*s is no source of the tested programs",
                                 PT_STRING_ARGS(path));
}

static pt_error *ask_of_place(pt_test_answer *answer, const char *place,
                              const pt_messenger *messenger) {
    pt_string path = pt_string_of(place);
    pt_line_range lines;
    const pt_tested_file *versions = NULL;
    size_t count = 0;
    bool has_code = false;
    PT_TRY(take_lines(&path, &lines));
    PT_TRY(find_source(answer, path, &versions, &count));
    const char *reason = pt_arena_format(&answer->choice.arena, "it ran %s", place);
    PT_TRY_ALLOC(reason);
    PT_TRY(pt_choose_lines(&answer->choice, versions, count, lines, reason, &has_code));
    return has_code ? NULL : PT_SAY_NOTE(messenger, "%s has no code", place);
}

/* Whether `name` has `wanted` as its last parts, perhaps before arguments of either kind. */
static bool is_named(const char *name, const char *wanted) {
    const char *arguments = name;
    while ((arguments = strchr(arguments, '(')) && strncmp(arguments, "(anonymous ", 11) == 0)
        arguments++;
    for (const char *at = name; (at = strstr(at, wanted)) && (!arguments || at <= arguments);
         at++) {
        const char *after = at + strlen(wanted);
        if ((at == name || strchr(":; ", at[-1])) &&
            (!*after || strchr("([", *after) || strncmp(after, "::<", 3) == 0 ||
             (*after == '<' && !strstr(after, ">::"))))
            return true;
    }
    return false;
}

/* What any mangling of the name has too, or nothing. Operators and some of std have codes. */
static pt_string unmangled_part(const char *wanted) {
    const char *colon = strrchr(wanted, ':'), *last = colon ? colon + 1 : wanted;
    bool has_code =
        strstr(wanted, "operator") || strstr(last, "basic_") || strstr(last, "allocator");
    for (const char *at = last; *at; at++)
        has_code |= !isalnum((uint8_t)*at) && *at != '_';
    return pt_string_of(has_code ? "" : last);
}

static pt_error *keep_named_functions(const void *wanted, pt_test_sites *sites) {
    PT_SCOPED(pt_output_free) pt_output plain = {0};
    const char *part = unmangled_part(wanted).data;
    size_t count = 0;
    for (size_t i = 0; i < sites->count; i++) {
        const pt_test_site *site = &sites->items[i];
        if (site->kind != PT_SITE_FUNCTION || !strstr(site->name, part))
            continue;
        plain.size = 0;
        pt_put_demangled_name(NULL, &(pt_coverage_function){.name = pt_string_of(site->name)},
                              &plain);
        pt_put_char(&plain, '\0');
        PT_TRY(pt_output_finish(&plain));
        if (is_named(site->name, wanted) || is_named(plain.data, wanted))
            sites->items[count++] = *site;
    }
    sites->count = count;
    return NULL;
}

static pt_error *ask_of_function(pt_test_answer *answer, const char *wanted) {
    PT_SCOPED(pt_survey_free) pt_survey survey = {&answer->index, unmangled_part(wanted),
                                                  .sift = keep_named_functions, .context = wanted};
    const char *reason = pt_arena_format(&answer->choice.arena, "it ran %s", wanted);
    PT_TRY_ALLOC(reason);
    PT_TRY(*wanted ? pt_run_survey(&survey) : NULL);
    for (size_t i = 0; i < survey.sets.count; i++)
        pt_choose_set(&answer->choice, survey.sets.items[i].tests, reason);
    return survey.sets.count ? NULL
                             : pt_error_new(PT_ERROR_NOT_FOUND,
                                            "the tested programs have no function '%s'", wanted);
}

/* Those of the last run are still there, and git may not ignore them. */
static pt_error *add_outputs(const pt_report_settings *settings, pt_words *paths) {
    PT_SCOPED(pt_vector_release) pt_report_outputs outputs = {0};
    PT_TRY(pt_list_outputs(settings, &outputs));
    for (size_t i = 0; i < outputs.count; i++) {
        const char *path = outputs.items[i].path;
        path = !path && pt_writes_folder(&outputs.items[i]) ? PT_DEFAULT_HTML_FOLDER : path;
        PT_TRY_ALLOC(!path || PT_PUSH(paths, path));
    }
    return NULL;
}

static pt_error *ask_of_changes(pt_test_answer *answer, const pt_test_question *question,
                                const pt_report_settings *settings, const pt_messenger *messenger) {
    if (settings->diff && settings->since)
        return pt_error_new(PT_ERROR_USAGE, "give --diff or --since, but not both");
    PT_SCOPED(pt_changes_free) pt_changes changes = {0};
    if (!question->changes)
        PT_TRY(settings->diff ? pt_changes_load(&changes, settings->diff, &answer->project)
                              : pt_changes_since(&changes, settings->since, &answer->project));
    answer->is_of_changes = !question->minimal;
    PT_SCOPED(pt_vector_release) pt_words own_files = {0};
    PT_TRY_ALLOC(pt_copy_words(&own_files, &question->snapshots, &answer->choice.arena));
    PT_TRY(add_outputs(settings, &own_files));
    PT_TRY(pt_choose_affected(&answer->choice,
                              &(pt_impact_options){question->changes ? question->changes : &changes,
                                                   answer->root, &settings->ignored_changes,
                                                   &own_files, settings->since != NULL}));
    const char *reason = answer->choice.reason_for_all;
    return reason ? PT_SAY_NOTE(messenger, "all tests are selected: %s", reason) : NULL;
}

typedef struct {
    const pt_test_answer *answer;
    const pt_selection_settings *settings;
} source_choice;

static bool matches_any(const pt_test_answer *answer, const pt_words *globs, const char *path) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *place =
        pt_arena_format(&arena, "%s%s", pt_is_rooted(path) ? "" : answer->root, path);
    for (size_t i = 0; place && i < globs->count; i++)
        if (pt_project_glob_matches(&answer->project, globs->items[i], place))
            return true;
    return false;
}

static bool is_to_be_covered(const void *context, const char *path) {
    const source_choice *self = context;
    const pt_words *included = &self->settings->included;
    return (!included->count || matches_any(self->answer, included, path)) &&
           !matches_any(self->answer, &self->settings->excluded, path);
}

pt_error *pt_ask_tests(const pt_test_question *question, const pt_report_settings *settings,
                       const pt_messenger *messenger, pt_test_answer *answer) {
    pt_test_choice *choice = &answer->choice;
    bool has_changes = settings->diff || settings->since;
    PT_TRY(pt_choice_start(choice, &answer->index));
    PT_TRY(has_changes ? ask_of_changes(answer, question, settings, messenger) : NULL);
    for (size_t i = 0; i < question->places.count; i++)
        PT_TRY(ask_of_place(answer, question->places.items[i], messenger));
    for (size_t i = 0; i < question->functions.count; i++)
        PT_TRY(ask_of_function(answer, question->functions.items[i]));
    bool asks_nothing = !has_changes && !question->places.count && !question->functions.count;
    for (size_t i = 0; asks_nothing && i < answer->index.tests.count; i++)
        choice->reasons[i] = "";
    if (question->minimal)
        return pt_find_minimal_tests(choice, is_to_be_covered,
                                     &(source_choice){answer, &settings->selection},
                                     &answer->order);
    for (uint32_t i = 0; i < answer->index.tests.count; i++)
        PT_TRY_ALLOC(!pt_is_chosen(choice, i) || PT_PUSH(&answer->order, i));
    return NULL;
}

pt_error *pt_ask_for_unique_lines(const pt_test_question *question,
                                  const pt_report_settings *settings, const pt_test_index *index,
                                  const char *test, pt_source_ranges *ranges) {
    if (question->places.count || question->functions.count || question->minimal ||
        settings->diff || settings->since)
        return pt_error_new(PT_ERROR_USAGE,
                            "--unique-to lists lines, so it goes with no other question");
    const pt_test *found = pt_find_test(index, test);
    return found ? pt_find_unique_lines(index, (uint32_t)(found - index->tests.items), ranges)
                 : pt_error_new(PT_ERROR_NOT_FOUND,
                                "there is no test '%s'; 'proftally tests' lists them", test);
}
