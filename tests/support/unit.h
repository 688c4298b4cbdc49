/* cmocka, with the headers that it needs first, and assertions on errors. */
#ifndef PT_TESTS_UNIT_H
#define PT_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"

#define UNIT_TEST(name) static void name(__attribute__((unused)) void **state)

static inline void assert_ok(pt_error *error) {
    if (error) {
        fail_msg("unexpected error: %s", error->cause);
        abort();
    }
}

/* Asserts a failure whose cause contains `words`, and frees it. */
static inline void assert_error(pt_error *error, const char *words) {
    if (!error || !strstr(error->cause, words))
        fail_msg("expected '%s', got '%s'", words, error ? error->cause : "no error");
    pt_error_free(error);
}

#endif
