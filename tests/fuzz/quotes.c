/* The input is a source: a macro on its first line, whose condition is at the first `@`, and a use.
 */
#include "report/quotes.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PT_SCOPED(pt_source_free) pt_source_text source = {0};
    if (!size || !PT_RESERVE(&source.text, size + 1))
        return 0;
    memcpy(source.text.items, data, size);
    source.text.items[source.text.count = size] = '\0';
    pt_error_free(pt_source_find_lines(&source));
    char *mark = memchr(source.text.items, '@', size);
    if (!mark)
        return 0;
    *mark = 'x';

    pt_source_file file = {0};
    pt_region use = {{1, source.line_count}, .expanded_part = 1, .kind = PT_REGION_EXPANSION};
    pt_part parts[] = {
        {.file = &file}, {&file, .first_region = 1, .depth = 1}, {.first_region = 1}};
    pt_coverage_function function = {.parts = parts, .regions = &use};
    pt_position start = pt_source_position(&source, mark);
    for (uint32_t variant = 0; variant < 16; variant++) {
        PT_SCOPED(pt_output_free) pt_output output = {0};
        pt_position end = {start.column + variant % 2, start.line};
        uint32_t count = 1 + variant / 4;
        pt_quoted_range range = {&function, 1, start, end, count - 1, count, variant & 2};
        pt_error_free(pt_quote_range(&(pt_explainer){&output, &file, .source = &source}, &range));
        if (output.size == 0 || memchr(output.data, '\n', output.size))
            abort();
    }
    return 0;
}
