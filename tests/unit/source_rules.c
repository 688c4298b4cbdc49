/* What a report makes of a source's text, and of globs and figures. */
#include "coverage/outline/outline.h"
#include "report/result.h"
#include "support/marked_text.h"
#include "support/unit.h"

static const char *globs[] = {"LOG*", "trace!"};
static const pt_rule_settings settings = {.macros = {globs, PT_COUNT_OF(globs), 0}};

/* A letter per line: eXcluded, Branches excluded, Directive, Spared, a brace, Macro, in a Range. */
static void assert_lines(const char *path, const char *source, const char *expected) {
    static const uint8_t flags[] = {
        PT_LINE_EXCLUDED, PT_LINE_BRANCHES_EXCLUDED, PT_LINE_DIRECTIVE, PT_LINE_SPARED,
        PT_LINE_BRACE,    PT_LINE_MACRO_BODY,        PT_LINE_IN_RANGE};
    PT_SCOPED(marked_text_free) marked_text text = {0};
    assert_ok(marked_text_make(&text, path, pt_string_of(source), &settings));
    char found[64] = "";
    for (uint32_t line = 1; line <= text.file.last_line; line++) {
        size_t i = 0;
        while (i < PT_COUNT_OF(flags) && !(text.marks.flags[line] & flags[i]))
            i++;
        found[line - 1] = "XBDS}MR."[i];
    }
    assert_string_equal(found, expected);
}

UNIT_TEST(markers_exclude_lines_and_sections) {
    assert_lines(
        "a.c",
        "a\nLCOV_EXCL_LINE\nGCOVR_EXCL_BR_LINE\nLCOV_EXCL_LINES\nMY_EXCL_LINE\nGRCOV_EXCL_LINE",
        ".XB..X");
    assert_lines("a.c", "LCOV_EXCL_START\nLCOV_EXCL_BR_START\nLCOV_EXCL_STOP\nLCOV_EXCL_BR_STOP",
                 "XXB.");
    assert_lines("a.c", "GCOV_EXCL_START GCOV_EXCL_STOP\na\n", "X.");
    assert_lines("a.c", "LCOV_EXCL_STOP\nLCOV_EXCL_START\na\n", "...");
}

UNIT_TEST(directives_and_braces_are_told_from_code) {
    assert_lines("a.c", "\xef\xbb\xbf#define A \\\r\n  b; \\\r\n} while (0)\r\nc;\r\n  # if 1\r\n",
                 "DM}.D");
    assert_lines("a.c", "break;\n}\nf();\n}\nreturn g(1,\n2);\n// why\n}\n} else {\n});\n",
                 ".}.}...}.}");
    assert_lines("a.rs", "#[inline]\nreturned();\n}\n", "..}");
}

UNIT_TEST(an_assertion_spares_its_message_but_not_itself) {
    assert_lines("a.c",
                 "assert(a &&\nb);\nif (a) assert(0);\nmy_assert(a);\nassert(0 < a);\n"
                 "assert(!\"no\");\nnever();",
                 "RSR.RSS");
    assert_lines(
        "a.rs", "debug_assert!(\na,\n\")\");\n_ => unreachable!(),\nf(unreachable!());\nassert(a);",
        "RSSSR.");
    assert_lines("a.c", "/* we assert (that\n*/ f();\ng();", "...");
}

UNIT_TEST(a_macro_takes_its_arguments_and_its_tail) {
    assert_lines("a.cpp",
                 "LOG(a,\n\")\");\nif (a) LOG(b);\nLOG(INFO) << a\n<< "
                 "b;\nBLOG(a);\n\"LOG(a)\";\n// LOG(a)\n",
                 "XXRXX...");
    assert_lines("a.c", "#define LOG(a) \\\nf(a)\n#define M \\\nLOG(1); \\\ng()\n", "XXDXM");
    assert_lines("a.rs", "log::trace!(\"{}\",\na);\ntrace(a);\nmacro_rules! trace {\n}\n", "XX.XX");
}

UNIT_TEST(rust_test_items_end_where_they_end) {
    assert_lines(
        "a.rs",
        "#[cfg(test)]\nmod t {\nconst A: char = '}';\nfn f<'a>() { r#\"\"}\"#; }\n}\nfn g() {}\n",
        "XXXXX.");
    assert_lines(
        "a.rs", "#[cfg(test)]\nimpl<A, B> T for S {\n}\n#[cfg(test)]\nuse a::{b,\nc};\nfn g() {}\n",
        "XXXXXX.");
    assert_lines("a.rs",
                 "#[cfg(not(test))]\nfn a() {}\n#[cfg(any(test, unix))]\nfn b() "
                 "{}\n#[cfg(all(unix, test))]\nfn c() {}\n",
                 "....XX");
    assert_lines("a.rs",
                 "#[tokio::test]\nasync fn a() {}\nS {\n#[cfg(test)]\na: 1,\nb: 2,\n#[cfg(feature "
                 "= \"test\")]\nc: 3 }\n",
                 "XX.XX...");
    assert_lines("a.rs", "mod m {\n#![cfg(test)]\nfn a() {}\n}\nfn b() {}\n", ".XXX.");
}

static bool defines(const char *path, const char *source) {
    PT_SCOPED(pt_outline_free) pt_outline outline = {0};
    assert_ok(source_text_make(&outline.marks.source, pt_string_of(source)));
    assert_ok(pt_outline_text(&outline, path, &(pt_rules){.settings = &settings}));
    return pt_has_functions(&outline);
}

UNIT_TEST(definitions_are_told_from_declarations) {
    static const char *const with[] = {
        "int f(void) { return 1; }",
        "struct a *f(void) {}",
        "int f(a) int a; { return a; }",
        "namespace n { struct S { int f() const noexcept { return 1; } }; }",
        "bool operator==(A, A) { return 1; }",
        "template <class T = int> auto f(T t) -> decltype(t) { return t; }",
        "A::A() : a{1}, b{2} {}",
        "#if 0\n#else\nint f() {}\n#endif",
        "TEST(a, b) { f(); }",
        "consteval int a() {\n#if A\nif (x) {\n#else\nif (y) {\n#endif\n}}\nint f() {}",
        "#if A\nconsteval int a(int) {\n#else\nconsteval int a() {\n#endif\n}\nint f() {}",
        "struct S { bool operator<(S) const { return 1; }; };",
        "extern \"C\" { void f() {} }",
        "auto f() -> std::vector<int> { return {}; }",
        "const auto add = [](int a) { return a; };"};
    static const char *const without[] = {
        "int f(void);",
        "struct __attribute__((packed)) s { int (*f)(int); };",
        "int a[] = {f(1), {2}};",
        "#define F(x) int x() { return 1; }\n",
        "/* f() {} */ const char *s = \"f() {}\";",
        "enum class E : decltype(1) { a };",
        "BEGIN(x) namespace n { int f(); }",
        "struct S { virtual int f() = 0; };",
        "template <class R> struct Y<R(int)> {};",
        "template <class T> struct is : constant<(sizeof(T) > 1)> {};",
        "template <class T> requires (sizeof(T) > 1) struct X {};",
        "struct A { std::function<void(int)> call{}; };",
        "typedef struct ALIGN(16) { int a; } t;",
        "DECLARE_LIST(a) { int b; };",
        "namespace a VISIBILITY(default) { int a(); }",
        "consteval int f() { return 1; }",
        "__attribute__((no_profile_instrument_function)) int f() { return 1; }",
        "int f() // GCOVR_EXCL_FUNCTION\n{ return 1; }",
        "#if 0\n#ifdef A\n#endif\nint f(void) { return 0; }\n#endif",
        "// LCOV_EXCL_START\nint f() {}\n// LCOV_EXCL_STOP"};
    for (size_t i = 0; i < PT_COUNT_OF(with); i++)
        assert_string_equal(defines("a.h", with[i]) ? with[i] : "none", with[i]);
    for (size_t i = 0; i < PT_COUNT_OF(without); i++)
        assert_string_equal(defines("a.h", without[i]) ? "one" : without[i], without[i]);
    assert_true(defines("a.rs", "impl S { pub fn f(a: [u8; 2]) -> u8 { 1 } }"));
    assert_false(defines("a.rs", "#[cfg_attr(nightly, coverage(off))] impl S { fn f() {} }"));
    assert_false(defines(
        "a.rs", "trait T { fn f(); } struct S { f: fn() } #[cfg(test)]\nmod t { fn f() {} }"));
}

UNIT_TEST(globs_match_by_name) {
    static const char *const cases[][3] = {
        {"*.c", "src/a/b.c", "src/a/b.cc"},        {"src/*.c", "src/b.c", "src/a/b.c"},
        {"src/**/b.c", "src/b.c", "lib/src/b.c"},  {"src/**/b.c", "src/x/src/y/b.c", "src/xb.c"},
        {"*/tests/*", "tests/a/b.c", "mytests/a"}, {"tests", "a/tests/b.c", "a/tests.c"},
        {"./gen/", "gen/a.c", "src/gen/a.c"},      {"/a/[bc]?", "/a/cd/e", "a/cd"}};
    for (size_t i = 0; i < PT_COUNT_OF(cases); i++) {
        assert_true(pt_glob_matches(cases[i][0], pt_string_of(cases[i][1])));
        assert_false(pt_glob_matches(cases[i][0], pt_string_of(cases[i][2])));
    }
}

UNIT_TEST(rounding_never_hides_a_miss_a_hit_or_a_change) {
    assert_string_equal(pt_format_percent((pt_ratio){100000, 99999}).text, "99.9%");
    assert_string_equal(pt_format_percent((pt_ratio){100000, 1}).text, "0.1%");
    assert_string_equal(pt_format_percent((pt_ratio){3, 2}).text, "66.7%");
    assert_string_equal(pt_format_percent((pt_ratio){0, 0}).text, "-");
    assert_string_equal(pt_format_change((pt_ratio){1000000, 2}, (pt_ratio){1000000, 1}).text,
                        "-0.01");
    assert_string_equal(pt_format_change((pt_ratio){3, 1}, (pt_ratio){9, 3}).text, "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(markers_exclude_lines_and_sections),
        cmocka_unit_test(directives_and_braces_are_told_from_code),
        cmocka_unit_test(an_assertion_spares_its_message_but_not_itself),
        cmocka_unit_test(a_macro_takes_its_arguments_and_its_tail),
        cmocka_unit_test(rust_test_items_end_where_they_end),
        cmocka_unit_test(definitions_are_told_from_declarations),
        cmocka_unit_test(globs_match_by_name),
        cmocka_unit_test(rounding_never_hides_a_miss_a_hit_or_a_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
