/* What stands in for glibc's functions on other systems agrees with them. */
#include "base/pattern.h"
#include "support/random.h"
#include "support/unit.h"

#include <fnmatch.h>

static bool has_memory;

static void *limited_malloc(size_t size) { return has_memory ? malloc(size) : NULL; }

/* Under other names, since the link has these already. */
#define malloc limited_malloc
#define pt_qsort portable_qsort
#define pt_qsort_r portable_qsort_r
#define pt_memmem portable_memmem
#define pt_memrchr portable_memrchr
#include "os/system/search.c" /* NOLINT(bugprone-suspicious-include) */
#include "os/system/sort.c"   /* NOLINT(bugprone-suspicious-include) */

static size_t random_text(uint64_t *seed, const char *const *parts, size_t count, char *text) {
    size_t size = 0;
    for (uint64_t left = random_below(seed, 7); left; left--) {
        const char *part = parts[random_below(seed, count)];
        size = (size_t)((char *)pt_mempcpy(text + size, part, strlen(part)) - text);
    }
    text[size] = '\0';
    return size;
}

static const char *const letters[] = {"a", "b", "B", "7", "-", "]", "*", "/"};

UNIT_TEST(wildcards_match_as_fnmatch_does) {
    static const char *const items[] = {
        "a",    "b",     "*",    "?",    "/",     "\\*", "[ab]", "[!a]",
        "[^b]", "[a-c]", "[]a]", "[a-]", "[\\]]", "]",   "-",    "[[:upper:][:digit:]]"};
    uint64_t seed = 1;
    size_t match_count = 0;
    for (int i = 0; i < 200000; i++) {
        char pattern[160], text[8];
        random_text(&seed, items, PT_COUNT_OF(items), pattern);
        random_text(&seed, letters, PT_COUNT_OF(letters), text);
        bool matches = pt_wildcard_matches(pattern, text);
        if (matches != (fnmatch(pattern, text, 0) == 0))
            fail_msg("'%s' against '%s'", pattern, text);
        match_count += matches;
    }
    assert_true(match_count > 1000);
    assert_true(pt_wildcard_matches("a[b", "a[b"));
}

UNIT_TEST(searches_find_what_glibc_finds) {
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        char text[8], part[8];
        size_t size = random_text(&seed, letters, 2, text);
        size_t part_size = random_text(&seed, letters, 2, part) / 2;
        assert_ptr_equal(portable_memmem(text, size, part, part_size),
                         memmem(text, size, part, part_size));
        assert_ptr_equal(portable_memrchr(text, 'a', size), memrchr(text, 'a', size));
    }
}

typedef struct {
    uint32_t key, place, check;
} item;

static int compare_keys(const void *a, const void *b) {
    return PT_COMPARE(((const item *)a)->key, ((const item *)b)->key);
}

UNIT_TEST(sorting_is_stable_with_or_without_memory) {
    static item items[1500];
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        has_memory = round % 2;
        uint32_t count = (uint32_t)random_below(&seed, round < 100 ? 10 : PT_COUNT_OF(items));
        uint64_t key_count = 1 + random_below(&seed, 200);
        for (uint32_t i = 0; i < count; i++) {
            uint32_t key = (uint32_t)random_below(&seed, key_count);
            items[i] = (item){key, i, key ^ i};
        }
        portable_qsort(items, count, sizeof *items, compare_keys);
        for (const item *at = items; at < items + count; at++) {
            assert_int_equal(at->check, at->key ^ at->place);
            assert_true(at == items || at[-1].key < at->key ||
                        (at[-1].key == at->key && at[-1].place < at->place));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wildcards_match_as_fnmatch_does),
        cmocka_unit_test(searches_find_what_glibc_finds),
        cmocka_unit_test(sorting_is_stable_with_or_without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
