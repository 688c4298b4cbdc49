/* Usage: lcov BINARY PROFILE. Prints lcov's line records, which two threads share out. */
#include <proftally/proftally.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_FILES = 1000 };

static proftally_coverage *coverage;
static struct {
    proftally_totals totals;
    proftally_line *lines;
    size_t line_count;
} files[MOST_FILES];

static void check(proftally_error *error) {
    if (!error)
        return;
    fprintf(stderr, "%s\n", proftally_error_message(error));
    proftally_error_free(error);
    _Exit(1);
}

static void *find_totals(void *unused) {
    for (size_t i = 0; i < proftally_coverage_file_count(coverage); i++)
        check(proftally_coverage_totals(coverage, i, &files[i].totals));
    return unused;
}

static void warn(void *stream, proftally_warning_kind kind, const char *message) {
    if (kind == PROFTALLY_WARNING_COVERAGE)
        fprintf(stream, "warning: %s\n", message);
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    /* A third argument is a binary to correlate with. */
    proftally_merge_options merging = {.size = sizeof merging};
    if (argc > 3)
        check(proftally_correlator_open(argv[3], &merging.correlator));
    proftally_profile *profile;
    check(proftally_merge(&(proftally_input){.path = argv[2]}, 1, &merging, &profile));
    proftally_correlator_free(merging.correlator);
    proftally_coverage_options options = {.size = sizeof options, .warn = warn, .context = stderr};
    check(proftally_coverage_open(&(proftally_binary){argv[1], profile, NULL}, 1, &options,
                                  &coverage));
    proftally_profile_free(profile);

    size_t count = proftally_coverage_file_count(coverage);
    pthread_t thread;
    if (count > MOST_FILES || pthread_create(&thread, NULL, find_totals, NULL) != 0)
        return 2;
    for (size_t i = 0; i < count; i++)
        check(proftally_coverage_lines(coverage, i, &files[i].lines, &files[i].line_count));
    pthread_join(thread, NULL);

    for (size_t i = 0; i < count; i++) {
        printf("SF:%s\n", proftally_coverage_file_path(coverage, i));
        for (size_t j = 0; j < files[i].line_count; j++)
            printf("DA:%" PRIu32 ",%" PRIu64 "\n", files[i].lines[j].number,
                   files[i].lines[j].count);
        printf("LF:%" PRIu64 "\nLH:%" PRIu64 "\n", files[i].totals.lines.count,
               files[i].totals.lines.covered);
        proftally_free(files[i].lines);
    }
    proftally_coverage_free(coverage);
    return 0;
}
