#include "workflow/tests/wrap.h"

#include "base/path.h"
#include "os/file.h"
#include "os/output_file.h"
#include "workflow/run/json.h"
#include "workflow/tests/harness.h"

const char *const pt_test_runner_names[] = {"none", "ctest", "meson", "program", NULL};

static void free_wrapper(pt_wrapper *self) {
    PT_VECTOR_FREE(&self->unaffected);
    pt_arena_free(&self->arena);
}

static pt_error *read_unaffected(pt_wrapper *self) {
    const char *path = pt_side_file(&self->run, PT_UNAFFECTED_FILE, &self->arena);
    PT_TRY_ALLOC(path);
    pt_bytes names = {0};
    PT_TRY(pt_is_regular_file(path) ? pt_read_file(path, &self->arena, &names) : NULL);
    return pt_add_parts(&self->unaffected, &self->arena, pt_string_of_bytes(names), '\0');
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

/* Meson does not tell a test its name, so the command is looked up. */
static pt_error *wrap_meson_test(pt_wrapper *self, const char *folder, const char *const *command,
                                 pt_child_ending *ending) {
    enum { EXIT_SKIPPED = 77 };
    const char *path = pt_arena_format(&self->arena, "%s/meson-info/intro-tests.json", folder);
    PT_TRY_ALLOC(path);
    pt_bytes text;
    PT_TRY(pt_read_file(path, &self->arena, &text));
    PT_SCOPED(pt_json_free) cJSON *tests = pt_json_parse(text);
    const cJSON *test, *best = NULL;
    size_t most = 0;
    bool may_skip = false;
    cJSON_ArrayForEach(test, tests) {
        size_t count = pt_json_text(test, "name") ? agreement(test, command) : 0;
        if (!count || count < most)
            continue;
        may_skip = (count > most || may_skip) && pt_is_unaffected(self, pt_json_text(test, "name"));
        best = count > most ? test : best;
        most = count;
    }
    if (!may_skip)
        return pt_run_test(self, best ? pt_json_text(best, "name") : pt_file_name_of(command[0]),
                           command, ending);
    const char *protocol = pt_json_text(best, "protocol");
    if (!protocol || strcmp(protocol, "tap") != 0) {
        ending->exit_code = EXIT_SKIPPED;
        return NULL;
    }
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, "-"));
    pt_put(&output, "1..0 # SKIP unaffected\n");
    return pt_output_finish(&output);
}

/* ctest also looks for a bare name in the test's folder. */
static pt_error *wrap_ctest_test(pt_wrapper *self, const char *name, const char *const *command,
                                 pt_child_ending *ending) {
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    bool is_here = pt_file_name_of(command[0]) == command[0] && pt_is_regular_file(command[0]);
    PT_TRY(pt_add_word(&words, &self->arena, "%s%s", is_here ? "./" : "", command[0]));
    do
        PT_TRY_ALLOC(PT_PUSH(&words, *++command));
    while (*command);
    return pt_run_test(self, name, words.items, ending);
}

pt_error *pt_wrap_test(pt_test_runner runner, const char *const *words, pt_child_ending *ending) {
    const char *first = runner != PT_RUNNER_PROGRAM && *words ? *words++ : NULL;
    words += first && *words && strcmp(*words, "--") == 0;
    if (!*words || (first && !*first))
        return pt_error_new(PT_ERROR_USAGE,
                            "give a name and a command: 'proftally test NAME -- COMMAND'");
    PT_SCOPED(free_wrapper) pt_wrapper self = {.pattern = getenv(PT_PER_TEST_VARIABLE)};
    PT_TRY(pt_find_run_of_pattern(self.pattern, &self.arena, &self.run));
    if (!self.run.folder)
        return pt_become(words, (const char *const[]){NULL}, ending);
    if (runner == PT_RUNNER_CTEST)
        return wrap_ctest_test(&self, first, words, ending);
    PT_TRY(read_unaffected(&self));
    if (!first)
        return pt_wrap_program(&self, words, ending);
    if (runner == PT_RUNNER_MESON)
        return wrap_meson_test(&self, first, words, ending);
    return pt_is_unaffected(&self, first) ? NULL : pt_run_test(&self, first, words, ending);
}
