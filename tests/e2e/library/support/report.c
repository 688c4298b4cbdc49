/*
 * Usage: report PROFILES BINARIES [diff=FILE] [ignore=REGEX] [from-to=FROM,TO] [lines=PERCENT]
 * Writes one report into out/ in every format, each on a thread of its own, and prints its totals.
 */
#include <proftally/proftally.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const outputs[] = {"out/text", "out/html",      "out/lcov",
                                      "out/json", "out/cobertura", "out/markdown"};
enum { FORMAT_COUNT = sizeof outputs / sizeof *outputs };

static proftally_report *report;

static void check(proftally_error *error) {
    if (!error)
        return;
    fprintf(stderr, "%s\n", proftally_error_message(error));
    proftally_error_free(error);
    _Exit(1);
}

static void warn(void *caller, proftally_warning_kind kind, const char *message) {
    (void)kind;
    if (!pthread_equal(pthread_self(), *(pthread_t *)caller))
        abort();
    fprintf(stderr, "%s\n", message);
}

/* The command's note of which page to open is no warning. */
static void refuse_note(void *context, proftally_warning_kind kind, const char *message) {
    (void)context;
    (void)kind;
    if (strstr(message, "index.html"))
        abort();
}

static void *write_format(void *output) {
    proftally_format format = (proftally_format)((const char *const *)output - outputs);
    proftally_report_write_options options = {.size = sizeof options,
                                              .warn = refuse_note,
                                              .project_title = "Title",
                                              .show_expansions = true};
    check(proftally_report_write(report, format, outputs[format], &options));
    return NULL;
}

static void write_one_page(void) {
    void *page;
    size_t size;
    check(proftally_report_write_memory(report, PROFTALLY_FORMAT_HTML, NULL, &page, &size));
    FILE *file = fopen("out/page.html", "w");
    if (!file || fwrite(page, 1, size, file) != size || fclose(file) != 0)
        abort();
    proftally_free(page);
}

static void check_edge_cases(void) {
    void *lcov;
    size_t size;
    check(proftally_report_write_memory(report, PROFTALLY_FORMAT_LCOV, NULL, &lcov, &size));
    proftally_error *error = proftally_report_write(report, PROFTALLY_FORMAT_TEXT, NULL, NULL);
    if (!lcov || !error || proftally_error_kind_of(error) != PROFTALLY_ERROR_USAGE)
        abort();
    proftally_error_free(error);
    proftally_free(lcov);
}

static const char *value_of(const char *name, int argc, char **argv) {
    for (int i = 3; i < argc; i++)
        if (strncmp(argv[i], name, strlen(name)) == 0)
            return argv[i] + strlen(name);
    return NULL;
}

int main(int argc, char **argv) {
    pthread_t caller = pthread_self();
    const char *profiles = argv[1], *binaries = argv[2];
    const char *ignored = value_of("ignore=", argc, argv),
               *moved = value_of("from-to=", argc, argv);
    proftally_report_options options = {.size = sizeof options,
                                        .threads = 4,
                                        .warn = warn,
                                        .context = &caller,
                                        .binaries = {&binaries, 1},
                                        .ignore_filename_regex = {&ignored, ignored != NULL},
                                        .path_equivalence = {&moved, moved != NULL},
                                        .diff = value_of("diff=", argc, argv)};
    check(proftally_report_open(&profiles, 1, &options, &report));

    pthread_t threads[FORMAT_COUNT];
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        if (pthread_create(&threads[i], NULL, write_format, (void *)&outputs[i]) != 0)
            abort();
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        pthread_join(threads[i], NULL);
    write_one_page();
    check_edge_cases();

    proftally_totals totals;
    check(proftally_report_totals(report, &totals));
    const char *least = value_of("lines=", argc, argv);
    proftally_thresholds thresholds = {.size = sizeof thresholds,
                                       .warn = warn,
                                       .context = &caller,
                                       .lines = least ? strtod(least, NULL) : 0};
    bool passed;
    check(proftally_report_check(report, &thresholds, &passed));
    printf("%zu files, %" PRIu64 " of %" PRIu64 " lines, %s\n",
           proftally_coverage_file_count(proftally_report_coverage(report)), totals.lines.covered,
           totals.lines.count, passed ? "passed" : "failed");
    proftally_report_free(report);
    return 0;
}
