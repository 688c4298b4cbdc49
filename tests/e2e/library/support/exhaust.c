/*
 * Usage: exhaust THREADS merge|partial|correlate|coverage|report BINARY PROFILE...
 *
 * Runs a job once for each allocation that it makes, with that one failing; then again with all
 * from that one on failing. Each run must give the full result or an out-of-memory error, and leak
 * neither memory nor a descriptor.
 */
#define _POSIX_C_SOURCE 200809L

#include "failing_heap.h"

#include <proftally/proftally.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_INPUTS = 32, FIRST_PROFILE_ARGUMENT = 4 };

static const char *job_name;
static const char *binary;
static size_t threads;
static proftally_input inputs[MOST_INPUTS];
static size_t input_count;
static uint64_t digest; /* of everything that a run produced */

static void absorb(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        digest = digest * 1099511628211U + ((const unsigned char *)data)[i];
}

static void absorb_warning(void *unused, proftally_warning_kind kind, const char *message) {
    (void)unused;
    absorb(&kind, sizeof kind);
    /* Without memory a skipped file's name may be lost, and with threads conflicts may vary. */
    if (kind == PROFTALLY_WARNING_COVERAGE)
        absorb(message, strlen(message));
}

static bool is_job(const char *name) { return strcmp(job_name, name) == 0; }

static proftally_error *merge(proftally_profile **profile) {
    proftally_merge_options options = {.size = sizeof options,
                                       .threads = threads,
                                       .warn = absorb_warning,
                                       .skip_bad_inputs = true};
    proftally_error *error =
        is_job("correlate") ? proftally_correlator_open(binary, &options.correlator) : NULL;
    void *sum = NULL;
    size_t size = 0;
    if (!error && is_job("partial"))
        error = proftally_merge_partial(inputs, input_count, &options, &sum, &size);
    const proftally_input sums[] = {{NULL, 1, sum, size}, {NULL, 2, sum, size}};
    if (!error)
        error = proftally_merge(sum ? sums : inputs, sum ? 2 : input_count, &options, profile);
    proftally_free(sum);
    proftally_correlator_free(options.correlator);
    return error;
}

static proftally_error *write_and_reopen(const proftally_profile *profile) {
    proftally_write_options options = {
        .size = sizeof options, .threads = threads, .sparse = true, .keep_vtable_names = true};
    proftally_profile *reopened = NULL;
    proftally_error *error = proftally_profile_write(profile, "out/merged", &options);
    if (!error)
        error = proftally_profile_open("out/merged", &reopened);
    for (int text = 0; text < 2 && !error; text++) {
        void *data;
        size_t size;
        options.text = text;
        error = proftally_profile_write_memory(text ? profile : reopened, &options, &data, &size);
        absorb(data, size);
        proftally_free(data);
    }
    proftally_profile_free(reopened);
    return error;
}

static proftally_error *absorb_file(const proftally_coverage *coverage, size_t file) {
    proftally_totals totals;
    proftally_line *lines = NULL;
    size_t count = 0;
    proftally_error *error = proftally_coverage_totals(coverage, file, &totals);
    if (!error)
        error = proftally_coverage_lines(coverage, file, &lines, &count);
    absorb(&totals, sizeof totals);
    for (size_t i = 0; i < count; i++)
        absorb((uint64_t[]){lines[i].number, lines[i].count}, 2 * sizeof(uint64_t));
    proftally_free(lines);
    return error;
}

static proftally_error *cover(const proftally_profile *profile) {
    const proftally_binary binaries[] = {{binary, profile, NULL}, {binary, NULL, NULL}};
    proftally_coverage_options options = {sizeof options, threads, absorb_warning, NULL};
    proftally_coverage *coverage;
    proftally_error *error = proftally_coverage_open(binaries, 2, &options, &coverage);
    for (size_t i = 0; !error && i < proftally_coverage_file_count(coverage); i++)
        error = absorb_file(coverage, i);
    proftally_coverage_free(coverage);
    return error;
}

static proftally_error *report_on_inputs(void) {
    proftally_report_options options = {.size = sizeof options,
                                        .threads = threads,
                                        .warn = absorb_warning,
                                        .binaries = {&binary, 1},
                                        .all_sources = true};
    proftally_report *report;
    proftally_error *error = proftally_report_open(&inputs[0].path, 1, &options, &report);
    for (int format = PROFTALLY_FORMAT_TEXT; !error && format <= PROFTALLY_FORMAT_MARKDOWN;
         format++) {
        void *data;
        size_t size;
        error = proftally_report_write_memory(report, (proftally_format)format, NULL, &data, &size);
        absorb(data, format == PROFTALLY_FORMAT_COBERTURA ? 0 : size); /* it has the time */
        proftally_free(data);
    }
    bool passed = false;
    proftally_thresholds thresholds = {
        .size = sizeof thresholds, .warn = absorb_warning, .lines = 100, .branches = 100};
    if (!error)
        error = proftally_report_check(report, &thresholds, &passed);
    absorb(&passed, sizeof passed);
    proftally_report_free(report);
    return error;
}

static proftally_error *run_job(long first_failing, long last_failing) {
    digest = 0;
    heap.calls = 0;
    heap.first_failing = first_failing;
    heap.last_failing = last_failing;
    proftally_profile *profile = NULL;
    proftally_error *error = is_job("report") ? report_on_inputs() : merge(&profile);
    if (profile)
        error = is_job("coverage") ? cover(profile) : write_and_reopen(profile);
    proftally_profile_free(profile);
    heap.last_failing = 0;
    return error;
}

static int lowest_free_descriptor(void) {
    int descriptor = dup(STDERR_FILENO);
    close(descriptor);
    return descriptor;
}

static bool survives(long first_failing, long last_failing, uint64_t expected) {
    long blocks = heap.blocks;
    int descriptor = lowest_free_descriptor();
    proftally_error *error = run_job(first_failing, last_failing);
    char problem[512] = "";
    if (error && proftally_error_kind_of(error) != PROFTALLY_ERROR_NO_MEMORY)
        snprintf(problem, sizeof problem, "says '%s'", proftally_error_message(error));
    else if (!error && digest != expected)
        strcpy(problem, "gives another result");
    proftally_error_free(error);
    if ((heap_counts_blocks() && heap.blocks != blocks) || lowest_free_descriptor() != descriptor)
        strcpy(problem, "leaks");
    if (problem[0])
        fprintf(stderr, "%s without allocations %ld to %ld: %s\n", job_name, first_failing,
                last_failing, problem);
    return !problem[0];
}

int main(int argc, char **argv) {
    if (argc <= FIRST_PROFILE_ARGUMENT || argc > MOST_INPUTS)
        return 2;
    threads = strtoul(argv[1], NULL, 10);
    job_name = argv[2];
    binary = argv[3];
    for (int i = FIRST_PROFILE_ARGUMENT; i < argc; i++)
        inputs[input_count++] = (proftally_input){.path = argv[i], .weight = 1 + (unsigned)i % 2};

    proftally_error *error = run_job(0, 0);
    if (error) {
        fprintf(stderr, "%s\n", proftally_error_message(error));
        return 1;
    }
    uint64_t expected = digest;
    long total = heap.calls;
    bool sound = true;
    for (long call = 1; call <= total; call++) {
        sound &= survives(call, call, expected);
        sound &= survives(call, LONG_MAX, expected);
    }
    printf("%s: %ld allocations\n", job_name, total);
    return sound && total > 20 ? 0 : 1;
}
