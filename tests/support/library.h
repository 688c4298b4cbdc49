/* Assertions on libproftally's results. */
#ifndef PT_TESTS_LIBRARY_H
#define PT_TESTS_LIBRARY_H

#include "support/unit.h"

#include <proftally/proftally.h>

static inline void assert_done(proftally_error *error) {
    if (error) {
        fail_msg("unexpected error: %s", proftally_error_message(error));
        abort();
    }
}

/* A profile as a file would hold it. Release `data` with proftally_free. */
static inline proftally_input written(const proftally_profile *profile,
                                      proftally_write_options options) {
    options.size = sizeof options;
    void *data;
    size_t size;
    assert_done(proftally_profile_write_memory(profile, &options, &data, &size));
    return (proftally_input){.data = data, .size = size};
}

static inline void free_input(proftally_input input) { proftally_free((void *)input.data); }

/* Frees `actual`. */
static inline void assert_same_bytes(proftally_input actual, proftally_input expected) {
    assert_int_equal(actual.size, expected.size);
    assert_true(memcmp(actual.data, expected.data, expected.size) == 0);
    free_input(actual);
}

#endif
