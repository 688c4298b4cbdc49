#include "report/export/test_lists.h"

#include "base/escape.h"
#include "base/path.h"
#include "base/sort.h"
#include "coverage/tabulate.h"
#include "report/export/export.h"

#include <ctype.h>

const char *const pt_test_list_format_names[] = {"names", "json",   "lcov",  "ctest",   "meson",
                                                 "gtest", "catch2", "cargo", "nextest", NULL};

/* How a runner is given a list of names. */
typedef struct {
    const char *option;                /* words before the list */
    const char *open, *before, *after; /* around the list and each name */
    const char *separator;             /* NULL if each name is a word of its own */
    const char *close;
} list_form;

typedef struct {
    list_form only, except;
    const char *nothing; /* words that select no test, and are no error */
    const char *special; /* characters that a backslash must precede */
} runner_syntax;

static const runner_syntax syntaxes[] = {
    [PT_LIST_CTEST] = {{"-R ", "^(", "", "", "|", ")$"},
                       {"--no-tests=ignore -E ", "^(", "", "", "|", ")$"},
                       "--no-tests=ignore -R '^$'",
                       "\\^$.[]()|*+?"},
    [PT_LIST_MESON] = {{"-- ", "", "", "", NULL, ""}, {0}, "--suite proftally-selects-nothing", ""},
    [PT_LIST_GTEST] = {{"", "--gtest_filter=", "", "", ":", ""},
                       {"", "--gtest_filter=-", "", "", ":", ""},
                       "'--gtest_filter=-*'",
                       ""},
    [PT_LIST_CATCH2] = {{"", "", "\"", "\"", ",", ""},
                        {"", "~[.]", "~\"", "\"", "", ""},
                        "--list-tests '~*'",
                        "\\,[]\"~*"},
    [PT_LIST_CARGO] = {{"--exact ", "", "", "", NULL, ""},
                       {"--exact ", "", "--skip=", "", NULL, ""},
                       "--exact proftally-selects-nothing",
                       ""},
    [PT_LIST_NEXTEST] = {{"--no-tests=pass -E ", "", "test(=", ")", " | ", ""},
                         {"--no-tests=pass -E ", "not (", "test(=", ")", " | ", ")"},
                         "--no-tests=pass -E 'none()'",
                         "\\),"},
};

static void put_name(pt_output *output, const char *name, pt_test_list_format format) {
    if (format == PT_LIST_CATCH2 && strncmp(name, "exclude:", strlen("exclude:")) == 0) {
        pt_put_char(output, '*'); /* Catch2 has no way to spell this start */
        name++;
    }
    for (; *name; name++) {
        if (strchr(syntaxes[format].special, *name))
            pt_put_char(output, '\\');
        /* googletest has no way to spell these. */
        pt_put_char(output, format == PT_LIST_GTEST && strchr(":*-", *name) ? '?' : *name);
    }
}

static pt_error *put_arguments(pt_output *output, pt_test_list_format format, const list_form *form,
                               const pt_words *names) {
    PT_SCOPED(pt_output_free) pt_output word = {0};
    pt_put(output, form->option);
    pt_put(&word, form->open);
    for (size_t i = 0; i < names->count; i++) {
        bool is_last = i + 1 == names->count;
        pt_put(&word, form->before);
        put_name(&word, names->items[i], format);
        pt_put(&word, form->after);
        pt_put(&word, is_last ? form->close : form->separator ? form->separator : "");
        if (form->separator && !is_last)
            continue;
        PT_TRY(pt_output_finish(&word));
        pt_put_shell_word(output, pt_output_text(&word));
        pt_put_char(output, is_last ? '\n' : ' ');
        word.size = 0;
    }
    return NULL;
}

static pt_error *put_filter(pt_output *output, pt_test_list_format format,
                            const pt_test_choice *choice, const pt_test_order *order,
                            bool admits_new_tests) {
    const runner_syntax *syntax = &syntaxes[format];
    const pt_test *tests = choice->index->tests.items;
    bool excludes = admits_new_tests && syntax->except.option;
    PT_SCOPED(pt_vector_release) pt_words names = {0};
    for (size_t i = 0; excludes && i < choice->index->tests.count; i++)
        PT_TRY_ALLOC(!*tests[i].name || pt_is_chosen(choice, i) || PT_PUSH(&names, tests[i].name));
    for (size_t i = 0; !excludes && i < order->count; i++)
        PT_TRY_ALLOC(PT_PUSH(&names, tests[order->items[i]].name));
    if (admits_new_tests && (choice->reason_for_all || (excludes && !names.count)))
        return NULL;
    if (names.count)
        return put_arguments(output, format, excludes ? &syntax->except : &syntax->only, &names);
    pt_putf(output, "%s\n", syntax->nothing);
    return NULL;
}

static void put_json(pt_output *output, const pt_test_choice *choice, const pt_test_order *order) {
    pt_put(output, "{\"tests\":[");
    for (size_t i = 0; i < order->count; i++) {
        const pt_test *test = &choice->index->tests.items[order->items[i]];
        const char *reason = choice->reasons[order->items[i]];
        pt_put(output, i ? ",\n{\"name\":" : "\n{\"name\":");
        pt_put_json_string(output, pt_string_of(test->name));
        pt_putf(output, ",\"outcome\":\"%s\",\"seconds\":%llu.%06u,\"partial\":%s,\"reason\":",
                pt_test_outcome_names[test->outcome],
                (unsigned long long)(test->microseconds / 1000000),
                (unsigned)(test->microseconds % 1000000), test->is_partial ? "true" : "false");
        pt_put_json_string(output, pt_string_of(reason ? reason : choice->reason_for_all));
        pt_put_char(output, '}');
    }
    pt_putf(output, "\n],\"all\":%s}\n", choice->reason_for_all ? "true" : "false");
}

pt_error *pt_put_test_list(pt_output *output, pt_test_list_format format,
                           const pt_test_choice *choice, const pt_test_order *order,
                           bool admits_new_tests) {
    if (format > PT_LIST_JSON)
        return put_filter(output, format, choice, order, admits_new_tests);
    if (format == PT_LIST_JSON)
        put_json(output, choice, order);
    for (size_t i = 0; format == PT_LIST_NAMES && i < order->count; i++) {
        pt_put_printable(output, pt_string_of(choice->index->tests.items[order->items[i]].name));
        pt_put_char(output, '\n');
    }
    return NULL;
}

/* lcov takes only the characters of a word in a test's name. */
static void start_record(pt_output *output, const char *name, const char *root, const char *path) {
    pt_put(output, "TN:");
    for (; *name; name++)
        pt_put_char(output, isalnum((uint8_t)*name) ? *name : '_');
    pt_put(output, "\nSF:");
    pt_put_printable(output, pt_string_of(pt_is_rooted(path) ? "" : root));
    pt_put_lcov_line_end(output, pt_string_of(path));
}

static const pt_line_row *row_of(const pt_line_table *table, uint32_t line) {
    size_t row = pt_first_row_from(table, line);
    return row < table->lines.count && table->lines.items[row].line == line
               ? &table->lines.items[row]
               : NULL;
}

/*
 * A record without a name has all lines, so that those which no test ran count too. They are those
 * of `table`, if there is one. Without `is_wanted`, all tests are.
 */
static pt_error *put_records(pt_output *output, const pt_test_index *index, const bool *is_wanted,
                             const pt_tested_file *file, const pt_line_table *table,
                             const char *root) {
    PT_SCOPED(pt_site_list_free) pt_site_list list = {0};
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_keyed) hits = {0}; /* a test from 1, and a line */
    PT_TRY(file->packed_sites.size ? pt_unpack_sites(index, file, &list) : NULL);
    for (size_t i = 0; table && i < table->lines.count; i++)
        PT_TRY_ALLOC(PT_PUSH(&hits, (pt_keyed){0, table->lines.items[i].line}));
    for (size_t i = 0; i < list.sites.count; i++) {
        const pt_test_site *site = &list.sites.items[i];
        if (site->kind != PT_SITE_LINE ||
            !(table ? row_of(table, site->start.line) != NULL : site->counts))
            continue;
        PT_TRY_ALLOC(table || PT_PUSH(&hits, (pt_keyed){0, site->start.line}));
        for (size_t j = 0; j < site->tests.count; j++)
            PT_TRY_ALLOC(
                (is_wanted && !is_wanted[site->tests.ids[j]]) ||
                PT_PUSH(&hits, (pt_keyed){site->tests.ids[j] + UINT64_C(1), site->start.line}));
    }
    PT_TRY_ALLOC(pt_sort_keyed(hits.items, hits.count));
    for (size_t i = 0; i < hits.count; i++) {
        uint64_t test = hits.items[i].key;
        if (!i || test != hits.items[i - 1].key)
            start_record(output, test ? index->tests.items[test - 1].name : "", root, file->path);
        pt_put(output, "DA:");
        pt_put_u64(output, hits.items[i].value);
        bool has_run = test || (table && row_of(table, (uint32_t)hits.items[i].value)->count);
        pt_put(output, has_run ? ",1\n" : ",0\n");
        pt_put(output,
               i + 1 == hits.count || test != hits.items[i + 1].key ? "end_of_record\n" : "");
    }
    return NULL;
}

pt_error *pt_put_test_tracefile(pt_output *output, const pt_test_index *index,
                                const pt_test_order *order, const char *root) {
    PT_SCOPED(pt_free_pointer) bool *is_wanted = calloc(index->tests.count + 1, sizeof *is_wanted);
    PT_TRY_ALLOC(is_wanted);
    for (size_t i = 0; i < order->count; i++)
        is_wanted[order->items[i]] = true;
    const pt_tested_file *files = index->files.items;
    for (size_t i = 0; i < index->files.count; i++)
        if (!i || strcmp(files[i - 1].path, files[i].path) != 0)
            PT_TRY(put_records(output, index, is_wanted, &files[i], NULL, root));
    return NULL;
}

static pt_error *put_reported_file(void *context, size_t place, const pt_tabulator *lines,
                                   pt_output *output) {
    const pt_result *result = context;
    pt_string path = pt_shown_path(result, result->coverage->files.items[place]->path);
    const pt_tested_file *file = pt_find_tested_file(result->tests, path, &(size_t){0});
    return put_records(output, result->tests, NULL,
                       file ? file : &(pt_tested_file){.path = path.data}, &lines->table,
                       result->base);
}

pt_error *pt_export_test_tracefile(const pt_result *result, const pt_listing_options *options,
                                   pt_output *output, pt_totals *sum) {
    (void)options;
    return result->tests
               ? pt_write_tables(result->coverage, put_reported_file, (void *)result, output, sum)
               : pt_error_new(PT_ERROR_USAGE,
                              "lcov-tests needs a result that was made with --per-test");
}

void pt_put_source_ranges(pt_output *output, const pt_source_ranges *ranges, bool as_json) {
    pt_put(output, as_json ? "{\"lines\":[" : "");
    for (size_t i = 0; i < ranges->count; i++) {
        pt_source_range range = ranges->items[i];
        if (as_json) {
            pt_put(output, i ? ",\n{\"file\":" : "\n{\"file\":");
            pt_put_json_string(output, pt_string_of(range.path));
            pt_putf(output, ",\"first\":%u,\"last\":%u}", range.lines.first, range.lines.last);
        } else {
            pt_put_printable(output, pt_string_of(range.path));
            pt_putf(output, ":%s\n", pt_format_range(range.lines).text);
        }
    }
    pt_put(output, as_json ? "\n]}\n" : "");
}
