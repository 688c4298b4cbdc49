/*
 * The index of tests: which tests ran each line, function and branch outcome of each source. It
 * needs no binary. docs/tests.md describes what it is used for.
 */
#ifndef PT_COVERAGE_TESTS_INDEX_H
#define PT_COVERAGE_TESTS_INDEX_H

#include "base/map.h"
#include "coverage/source.h"
#include "coverage/tests/frame.h"

typedef enum { PT_TEST_UNJUDGED, PT_TEST_PASSED, PT_TEST_FAILED, PT_TEST_SKIPPED } pt_test_outcome;

/* By pt_test_outcome; ends with NULL. */
extern const char *const pt_test_outcome_names[];

typedef struct {
    const char *name; /* empty for all that ran outside the tests, which is no test to list */
    pt_test_outcome outcome;
    bool is_partial; /* it may have run more than the index knows */
    uint64_t microseconds;
    const char
        *origins; /* the crates, programs or suites that have a test of this name, one a line */
} pt_test;

static inline pt_string pt_origins_of(const pt_test *test) {
    return pt_string_of(test->origins ? test->origins : "");
}

/* Makes one test of two namesakes. It has failed if either has. */
pt_error *pt_unite_tests(pt_test *test, const pt_test *other, pt_arena *arena);

/* Places in pt_test_index.tests, in rising order. */
typedef struct {
    const uint32_t *ids;
    size_t count;
} pt_test_set;

/* Snapshots store these values. */
typedef enum {
    PT_SITE_LINE,
    PT_SITE_FUNCTION,
    PT_SITE_OUTCOME, /* of a branch; only those that some test took */
    PT_SITE_PROGRAM, /* the whole file; its tests ran a binary that contains it */
    PT_SITE_KIND_COUNT,
} pt_site_kind;

typedef struct {
    pt_position start, end;
    uint32_t number;  /* tells apart the sites of one kind and range */
    uint8_t kind;     /* pt_site_kind */
    bool counts;      /* a report does not exclude it */
    const char *name; /* of a function, mangled */
    pt_test_set tests;
} pt_test_site;

typedef PT_VECTOR(pt_test_site) pt_test_sites;

/* One version of a source. After a few tests have run again, the others keep the one they ran. */
typedef struct {
    const char *path;     /* relative to the project if it lies there */
    uint64_t source_hash; /* 0 if the text was missing or had changed */
    pt_bytes packed_text, packed_sites;
} pt_tested_file;

/* Read-only once it is made, so threads may share it. */
typedef struct {
    PT_VECTOR(pt_test) tests;        /* by name */
    PT_VECTOR(pt_tested_file) files; /* by path, the latest version first */
    const char *root;                /* where the project was, with its slash */
    pt_arena arena;
} pt_test_index;

void pt_test_index_free(pt_test_index *index);

/* NULL if the index lacks it. */
const pt_test *pt_find_test(const pt_test_index *index, const char *name);

/* The latest version of the source, or NULL. `*count` is the number of versions from there on. */
const pt_tested_file *pt_find_tested_file(const pt_test_index *index, pt_string path,
                                          size_t *count);

/* A file's sites, by kind and then by start. Scratch space for one thread; zero-initialise it. */
typedef struct {
    pt_test_sites sites;
    pt_framer framer;
    pt_arena arena;
} pt_site_list;

void pt_site_list_free(pt_site_list *list);

/* The same as the next, but may leave `list` empty if no function has `part` in its name. */
pt_error *pt_unpack_sites_with(const pt_test_index *index, const pt_tested_file *file,
                               pt_string part, pt_site_list *list);

/* Replaces the contents of `list`. Sites with the same tests have the same `tests.ids`. */
static inline pt_error *pt_unpack_sites(const pt_test_index *index, const pt_tested_file *file,
                                        pt_site_list *list) {
    return pt_unpack_sites_with(index, file, (pt_string){0}, list);
}

/* For a file that has a `source_hash`. */
pt_error *pt_unpack_text(const pt_tested_file *file, pt_source_text *text);

/* Sorts the sites, unites the tests of equal ones, and sets `packed_sites`. */
pt_error *pt_pack_sites(pt_test_sites *sites, size_t test_count, pt_framer *framer, pt_arena *arena,
                        pt_tested_file *file);

/* Sets `packed_text` and `source_hash`. */
pt_error *pt_pack_text(const pt_source_text *text, pt_framer *framer, pt_arena *arena,
                       pt_tested_file *file);

/*
 * Moves `later` into `sum`. Its tests replace those of the same names, but are added to one that
 * also has another origin. Free both anyway.
 */
pt_error *pt_add_test_index(pt_test_index *sum, pt_test_index *later);

#endif
