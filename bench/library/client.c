/*
 * What a user of libproftally would write, for timing:
 *
 *     client merge|text LIST OUTPUT     merges the files that LIST names
 *     client find PROFILE               looks every function up by name
 *     client totals|lines PROFILE BINARY...
 */
#define _POSIX_C_SOURCE 200809L

#include <proftally/proftally.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INPUTS = 100000, MOST_BINARIES = 1000 };

static void check(proftally_error *error) {
    if (error) {
        fprintf(stderr, "%s\n", proftally_error_message(error));
        exit(1);
    }
}

static int merge(const char *list_path, const char *output, bool text) {
    static proftally_input inputs[MOST_INPUTS];
    FILE *list = fopen(list_path, "r");
    if (!list)
        return 1;
    size_t count = 0;
    for (char *path; count < MOST_INPUTS && fscanf(list, "%m[^\n]\n", &path) == 1;)
        inputs[count++].path = path;
    fclose(list);

    proftally_profile *merged;
    proftally_write_options options = {.size = sizeof options, .text = text};
    check(proftally_merge(inputs, count, NULL, &merged));
    check(proftally_profile_write(merged, output, &options));
    proftally_profile_free(merged);
    return 0;
}

static int find_all(const proftally_profile *profile) {
    for (size_t i = 0; i < proftally_profile_function_count(profile); i++) {
        proftally_string name = proftally_function_name(proftally_profile_function(profile, i));
        char *copy = strndup(name.data, name.size);
        bool found = copy && proftally_profile_find(profile, copy, NULL);
        free(copy);
        if (!found)
            return 1;
    }
    return 0;
}

static uint64_t covered_lines(const proftally_coverage *coverage, size_t file, bool one_by_one) {
    proftally_totals totals = {0};
    proftally_line *lines = NULL;
    size_t count = 0;
    check(one_by_one ? proftally_coverage_lines(coverage, file, &lines, &count)
                     : proftally_coverage_totals(coverage, file, &totals));
    for (size_t i = 0; i < count; i++)
        totals.lines.covered += lines[i].count > 0;
    proftally_free(lines);
    return totals.lines.covered;
}

static int cover(const proftally_profile *profile, char **paths, bool one_by_one) {
    static proftally_binary binaries[MOST_BINARIES];
    size_t count = 0;
    for (; paths[count] && count < MOST_BINARIES; count++)
        binaries[count] = (proftally_binary){.path = paths[count], .profile = profile};
    proftally_coverage *coverage;
    check(proftally_coverage_open(binaries, count, NULL, &coverage));
    uint64_t covered = 0;
    for (size_t file = 0; file < proftally_coverage_file_count(coverage); file++)
        covered += covered_lines(coverage, file, one_by_one);
    proftally_coverage_free(coverage);
    return printf("%" PRIu64 " lines are covered\n", covered) < 0;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    const char *job = argv[1];
    if (argc == 4 && (strcmp(job, "merge") == 0 || strcmp(job, "text") == 0))
        return merge(argv[2], argv[3], strcmp(job, "text") == 0);
    proftally_profile *profile;
    check(proftally_profile_open(argv[2], &profile));
    int status = strcmp(job, "find") == 0 ? find_all(profile)
                                          : cover(profile, argv + 3, strcmp(job, "lines") == 0);
    proftally_profile_free(profile);
    return status;
}
