/* Rust keeps tests beside the code, and stable rustc instruments them too. This finds them. */
#ifndef PT_COVERAGE_SELECT_RUST_TESTS_H
#define PT_COVERAGE_SELECT_RUST_TESTS_H

#include "base/map.h"
#include "coverage/select/scan.h"

/* An item that is compiled only for tests, from its attribute to its end. */
typedef struct {
    pt_string text;
    const char *reason; /* "#[cfg(test)]" or "#[test]" */
    pt_string module;   /* for `mod NAME;`, the name */
    pt_string path;     /* and what its #[path] says, if it has one */
} pt_test_item;

/* After a `#`. If a test item starts there, moves past it. Otherwise moves past the attributes. */
bool pt_take_test_item(pt_lexer *lexer, pt_test_item *item);

pt_error *pt_exclude_rust_tests(pt_marks *marks);

/* Remembers which sources were read. Zero-initialise it. */
typedef struct {
    pt_map read_files, test_modules; /* by the hashes of their paths */
} pt_test_modules;

/* Whether the file is a `#[cfg(test)] mod NAME;`, or lies in one, below the folder `root`. */
pt_error *pt_is_test_module(pt_test_modules *known, const char *path, const char *root,
                            bool *is_test);

void pt_test_modules_free(pt_test_modules *known);

#endif
