#include "workflow/tests/harness.h"

#include "base/path.h"
#include "base/text.h"
#include "os/file.h"
#include "os/installation.h"
#include "os/output_file.h"
#include "os/parallel.h"
#include "os/process.h"
#include "workflow/run/strays.h"
#include "workflow/tests/journal.h"
#include "workflow/tests/marks.h"
#include "workflow/tests/quick_wrap.h"

typedef enum { LIBTEST, GOOGLETEST, CATCH2_OLD, CATCH2, NO_HARNESS } harness_kind;

static const struct {
    const char *mark;     /* that only such a program contains */
    const char *lists[3]; /* arguments that list the tests */
    const char *valued;   /* options whose value may be the next word */
    const char *choosing; /* options that only choose tests, or the form of the whole output */
    const char *idle;     /* options with which no test runs */
    const char *refused;  /* options whose file each test would overwrite */
} harnesses[] = {
    [LIBTEST] = {"RUST_TEST_THREADS",
                 {"--list", "--format", "terse"},
                 " --skip --test-threads --color --format --logfile --shuffle-seed -Z ",
                 " --skip --exact --format -q --quiet ",
                 " --list --help -h ",
                 " --logfile "},
    [GOOGLETEST] = {"N7testing4TestE",
                    {"--gtest_list_tests"},
                    "",
                    " --gtest_filter ",
                    " --gtest_list_tests --help -h ",
                    " --gtest_output "},
    [CATCH2_OLD] = {"--list-test-names-only",
                    {"--list-test-names-only"},
                    " -r --reporter -n --name -x --abortx -w --warn -d --durations -D "
                    "--min-duration -c --section -v --verbosity --order --rng-seed --use-colour "
                    "--colour-mode --shard-count --shard-index -f --input-file "
                    "--benchmark-samples ",
                    " --shard-count --shard-index -f --input-file ",
                    " -l --list-tests -t --list-tags --list-test-names-only --help -h ",
                    " -o --out "},
    [CATCH2] = {.mark = "N5Catch", .lists = {"--list-tests", "--verbosity", "quiet"}},
};

/* A program that marks its own tests is left whole. */
static pt_error *find_harness(const char *path, harness_kind *kind) {
    *kind = NO_HARNESS;
    if (!path || !pt_is_linked_binary(path))
        return NULL;
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    pt_bytes bytes;
    PT_TRY(pt_read_file(path, &arena, &bytes));
    if (pt_contains(pt_string_of_bytes(bytes), pt_string_of(PT_MARKS_FILE)))
        return NULL;
    for (*kind = 0; *kind < NO_HARNESS; ++*kind)
        if (pt_contains(pt_string_of_bytes(bytes), pt_string_of(harnesses[*kind].mark)))
            break;
    return NULL;
}

pt_error *pt_has_harness(const char *path, bool *has_harness) {
    harness_kind kind;
    PT_TRY(find_harness(path, &kind));
    *has_harness = kind != NO_HARNESS && kind != LIBTEST;
    return NULL;
}

typedef struct {
    pt_wrapper *wrapper;
    harness_kind kind;
    const char *quick_wrapper, *origin;
    pt_words listing; /* the command that lists the tests */
    pt_words common;  /* what the command of each test starts with */
    pt_words names;
    bool is_idle, shows_output, runs_disabled;
    uint64_t threads;

    pt_mutex lock; /* guards the rest, and standard output */
    size_t counts[PT_TEST_SKIPPED + 1];
} suite;

static void free_suite(suite *self) {
    PT_VECTOR_FREE(&self->listing);
    PT_VECTOR_FREE(&self->common);
    PT_VECTOR_FREE(&self->names);
}

static pt_error *refuse(pt_string option) {
    return pt_error_new(
        PT_ERROR_UNSUPPORTED,
        "%.*s cannot go with --per-test, which starts the program once for each test",
        PT_STRING_ARGS(option));
}

static pt_error *sort_arguments(suite *self, const char *const *command) {
    harness_kind kind = self->kind == CATCH2 ? CATCH2_OLD : self->kind;
    const char *output = kind == GOOGLETEST ? getenv("GTEST_OUTPUT") : NULL;
    if (output && *output)
        return refuse(pt_string_of("GTEST_OUTPUT"));
    PT_TRY_ALLOC(PT_PUSH(&self->listing, *command) && PT_PUSH(&self->common, *command));
    while (*++command) {
        pt_string option, value;
        const char *const *first = command;
        if (!pt_split(pt_string_of(*command), '=', &option, &value) && command[1] &&
            pt_is_listed(harnesses[kind].valued, option))
            value = pt_string_of(*++command);
        if (pt_is_listed(harnesses[kind].refused, option))
            return refuse(option);
        self->is_idle |= pt_is_listed(harnesses[kind].idle, option);
        self->shows_output |=
            pt_is_listed(" --nocapture --no-capture --show-output --bench ", option);
        self->runs_disabled |= pt_is_listed(" --gtest_also_run_disabled_tests ", option);
        if (pt_is_listed(" --test-threads ", option))
            pt_parse_u64(value, 10, &self->threads);
        bool is_common = (**first == '-' || kind == GOOGLETEST) &&
                         !pt_is_listed(harnesses[kind].choosing, option);
        bool is_form = pt_is_listed(" --format -q --quiet -r --reporter -v --verbosity ", option);
        for (; first <= command; first++)
            PT_TRY_ALLOC((is_form || PT_PUSH(&self->listing, *first)) &&
                         (!is_common || PT_PUSH(&self->common, *first)));
    }
    for (size_t i = 0; i < PT_COUNT_OF(harnesses->lists) && harnesses[self->kind].lists[i]; i++)
        PT_TRY_ALLOC(PT_PUSH(&self->listing, harnesses[self->kind].lists[i]));
    PT_TRY_ALLOC(PT_PUSH(&self->listing, NULL));
    return NULL;
}

/* The name that a line of a listing gives, or none. `*group` is googletest's last suite. */
static pt_error *name_on_line(const suite *self, pt_string line, pt_string *group,
                              const char **name) {
    pt_string rest;
    *name = NULL;
    if (self->kind == LIBTEST) {
        if (!pt_ends_with(line, ": test") && !pt_ends_with(line, ": benchmark"))
            return NULL;
        line.size = (size_t)((const char *)pt_memrchr(line.data, ':', line.size) - line.data);
    } else if (self->kind == GOOGLETEST) {
        bool is_test = pt_consume_prefix(&line, "  ");
        pt_split(line, ' ', &line, &rest);
        if (!is_test)
            *group = pt_ends_with(line, ".") ? line : (pt_string){0};
        if (!is_test || !group->size)
            return NULL;
    } else if (pt_ends_with(line, "\"") && line.size > 2 && pt_consume_prefix(&line, "\"#")) {
        line = (pt_string){line.data - 1, line.size};
    }
    PT_TRY_ALLOC(!line.size ||
                 (*name = pt_arena_format(&self->wrapper->arena, "%.*s%.*s", PT_STRING_ARGS(*group),
                                          PT_STRING_ARGS(line))));
    return NULL;
}

static pt_error *list_tests(pt_wrapper *wrapper, const char *const *command, pt_bytes *listing,
                            bool *succeeded) {
    char *variable = (char *)pt_profile_variable(wrapper, PT_LISTING_PROFILE);
    PT_TRY_ALLOC(variable && pt_set_variable(PT_PROFILE_VARIABLE, strchr(variable, '=') + 1));
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    PT_TRY(pt_add_launched(wrapper, command, &words));
    return pt_error_in_file(
        pt_run_filter(words.items, (pt_bytes){0}, &wrapper->arena, listing, succeeded),
        words.items[0]);
}

static uint64_t take_number(const char *variable, uint64_t otherwise) {
    const char *text = getenv(variable);
    uint64_t number = 0;
    return text && pt_parse_u64(pt_string_of(text), 10, &number) ? number : otherwise;
}

static pt_error *find_names(suite *self) {
    pt_bytes listing;
    bool succeeded = false;
    PT_TRY(list_tests(self->wrapper, self->listing.items, &listing, &succeeded));
    if (!succeeded &&
        (self->kind != CATCH2_OLD || !listing.size)) /* that exits with their number */
        return pt_error_in_file(pt_error_new(PT_ERROR_SYSTEM, "it failed to list its tests"),
                                self->listing.items[0]);
    /* googletest would divide each test's own list of one among the shards. */
    uint64_t shard_count = self->kind == GOOGLETEST ? take_number("GTEST_TOTAL_SHARDS", 1) : 1;
    uint64_t shard = shard_count > 1 ? take_number("GTEST_SHARD_INDEX", 0) : 0, number = 0;
    pt_set_variable("GTEST_TOTAL_SHARDS", NULL);
    pt_set_variable("GTEST_SHARD_INDEX", NULL);
    pt_lines lines = pt_lines_of(listing);
    for (pt_string line, group = {0}; pt_next_line(&lines, &line);) {
        const char *name;
        PT_TRY(name_on_line(self, line, &group, &name));
        if (!name || (self->kind == GOOGLETEST && !self->runs_disabled &&
                      (strstr(name, "DISABLED_") == name || strstr(name, ".DISABLED_") ||
                       strstr(name, "/DISABLED_"))))
            continue;
        if (number++ % PT_MAX(shard_count, 1) == shard &&
            !pt_is_unaffected(self->wrapper, name, self->origin))
            PT_TRY_ALLOC(PT_PUSH(&self->names, name));
    }
    return NULL;
}

static pt_error *add_test_command(const suite *self, const char *name, pt_arena *arena,
                                  pt_words *words) {
    PT_SCOPED(pt_output_free) pt_output filter = {0};
    pt_put(&filter, self->kind == GOOGLETEST ? "--gtest_filter=" : "");
    /* Catch2 has no way to spell this start. */
    bool is_masked = self->kind >= CATCH2_OLD && strncmp(name, "exclude:", strlen("exclude:")) == 0;
    pt_put(&filter, is_masked ? "*" : "");
    for (const char *at = name + is_masked; *at; at++) {
        if (self->kind >= CATCH2_OLD && (strchr("\\,[]\"~*", *at) || (at == name && *at == '-')))
            pt_put_char(&filter, '\\');
        pt_put_char(&filter, self->kind == GOOGLETEST && strchr(":-", *at) ? '?' : *at);
    }
    PT_TRY(pt_output_finish(&filter));
    PT_TRY_ALLOC(pt_copy_words(words, &self->wrapper->launcher, arena) &&
                 pt_copy_words(words, &self->common, arena) &&
                 (self->kind != LIBTEST || PT_PUSH(words, "--exact")));
    PT_TRY(pt_add_word(words, arena, "%.*s", PT_STRING_ARGS(pt_output_text(&filter))));
    PT_TRY_ALLOC(PT_PUSH(words, NULL));
    return NULL;
}

static pt_error *tell_of_test(suite *self, const char *name, pt_test_outcome outcome,
                              pt_bytes printed, pt_bytes errors) {
    self->counts[outcome]++;
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, "-"));
    pt_putf(&output, "test %s ... %s\n", name,
            outcome == PT_TEST_FAILED    ? "FAILED"
            : outcome == PT_TEST_SKIPPED ? "ignored"
                                         : "ok");
    if (outcome == PT_TEST_FAILED || self->shows_output) {
        pt_put_bytes(&output, printed.data, printed.size);
        pt_put_bytes(&output, errors.data, errors.size);
    }
    return pt_output_finish(&output);
}

/* Each test has a wrapper of its own, so that the processes it leaves behind are known as its. */
static pt_error *run_task(void *context, size_t item, unsigned worker) {
    (void)worker;
    suite *self = context;
    const char *name = self->names.items[item];
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    const char *const start[] = {self->quick_wrapper, "named", name, self->origin};
    for (size_t i = 0; i < PT_COUNT_OF(start); i++)
        PT_TRY_ALLOC(PT_PUSH(&words, start[i]));
    PT_TRY(add_test_command(self, name, &arena, &words));
    pt_bytes printed, errors;
    bool succeeded = false;
    PT_TRY(pt_run_capturing(words.items, NULL, &arena, &printed, &errors, &succeeded));
    const char *skip_mark =
        self->kind == LIBTEST ? " 0 passed; 0 failed; 1 ignored;" : "[  SKIPPED ] ";
    pt_test_outcome outcome = !succeeded ? PT_TEST_FAILED
                              : pt_contains(pt_string_of_bytes(printed), pt_string_of(skip_mark))
                                  ? PT_TEST_SKIPPED
                                  : PT_TEST_PASSED;
    if (outcome == PT_TEST_SKIPPED)
        PT_TRY(pt_note_verdict(&self->wrapper->run, pt_string_of(name), outcome));
    pt_mutex_lock(&self->lock);
    pt_error *error = tell_of_test(self, name, outcome, printed, errors);
    pt_mutex_unlock(&self->lock);
    return error;
}

/* Only Rust's tests expect to run side by side. */
static pt_error *run_suite(suite *self, pt_child_ending *ending) {
    enum { RUST_FAILURE = 101 };
    PT_TRY(find_names(self));
    PT_TRY(pt_installed_program(PT_QUICK_WRAPPER, &self->wrapper->arena, &self->quick_wrapper));
    uint64_t threads = self->threads ? self->threads : take_number("RUST_TEST_THREADS", 0);
    PT_TRY(pt_parallel_for(self->kind == LIBTEST ? pt_requested_threads(threads) : 1,
                           self->names.count, run_task, self));
    size_t failed = self->counts[PT_TEST_FAILED];
    ending->exit_code = !failed ? 0 : self->kind == LIBTEST ? RUST_FAILURE : 1;
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, "-"));
    pt_putf(&output, "\ntest result: %s. %zu passed; %zu failed; %zu ignored\n\n",
            failed ? "FAILED" : "ok", self->counts[PT_TEST_PASSED], failed,
            self->counts[PT_TEST_SKIPPED]);
    return pt_output_finish(&output);
}

/* nextest has a process for each test already, and runs only those that the program lists. */
static pt_error *list_for_nextest(pt_wrapper *wrapper, const char *const *command,
                                  pt_child_ending *ending) {
    pt_bytes listing;
    bool succeeded = false;
    PT_TRY(list_tests(wrapper, command, &listing, &succeeded));
    ending->exit_code = !succeeded;
    const char *origin = pt_origin_of_program(command[0], &wrapper->arena);
    PT_TRY_ALLOC(origin);
    PT_SCOPED(pt_output_free) pt_output output = {0};
    PT_TRY(pt_output_open(&output, "-"));
    pt_lines lines = pt_lines_of(listing);
    for (pt_string line; pt_next_line(&lines, &line);) {
        const char *name;
        PT_TRY(name_on_line(&(suite){wrapper, .kind = LIBTEST}, line, &(pt_string){0}, &name));
        if (!name || !pt_is_unaffected(wrapper, name, origin))
            pt_putf(&output, "%.*s\n", PT_STRING_ARGS(line));
    }
    return pt_output_finish(&output);
}

pt_error *pt_wrap_program(pt_wrapper *wrapper, const char *const *command,
                          pt_child_ending *ending) {
    if (getenv("NEXTEST") && command[1] && strcmp(command[1], "--list") == 0)
        return list_for_nextest(wrapper, command, ending);
    pt_string name = pt_program_name_of(command[0]);
    PT_SCOPED(pt_vector_release) pt_words launched = {0};
    PT_TRY(pt_add_launched(wrapper, command, &launched));
    if (pt_is_listed(" rust_out ", name))
        return pt_run_test(wrapper, PT_DOCTESTS, "", launched.items, ending);
    PT_SCOPED(free_suite) suite self = {wrapper, .lock = PT_MUTEX_INITIALIZER};
    PT_TRY_ALLOC(self.origin = pt_origin_of_program(command[0], &wrapper->arena));
    PT_TRY(find_harness(pt_find_command(command[0], &wrapper->arena), &self.kind));
    if (self.kind != NO_HARNESS) {
        PT_TRY(sort_arguments(&self, command));
        const char *variables[] = {pt_profile_variable(wrapper, PT_LISTING_PROFILE), NULL};
        PT_TRY_ALLOC(variables[0]);
        return self.is_idle ? pt_become(launched.items, variables, ending)
                            : run_suite(&self, ending);
    }
    enum { CARGO_HASH_SIZE = 16 };
    const char *dash = strrchr(name.data, '-');
    if (dash && dash > name.data && strspn(dash + 1, "0123456789abcdef") == CARGO_HASH_SIZE)
        name.size = (size_t)(dash - name.data);
    const char *plain = pt_arena_string(&wrapper->arena, name);
    PT_TRY_ALLOC(plain);
    return pt_is_unaffected(wrapper, plain, self.origin)
               ? NULL
               : pt_run_test(wrapper, plain, self.origin, launched.items, ending);
}
