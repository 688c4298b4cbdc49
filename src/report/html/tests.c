/*
 * {"tests": [[name, outcome, is partial], ...], "files": [FILE, ...]}, where a file is
 * {"id", "path", "href", "size": lines of code, "stale", "sets": [SET, ...], "lines": [line, set,
 * ...]}. Many lines have the same tests, so a file lists each set once. A set is the lengths of
 * runs of tests that are in turn outside it and inside it.
 */
#include "report/html/tests.h"

#include "base/escape.h"
#include "os/parallel.h"
#include "report/html/page.h"

#include <inttypes.h>

typedef struct {
    const pt_result *result;
    const pt_html_folder *top;
} job;

static void put_set(pt_output *output, pt_test_set set) {
    pt_put_char(output, '[');
    for (size_t i = 0, end = 0, passed = 0; i < set.count; i = end) {
        for (end++; end < set.count && set.ids[end] == set.ids[end - 1] + 1;)
            end++;
        pt_put(output, i ? "," : "");
        pt_put_u64(output, set.ids[i] - passed);
        pt_put_char(output, ',');
        pt_put_u64(output, end - i);
        passed = (size_t)set.ids[end - 1] + 1;
    }
    pt_put_char(output, ']');
}

static pt_error *put_lines(pt_output *output, const pt_source_file *file,
                           const pt_test_sites *sites) {
    PT_SCOPED(pt_map_free) pt_map sets = {0};
    PT_SCOPED(pt_output_free) pt_output lines = {0};
    pt_put(output, "\"sets\":[");
    for (size_t i = 0; i < sites->count; i++) {
        const pt_test_site *site = &sites->items[i];
        if (site->kind != PT_SITE_LINE || !site->counts || !site->tests.count ||
            pt_line_is_excluded(file, site->start.line, PT_EXCLUDE_LINE))
            continue;
        uint32_t set = (uint32_t)sets.count;
        if (!pt_map_get(&sets, (uintptr_t)site->tests.ids, &set)) {
            PT_TRY_ALLOC(pt_map_add(&sets, (uintptr_t)site->tests.ids, set));
            pt_put(output, set ? "," : "");
            put_set(output, site->tests);
        }
        pt_put(&lines, lines.size ? "," : "");
        pt_put_u64(&lines, site->start.line);
        pt_put_char(&lines, ',');
        pt_put_u64(&lines, set);
    }
    pt_put(output, "],\"lines\":[");
    pt_put_string(output, pt_output_text(&lines));
    pt_put(output, "]");
    return pt_output_finish(&lines);
}

static pt_error *put_file(void *context, size_t item, unsigned worker, pt_output *output) {
    (void)worker;
    const job *self = context;
    const pt_html_entry *entry = &self->top->entries[item];
    const pt_source_file *file = entry->file;
    size_t count = 0, shown = 0;
    const pt_tested_file *versions =
        pt_find_tested_file(self->result->tests, pt_shown_path(self->result, file->path), &count);
    count = versions ? count : 0;
    /* The lines of another version are not those of the page. */
    while (shown < count && file->source_hash && versions[shown].source_hash != file->source_hash)
        shown++;
    PT_SCOPED(pt_site_list_free) pt_site_list list = {0};
    if (shown < count)
        PT_TRY(pt_unpack_sites(self->result->tests, &versions[shown], &list));

    pt_putf(output, "%s{\"id\":%" PRIu32 ",\"size\":%" PRIu64 ",\"stale\":%d,\"href\":\"",
            item ? ",\n" : "", file->index, entry->totals.lines.count, count > (shown < count));
    if (entry->page)
        pt_html_put_url_path(output, pt_string_of(entry->page));
    else
        pt_putf(output, "#F%zu", item);
    pt_put(output, "\",\"path\":");
    size_t top_size = self->top->path.size;
    pt_put_json_string(output,
                       (pt_string){entry->path.data + top_size, entry->path.size - top_size});
    pt_put_char(output, ',');
    PT_TRY(put_lines(output, file, &list.sites));
    pt_put_char(output, '}');
    return NULL;
}

pt_error *pt_html_put_tests(pt_output *output, const pt_result *result, const pt_html_folder *top) {
    pt_put(output, "{\"tests\":[\n");
    for (size_t i = 0; i < result->tests->tests.count; i++) {
        const pt_test *test = &result->tests->tests.items[i];
        pt_put(output, i ? ",\n[" : "[");
        pt_put_json_string(output, pt_string_of(test->name));
        pt_putf(output, ",\"%s\",%d]",
                test->outcome == PT_TEST_UNJUDGED ? "" : pt_test_outcome_names[test->outcome],
                test->is_partial);
    }
    pt_put(output, "],\"files\":[\n");
    PT_TRY(pt_parallel_render(pt_thread_count(result->coverage->threads, top->count), top->count,
                              put_file, &(job){result, top}, output));
    pt_put(output, "]}");
    return NULL;
}
