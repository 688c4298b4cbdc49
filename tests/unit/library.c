/* The public interface, on text profiles whose contents the tests spell out. */
#include "support/library.h"

#include "base/output.h"

#include <pthread.h>

#define IR_PROFILE                                                                                 \
    ":ir\n"                                                                                        \
    "main\n7\n2\n1\n30\n1\n0\n1\n2\nrare:2\ncommon:28\n\n"                                         \
    "common\n1\n1\n28\n\nrare\n1\n1\n2\n\nrare\n2\n1\n5\n\nunused\n1\n1\n0\n"

/* One function as clang 21 and clang 22 hash it. Writing adds the two together. */
#define TWIN_PROFILE                                                                               \
    "big\n18446744073709551360\n1\n3\n\nbig\n1152921504606846720\n1\n4\n\nunused\n1\n1\n0\n"

static proftally_input input_of(const char *text, uint64_t weight) {
    return (proftally_input){.weight = weight, .data = text, .size = strlen(text)};
}

static proftally_profile *open_text(const char *text) {
    char *copy = strdup(text);
    proftally_profile *profile;
    assert_done(proftally_profile_open_memory(copy, strlen(text), &profile));
    free(copy);
    return profile;
}

static void assert_refused(proftally_error *error, proftally_error_kind kind, const char *words) {
    assert_non_null(error);
    if (!strstr(proftally_error_message(error), words))
        fail_msg("expected '%s', got '%s'", words, proftally_error_message(error));
    assert_int_equal(proftally_error_kind_of(error), kind);
    proftally_error_free(error);
}

static void assert_text(proftally_string text, const char *expected) {
    assert_true(pt_string_equal((pt_string){text.data, text.size}, pt_string_of(expected)));
}

/* Over all functions of the name. */
static uint64_t entry_count(const proftally_profile *profile, const char *name) {
    uint64_t sum = 0;
    for (const proftally_function *f = NULL; (f = proftally_profile_find(profile, name, f));)
        sum += proftally_function_counters(f, &(size_t){0})[0];
    return sum;
}

UNIT_TEST(functions_are_listed_and_found) {
    proftally_profile *profile = open_text(IR_PROFILE);
    assert_true(proftally_profile_is_ir(profile));
    assert_int_equal(proftally_profile_function_count(profile), 5);
    uint64_t hashes = 0;
    for (size_t i = 0; i < 5; i++)
        hashes += proftally_function_hash(proftally_profile_function(profile, i));
    assert_int_equal(hashes, 12);
    assert_null(proftally_profile_function(profile, 5));
    assert_null(proftally_profile_find(profile, "mai", NULL));
    assert_int_equal(entry_count(profile, "rare"), 7);

    const proftally_function *caller = proftally_profile_find(profile, "main", NULL);
    assert_text(proftally_function_name(caller), "main");
    size_t count;
    assert_int_equal(proftally_function_counters(caller, &count)[1], 30);
    assert_int_equal(count, 2);
    const proftally_value *calls =
        proftally_function_values(caller, PROFTALLY_CALL_TARGETS, 0, &count);
    assert_int_equal(count, 2);
    assert_int_equal(calls[0].count, 28);
    assert_text(proftally_profile_target_name(profile, calls[0].value), "common");
    assert_text(proftally_profile_target_name(profile, 0), "");
    assert_null(proftally_function_values(caller, PROFTALLY_CALL_TARGETS, 1, &count));
    assert_int_equal(count, 0);
    assert_int_equal(proftally_function_site_count(caller, PROFTALLY_VTABLES), 0);
    proftally_profile_free(profile);
}

static void count_warning(void *counts, proftally_warning_kind kind, const char *message) {
    ((int *)counts)[kind]++;
    if (kind == PROFTALLY_WARNING_SKIPPED_INPUT)
        assert_non_null(strstr(message, "bad.txt: "));
}

UNIT_TEST(merging_weighs_skips_and_warns) {
    proftally_input inputs[] = {input_of("f\n1\n1\n2\n", 0), input_of("f\n1\n1\n3\n", 10),
                                input_of("", 1), input_of("g\n1\n1\n9223372036854775807\n", 4),
                                input_of("f\n1\n2\n1\n", 1)};
    inputs[4].path = "bad.txt";
    proftally_profile *merged;
    proftally_error *error = proftally_merge(inputs, 5, NULL, &merged);
    assert_null(merged);
    assert_string_equal(proftally_error_path(error), "bad.txt");
    assert_refused(error, PROFTALLY_ERROR_TRUNCATED, "bad.txt: ");

    int warnings[PROFTALLY_WARNING_COVERAGE + 1] = {0};
    proftally_merge_options options = {sizeof options, .warn = count_warning, .context = warnings,
                                       .skip_bad_inputs = true};
    assert_done(proftally_merge(inputs, 5, &options, &merged));
    assert_int_equal(entry_count(merged, "f"), 32);
    assert_int_equal(warnings[PROFTALLY_WARNING_SKIPPED_INPUT], 1);
    assert_int_equal(warnings[PROFTALLY_WARNING_EMPTY_INPUTS], 1);
    assert_int_equal(warnings[PROFTALLY_WARNING_CONFLICT], 1);
    proftally_profile_free(merged);
}

UNIT_TEST(mistakes_are_refused) {
    proftally_profile *profile;
    assert_refused(proftally_profile_open("no such.profraw", &profile), PROFTALLY_ERROR_SYSTEM,
                   "no such.profraw: No such file");
    assert_refused(proftally_profile_open_memory(NULL, 0, &profile), PROFTALLY_ERROR_TRUNCATED,
                   "is empty");
    assert_refused(proftally_merge(&(proftally_input){0}, 1, NULL, &profile), PROFTALLY_ERROR_USAGE,
                   "neither a path nor data");
    assert_null(profile);

    profile = open_text(IR_PROFILE);
    const proftally_write_options wrong[] = {{0, .text = true},
                                             {sizeof wrong[0], .llvm = 18, .version = 9},
                                             {sizeof wrong[0], .llvm = 3},
                                             {sizeof wrong[0], .version = 99}};
    const char *const causes[] = {"`size`", "only one", "LLVM 3", "version 99"};
    for (size_t i = 0; i < PT_COUNT_OF(wrong); i++) {
        void *data;
        assert_refused(proftally_profile_write_memory(profile, &wrong[i], &data, &(size_t){0}),
                       PROFTALLY_ERROR_USAGE, causes[i]);
        assert_null(data);
    }
    proftally_profile_free(profile);
}

UNIT_TEST(options_of_other_versions_work) {
    proftally_input bad = input_of("f\n", 1);
    struct {
        proftally_merge_options known;
        uint64_t added_later;
    } options = {{sizeof options, .skip_bad_inputs = true}, 0};
    proftally_profile *merged;
    assert_done(proftally_merge(&bad, 1, &options.known, &merged));
    proftally_profile_free(merged);
    options.added_later = 1;
    assert_refused(proftally_merge(&bad, 1, &options.known, &merged), PROFTALLY_ERROR_UNSUPPORTED,
                   "does not have");
    options.known.size = offsetof(proftally_merge_options, skip_bad_inputs);
    assert_refused(proftally_merge(&bad, 1, &options.known, &merged), PROFTALLY_ERROR_TRUNCATED,
                   "");
}

static void *write_sparsely(void *profile) {
    for (int round = 0; round < 50; round++)
        free_input(written(profile, (proftally_write_options){.sparse = true}));
    return NULL;
}

UNIT_TEST(writing_never_changes_a_shared_profile) {
    proftally_profile *profile = open_text(TWIN_PROFILE);
    proftally_input before = written(profile, (proftally_write_options){.text = true});
    pthread_t threads[4];
    for (size_t i = 0; i < PT_COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, write_sparsely, profile), 0);
    for (size_t i = 0; i < PT_COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    assert_same_bytes(written(profile, (proftally_write_options){.text = true}), before);

    proftally_input sparse = written(profile, (proftally_write_options){.sparse = true});
    proftally_profile *reread;
    assert_done(proftally_profile_open_memory(sparse.data, sparse.size, &reread));
    free_input(sparse);
    assert_int_equal(proftally_profile_function_count(reread), 1);
    assert_int_equal(entry_count(reread, "big"), 7);
    proftally_profile_free(reread);
    proftally_profile_free(profile);
    free_input(before);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_listed_and_found),
        cmocka_unit_test(merging_weighs_skips_and_warns),
        cmocka_unit_test(mistakes_are_refused),
        cmocka_unit_test(options_of_other_versions_work),
        cmocka_unit_test(writing_never_changes_a_shared_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
