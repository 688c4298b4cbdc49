#include "workflow/tests/runners.h"

#include "base/escape.h"
#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/folder.h"
#include "os/installation.h"
#include "os/output_file.h"
#include "os/process.h"
#include "workflow/tests/cargo_runner.h"
#include "workflow/tests/ctest.h"
#include "workflow/tests/harness.h"
#include "workflow/tests/journal.h"
#include "workflow/tests/meson.h"
#include "workflow/tests/quick_wrap.h"
#include "workflow/tests/wrap.h"

void pt_per_test_run_free(pt_per_test_run *run) {
    if (run->ctest_script)
        pt_remove_folder(run->ctest_script);
    pt_mirror_free(&run->ctest_logs);
    pt_reducer_free(&run->reducer);
    pt_error_free(run->failure);
    PT_VECTOR_FREE(&run->command);
    PT_VECTOR_FREE(&run->unaffected);
    PT_VECTOR_FREE(&run->unaffected_keys);
}

pt_error *pt_leave_test_out(pt_per_test_run *run, const pt_test *test, pt_arena *arena) {
    PT_TRY(pt_add_word(&run->unaffected, arena, "%s", test->name));
    PT_TRY(pt_add_word(&run->unaffected_keys, arena, "%s", test->name));
    pt_string origin, rest = pt_origins_of(test);
    do {
        pt_split(rest, '\n', &origin, &rest);
        PT_TRY(pt_add_word(&run->unaffected_keys, arena, "%s\n%.*s", test->name,
                           PT_STRING_ARGS(origin)));
    } while (rest.size);
    return NULL;
}

static pt_error *write_unaffected(pt_per_test_run *run) {
    const char *path = pt_side_file(&run->folder->own, PT_UNAFFECTED_FILE, &run->folder->arena);
    PT_TRY_ALLOC(path);
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, path));
    pt_words *keys = &run->unaffected_keys;
    pt_sort_words(keys);
    for (size_t i = 0; i < keys->count; i++)
        pt_put_bytes(&output, keys->items[i], strlen(keys->items[i]) + 1);
    return pt_output_finish(&output);
}

/* Copies the command, with `option` and its `value` after the first `count` words. */
static pt_error *insert_option(pt_per_test_run *run, const char *const *command, size_t count,
                               const char *option, pt_output *value) {
    PT_TRY(pt_output_finish(value));
    for (size_t i = 0; i < count; i++)
        PT_TRY_ALLOC(PT_PUSH(&run->command, *command++));
    PT_TRY(pt_add_word(&run->command, &run->folder->arena, "%s=%.*s", option,
                       PT_STRING_ARGS(pt_output_text(value))));
    for (; *command; command++)
        PT_TRY_ALLOC(PT_PUSH(&run->command, *command));
    return NULL;
}

static pt_error *wrap_meson(pt_per_test_run *run, const char *const *command,
                            const char *self_path) {
    const char *folder = ".";
    for (const char *const *at = command; *at; at++) {
        if (strncmp(*at, "-C", 2) == 0 && ((*at)[2] || at[1]))
            folder = (*at)[2] ? *at + 2 : at[1];
        if (strncmp(*at, "--wrapper", strlen("--wrapper")) == 0)
            return pt_error_new(PT_ERROR_UNSUPPORTED,
                                "--per-test needs Meson's --wrapper for itself");
    }
    PT_TRY(pt_resolve_path(folder, &run->folder->arena, &run->meson_folder));
    PT_SCOPED(pt_output_free) pt_output wrapper = {0};
    pt_put_shell_word(&wrapper, pt_string_of(self_path));
    pt_put(&wrapper, " test --runner=meson -- ");
    pt_put_shell_word(&wrapper, pt_string_of(run->meson_folder));
    return insert_option(run, command, 2, "--wrapper", &wrapper);
}

/* The number of words up to the subcommand that runs tests, or 0. */
static size_t cargo_subcommand_end(const char *const *command) {
    for (size_t i = 1; command[i] && strcmp(command[i], "--") != 0; i++) {
        if (pt_is_listed(" test t ", pt_string_of(command[i])))
            return i + 1;
        if (strcmp(command[i - 1], "nextest") == 0 &&
            pt_is_listed(" run r ", pt_string_of(command[i])))
            return i + 1;
    }
    return 0;
}

/* An option where that is enough, so that Cargo commands which tests start are left alone. */
static pt_error *wrap_cargo(pt_per_test_run *run, const char *const *command,
                            const char *quick_wrapper, pt_words *variables) {
    PT_TRY(pt_replace_cargo_runner(command, run->cargo_settings, quick_wrapper, &run->folder->own,
                                   &run->folder->arena, &run->command, variables));
    if (run->command.count)
        return NULL;
    PT_SCOPED(pt_output_free) pt_output setting = {0};
    pt_put(&setting, "target.'cfg(all())'.runner=[");
    pt_put_json_string(&setting, pt_string_of(quick_wrapper));
    pt_put(&setting, ",\"cargo\"]");
    return insert_option(run, command, cargo_subcommand_end(command), "--config", &setting);
}

static pt_error *wrap_program(pt_per_test_run *run, const char *const *command,
                              const char *self_path) {
    bool has_harness = false;
    PT_TRY(pt_has_harness(pt_find_command(command[0], &run->folder->arena), &has_harness));
    const char *const wrapper[] = {self_path, "test", "--runner=program", "--"};
    for (size_t i = 0; has_harness && i < PT_COUNT_OF(wrapper); i++)
        PT_TRY_ALLOC(PT_PUSH(&run->command, wrapper[i]));
    for (; *command; command++)
        PT_TRY_ALLOC(PT_PUSH(&run->command, *command));
    return NULL;
}

pt_error *pt_start_per_test(pt_per_test_run *run, const char *const *command, pt_words *variables) {
    pt_arena *arena = &run->folder->arena;
    for (size_t i = 0, count = variables->count; i < count; i++) {
        pt_string variable = pt_string_of(variables->items[i]);
        if (pt_consume_prefix(&variable, PT_PROFILE_VARIABLE "="))
            PT_TRY(pt_add_word(variables, arena, PT_PER_TEST_VARIABLE "=%s", variable.data));
    }
    PT_TRY_ALLOC(!run->is_selective || PT_PUSH(variables, "NEXTEST_NO_TESTS=pass"));
    /* An entry about no test, which shows that the run keeps tests apart. */
    PT_TRY(pt_note_verdict(&run->folder->own, pt_string_of(""), PT_TEST_UNJUDGED));
    const char *journal = pt_side_file(&run->folder->own, PT_JOURNAL_FILE, arena);
    PT_TRY_ALLOC(journal);
    run->start_time = pt_modification_time(journal);
    PT_TRY(run->unaffected.count ? write_unaffected(run) : NULL);
    const char *self_path = NULL, *quick_wrapper = NULL, *name = pt_file_name_of(command[0]);
    PT_TRY(pt_installed_program("bin/proftally", arena, &self_path));
    PT_TRY(pt_installed_program(PT_QUICK_WRAPPER, arena, &quick_wrapper));
    if (pt_names_program(name, "ctest"))
        PT_TRY(pt_redirect_ctest(run, command, quick_wrapper));
    else if (pt_names_program(name, "meson") && command[1] && strcmp(command[1], "test") == 0)
        PT_TRY(wrap_meson(run, command, self_path));
    else if (strncmp(name, "cargo", strlen("cargo")) == 0 && cargo_subcommand_end(command))
        PT_TRY(wrap_cargo(run, command, quick_wrapper, variables));
    else
        PT_TRY(wrap_program(run, command, self_path));
    PT_TRY_ALLOC(PT_PUSH(&run->command, NULL));
    return NULL;
}

static void reduce(void *context) {
    pt_per_test_run *run = context;
    if (!run->failure)
        run->failure = pt_reduce_tests(&run->reducer);
}

pt_error *pt_run_per_test(pt_per_test_run *run, const char *const *variables,
                          pt_child_ending *ending) {
    run->reducer.run = &run->folder->own;
    PT_TRY(
        pt_run_in_foreground_with(run->command.items, variables, &(pt_chore){reduce, run}, ending));
    PT_TRY(pt_mirror_pass_back(&run->ctest_logs));
    reduce(run);
    pt_error *failure = run->failure;
    run->failure = NULL;
    PT_TRY(failure);
    if (run->meson_folder)
        return pt_note_meson_verdicts(&run->folder->own, run->meson_folder, run->start_time);
    return run->ctest_folder ? pt_note_ctest_verdicts(run, ending) : NULL;
}
