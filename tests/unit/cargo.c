/* What `run` reads from Cargo's command line, from rustflags and from mangled names. */
#include "support/unit.h"

#include "base/output.h"
#include "workflow/cargo/unit.h"
#include "workflow/cargo/workspace.h"
#include "workflow/run_record.h"

static void put_words(pt_output *text, const char *label, const pt_words *words, size_t first) {
    for (size_t i = first; i < words->count; i++)
        pt_putf(text, " %s%s", label, words->items[i]);
}

/* Checks a summary of what was understood. */
static void check_command(const char *line, const char *expected) {
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    PT_SCOPED(pt_vector_release) pt_words words = {0};
    assert_null(pt_add_parts(&words, &arena, pt_string_of(line), ' '));
    assert_true(PT_PUSH(&words, NULL));
    PT_SCOPED(pt_cargo_command_free) pt_cargo_command parsed = {0};
    assert_null(pt_cargo_parse_command(words.items, &parsed));

    PT_SCOPED(pt_output_free) pt_output text = {0};
    pt_putf(&text, "%s%s", parsed.runs_tests ? "runs" : "other", parsed.all_packages ? " all" : "");
    put_words(&text, "", &parsed.launcher, 1);
    put_words(&text, "with:", &parsed.packages, 0);
    put_words(&text, "without:", &parsed.excluded_packages, 0);
    if (parsed.target_folder)
        pt_putf(&text, " in:%s", parsed.target_folder);
    pt_put_char(&text, '\0');
    assert_string_equal(text.data, expected);
}

static void commands(void **state) {
    (void)state;
    check_command("/opt/bin/cargo t", "runs");
    check_command("cargo +nightly --color never --config a=1 -Zx test",
                  "runs +nightly --config a=1 -Z x");
    check_command("cargo test name -p a -pb -p=c -qp d --package e",
                  "runs with:a with:b with:c with:d with:e");
    check_command("cargo test --all --exclude=a --target x -- -p b", "runs all without:a");
    check_command("cargo bench --target-dir x --all-features", "runs in:x");
    check_command("cargo run --bin app -p a argument -p 80", "runs with:a");
    check_command("cargo nextest --color never run -P ci", "runs");
    check_command("cargo nextest run --archive-file a.tar.zst", "other all");
    check_command("cargo nextest list", "other all");
    check_command("cargo xtask test", "other all");
    check_command("make test -p a", "other all");
    check_command("cargo test -p", "runs");
}

static void flags(void **state) {
    (void)state;
    assert_int_equal(pt_instrumentation_in("-Dwarnings -Cprofile-use=a"), PT_NOT_INSTRUMENTED);
    assert_int_equal(pt_instrumentation_in("-Cinstrument-coverage=no"), PT_NOT_INSTRUMENTED);
    assert_int_equal(pt_instrumentation_in("-C instrument_coverage=yes"),
                     PT_INSTRUMENTED_FOR_COVERAGE);
    assert_int_equal(pt_instrumentation_in("-C profile-generate=/a"), PT_INSTRUMENTED_FOR_PGO);
}

static void stems(void **state) {
    (void)state;
    PT_SCOPED(pt_arena_free) pt_arena arena = {0};
    assert_string_equal(pt_stem_of_output("/a.b/liblibc-12.rmeta", &arena), "/a.b/libc-12");
    assert_string_equal(pt_stem_of_output("/a.b/library-12", &arena), "/a.b/library-12");
    assert_string_equal(pt_stem_of_output("/library-12.exe", &arena), "/library-12");
}

static bool is_doctests(const char *name) { return pt_is_doctest_function(pt_string_of(name)); }

static void doctest_names(void **state) {
    (void)state;
    assert_true(is_doctests("_RNvCsdqsnfIJc26X_8rust_out4main"));
    assert_true(is_doctests("_RNCINvMs_NvCs1_8rust_out4mainNtB5_3Own6unusedpE0B7_"));
    assert_true(is_doctests("_RNvNtCs1hrgYzAkCGg_19doctest_bundle_202411___doctest_04main"));
    /* The library's own code, compiled for a doctest. */
    assert_false(is_doctests("_RINvCs3jKo6YUO1AP_4demo2idtECsdqsnfIJc26X_8rust_out"));
    assert_false(is_doctests("_RNvYNtCs1_8rust_out3OwnNtCs2_4demo5Trait7providedB4_"));
    assert_false(is_doctests("main"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(commands), cmocka_unit_test(flags),
                                       cmocka_unit_test(stems), cmocka_unit_test(doctest_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
