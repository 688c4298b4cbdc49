#include "workflow/tests/meson.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "workflow/run/json.h"
#include "workflow/tests/journal.h"

static pt_error *read_tests(const char *folder, pt_arena *arena, cJSON **tests) {
    const char *path = pt_arena_format(arena, "%s/meson-info/intro-tests.json", folder);
    PT_TRY_ALLOC(path);
    pt_bytes text;
    PT_TRY(pt_read_file(path, arena, &text));
    *tests = pt_json_parse(text);
    return NULL;
}

/* How many of a Meson test's words and variables this process has; 0 if it lacks a word. */
static size_t agreement(const cJSON *test, const char *const *command) {
    size_t count = 0;
    const cJSON *item;
    cJSON_ArrayForEach(item, pt_json_member(test, "cmd")) {
        const char *word = cJSON_GetStringValue(item);
        if (!word || !command[count] ||
            (strcmp(word, command[count]) != 0 && !pt_same_file(word, command[count])))
            return 0;
        count++;
    }
    count = count * 2 + !command[count];
    const char *folder = pt_json_text(test, "workdir");
    PT_SCOPED(pt_free_pointer) char *wanted = folder ? pt_realpath(folder) : NULL,
                                    *current = pt_realpath(".");
    if (wanted && current && strcmp(wanted, current) != 0)
        return 0;
    cJSON_ArrayForEach(item, pt_json_member(test, "env")) {
        const char *value = item->string ? getenv(item->string) : NULL;
        if (!value)
            return 0;
        count += cJSON_IsString(item) && strcmp(value, item->valuestring) == 0;
    }
    return count + (wanted != NULL);
}

static pt_error *skip(const cJSON *test, pt_child_ending *ending) {
    enum { EXIT_SKIPPED = 77 };
    const char *protocol = pt_json_text(test, "protocol");
    if (!protocol || strcmp(protocol, "tap") != 0) {
        ending->exit_code = EXIT_SKIPPED;
        return NULL;
    }
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, "-"));
    pt_put(&output, "1..0 # SKIP unaffected\n");
    return pt_output_finish(&output);
}

/* Tests of one name differ by their suites. */
static const char *origin_of(const cJSON *test) {
    const char *suite = cJSON_GetStringValue(cJSON_GetArrayItem(pt_json_member(test, "suite"), 0));
    return suite ? suite : "";
}

pt_error *pt_wrap_meson_test(pt_wrapper *wrapper, const char *folder, const char *const *command,
                             pt_child_ending *ending) {
    PT_SCOPED(pt_json_free) cJSON *tests = NULL;
    PT_TRY(read_tests(folder, &wrapper->arena, &tests));
    PT_SCOPED(pt_vector_release) PT_VECTOR(const cJSON *) best = {0};
    size_t most = 0;
    const cJSON *test;
    cJSON_ArrayForEach(test, tests) {
        size_t count = pt_json_text(test, "name") ? agreement(test, command) : 0;
        if (!count || count < most)
            continue;
        best.count = count > most ? 0 : best.count;
        most = count;
        PT_TRY_ALLOC(PT_PUSH(&best, test));
    }
    if (!best.count)
        return pt_run_test(wrapper, pt_file_name_of(command[0]), "", command, ending);
    bool may_skip = true;
    for (size_t i = 0; i < best.count; i++)
        may_skip &= pt_is_unaffected(wrapper, pt_json_text(best.items[i], "name"),
                                     origin_of(best.items[i]));
    if (may_skip)
        return skip(best.items[0], ending);
    PT_TRY(pt_run_test(wrapper, pt_json_text(best.items[0], "name"), origin_of(best.items[0]),
                       command, ending));
    for (size_t i = 1; i < best.count; i++)
        PT_TRY(pt_journal_append(
            &wrapper->run,
            &(pt_journal_entry){PT_ENTRY_TWIN, wrapper->last_id,
                                .text = pt_string_of(pt_json_text(best.items[i], "name")),
                                .data =
                                    pt_bytes_of_string(pt_string_of(origin_of(best.items[i])))}));
    return NULL;
}

/* The log puts a project and suites before a name, which then follows a colon or a space. */
static pt_error *note_verdict(const pt_run_files *run, const pt_words *names, const char *shown,
                              pt_test_outcome outcome) {
    for (const char *at = shown; *at; at++)
        if ((at == shown || strchr(": ", at[-1])) && pt_is_among_sorted(names, at))
            return pt_note_verdict(run, pt_string_of(at), outcome);
    return NULL;
}

/* A namesake that has failed has the last word. */
static pt_error *read_log(const pt_run_files *run, const pt_words *names, pt_bytes log) {
    PT_SCOPED(pt_vector_release) pt_words failed = {0};
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_lines lines = pt_lines_of(log);
    for (pt_string line; pt_next_line(&lines, &line);) {
        PT_SCOPED(pt_json_free) cJSON *entry = pt_json_parse(pt_bytes_of_string(line));
        const char *name = pt_json_text(entry, "name"), *result = pt_json_text(entry, "result");
        if (!name || !result)
            continue;
        if (pt_is_listed(" OK EXPECTEDFAIL SKIP IGNORED ", pt_string_of(result)))
            PT_TRY(note_verdict(run, names, name,
                                strchr("OE", *result) ? PT_TEST_PASSED : PT_TEST_SKIPPED));
        else
            PT_TRY(pt_add_word(&failed, &arena, "%s", name));
    }
    for (size_t i = 0; i < failed.count; i++)
        PT_TRY(note_verdict(run, names, failed.items[i], PT_TEST_FAILED));
    return NULL;
}

pt_error *pt_note_meson_verdicts(const pt_run_files *run, const char *folder, int64_t start_time) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    const char *logs = pt_arena_format(&arena, "%s/meson-logs", folder);
    PT_TRY_ALLOC(logs);
    if (!pt_is_folder(logs))
        return NULL;
    PT_SCOPED(pt_json_free) cJSON *tests = NULL;
    PT_SCOPED(pt_vector_release) pt_words names = {0};
    PT_SCOPED(pt_vector_release) pt_folder_entries files = {0};
    PT_TRY(pt_read_folder(logs, &arena, &files));
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i].path;
        if (!pt_ends_with(pt_string_of(path), ".json") || pt_modification_time(path) < start_time)
            continue;
        if (!tests) {
            PT_TRY(read_tests(folder, &arena, &tests));
            const cJSON *test;
            cJSON_ArrayForEach(test, tests) {
                PT_TRY_ALLOC(!pt_json_text(test, "name") ||
                             PT_PUSH(&names, pt_json_text(test, "name")));
            }
            pt_sort_words(&names);
        }
        pt_bytes log;
        PT_TRY(pt_read_file(path, &arena, &log));
        PT_TRY(read_log(run, &names, log));
    }
    return NULL;
}
