#include "workflow/tests/quick_wrap.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/installation.h"
#include "workflow/tests/journal.h"
#include "workflow/tests/wrapper.h"

/* ctest also looks for a bare name in the test's folder. */
static pt_error *wrap_ctest_test(pt_wrapper *self, const char *name, const char *const *command,
                                 pt_child_ending *ending) {
    enum { KILLED = 9 };
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    PT_TRY(pt_add_launched(self, command, &words));
    const char *file = pt_file_name_of(command[0]);
    if (file == command[0] && pt_is_regular_file(file))
        PT_TRY_ALLOC(words.items[0] = pt_arena_format(&self->arena, "./%s", file));
    pt_error *error = pt_run_test(self, name, file, words.items, ending);
    /* ctest would take an exit code for the failure that the test is expected to have. */
    ending->signal = error ? KILLED : ending->signal;
    return error;
}

/* Cargo commands that a test starts find the variables as the user had them. */
static pt_error *take_cargo_runner(pt_wrapper *self) {
    const char *setting = getenv(PT_CARGO_RUNNER_VARIABLE);
    if (!setting)
        return NULL;
    pt_string replaced, words, name, value;
    pt_split(pt_string_of(setting), PT_RUNNER_WORD_END, &replaced, &words);
    PT_TRY(pt_add_parts(&self->launcher, &self->arena, words, PT_RUNNER_WORD_END));
    bool had_value = pt_split(replaced, '=', &name, &value);
    const char *key = pt_arena_string(&self->arena, name);
    const char *former = pt_arena_string(&self->arena, value);
    PT_TRY_ALLOC(key && former && pt_set_variable(key, had_value ? former : NULL) &&
                 pt_set_variable(PT_CARGO_RUNNER_VARIABLE, NULL));
    return NULL;
}

static pt_error *wrap_cargo_program(pt_wrapper *self, const char *const *command,
                                    pt_child_ending *ending) {
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    PT_TRY(take_cargo_runner(self));
    if (getenv("NEXTEST") && command[1] && command[2] && strcmp(command[1], "--exact") == 0) {
        const char *origin = pt_origin_of_program(command[0], &self->arena);
        PT_TRY_ALLOC(origin);
        PT_TRY(pt_add_launched(self, command, &words));
        return pt_run_test(self, command[2], origin, words.items, ending);
    }
    const char *program = NULL,
               *unaffected = pt_side_file(&self->run, PT_UNAFFECTED_FILE, &self->arena);
    PT_TRY_ALLOC(unaffected);
    if (getenv("NEXTEST") && command[1] && strcmp(command[1], "--list") == 0 &&
        !pt_exists(unaffected)) {
        const char *variables[] = {pt_profile_variable(self, PT_LISTING_PROFILE), NULL};
        PT_TRY_ALLOC(variables[0]);
        PT_TRY(pt_add_launched(self, command, &words));
        return pt_become(words.items, variables, ending);
    }
    PT_TRY(pt_installed_program("bin/proftally", &self->arena, &program));
    PT_TRY_ALLOC(PT_PUSH(&words, program) && PT_PUSH(&words, "test") &&
                 PT_PUSH(&words, "--runner=program"));
    for (size_t i = 0; i < self->launcher.count; i++)
        PT_TRY(pt_add_word(&words, &self->arena, "--launcher=%s", self->launcher.items[i]));
    PT_TRY_ALLOC(PT_PUSH(&words, "--"));
    PT_TRY(pt_add_launched(&(pt_wrapper){0}, command, &words));
    return pt_become(words.items, (const char *const[]){NULL}, ending);
}

pt_error *pt_wrap_quickly(const char *const *words, pt_child_ending *ending) {
    PT_SCOPED(pt_wrapper_free) pt_wrapper self = {0};
    PT_TRY(pt_start_wrapper(&self));
    if (self.run.folder && words[0] && words[1]) {
        if (strcmp(words[0], "cargo") == 0)
            return wrap_cargo_program(&self, words + 1, ending);
        if (strcmp(words[0], "ctest") == 0 && words[2])
            return wrap_ctest_test(&self, words[1], words + 2, ending);
        if (strcmp(words[0], "named") == 0 && words[2] && words[3])
            return pt_run_test(&self, words[1], words[2], words + 3, ending);
    }
    return pt_error_new(PT_ERROR_USAGE, "proftally-test works only for 'proftally run --per-test', "
                                        "and while that run's folder exists");
}
