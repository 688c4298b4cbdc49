/*
 * Usage: coverage BINARY PROFILE [CORRELATED_BINARY]
 * For each source file, prints "LINE,COUNT" for its lines, how many they are, and how many ran.
 */
#include <proftally/proftally.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(proftally_error *error) {
    if (!error)
        return;
    fprintf(stderr, "%s\n", proftally_error_message(error));
    proftally_error_free(error);
    _Exit(1);
}

static void warn(void *unused, proftally_warning_kind kind, const char *message) {
    (void)unused, (void)kind;
    fprintf(stderr, "warning: %s\n", message);
}

int main(int argc, char **argv) {
    proftally_merge_options merging = {.size = sizeof merging};
    if (argc > 3)
        check(proftally_correlator_open(argv[3], &merging.correlator));
    proftally_profile *profile;
    check(proftally_merge(&(proftally_input){.path = argv[2]}, 1, &merging, &profile));
    proftally_correlator_free(merging.correlator);

    proftally_coverage *coverage;
    proftally_coverage_options options = {.size = sizeof options, .warn = warn};
    check(proftally_coverage_open(&(proftally_binary){.path = argv[1], .profile = profile}, 1,
                                  &options, &coverage));
    proftally_profile_free(profile);
    for (size_t file = 0; file < proftally_coverage_file_count(coverage); file++) {
        proftally_line *lines;
        size_t count;
        check(proftally_coverage_lines(coverage, file, &lines, &count));
        for (size_t i = 0; i < count; i++)
            printf("%" PRIu32 ",%" PRIu64 "\n", lines[i].number, lines[i].count);
        proftally_free(lines);
        proftally_totals totals;
        check(proftally_coverage_totals(coverage, file, &totals));
        printf("%" PRIu64 "\n%" PRIu64 "\n", totals.lines.count, totals.lines.covered);
    }
    proftally_coverage_free(coverage);
    return 0;
}
