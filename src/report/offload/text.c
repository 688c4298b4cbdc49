#include "base/escape.h"
#include "offload/findings.h"
#include "report/offload/document.h"

enum { ROW_LIMIT = 50, MOST_COLUMNS = 16 };

/* Writes text without the control characters that would command a terminal. NULL only measures. */
static size_t put_plain(pt_output *output, const char *text) {
    size_t width = 0;
    for (pt_string rest = pt_string_of(text); rest.size; width++) {
        size_t length = pt_utf8_length(rest);
        bool printable = length > 1 || (length && rest.data[0] >= ' ' && rest.data[0] != 0x7f);
        if (output)
            pt_put_bytes(output, printable ? rest.data : "?", printable ? length : 1);
        length = PT_MAX(length, 1);
        rest = (pt_string){rest.data + length, rest.size - length};
    }
    return width;
}

static void put_line(pt_output *output, const char *text) {
    put_plain(output, text);
    pt_put_char(output, '\n');
}

static void put_omitted(pt_output *output, size_t count) {
    if (count)
        pt_putf(output, "  and %zu more, which --format=json lists\n", count);
}

/* Row zero is the headings. */
static const char *cell_at(const pt_offload_grid *grid, size_t row, size_t column) {
    return row ? grid->cells[((row - 1) * grid->column_count) + column]
               : grid->columns[column].heading;
}

static void put_grid(pt_output *output, const pt_offload_grid *grid) {
    put_plain(output, grid->title);
    pt_put(output, grid->row_count ? "\n" : ": none\n");
    size_t widths[MOST_COLUMNS] = {0};
    for (size_t row = 0; row <= grid->row_count; row++)
        for (size_t column = 0; column < grid->column_count; column++)
            widths[column] = PT_MAX(widths[column], put_plain(NULL, cell_at(grid, row, column)));

    for (size_t row = 0; grid->row_count && row <= grid->row_count; row++) {
        size_t owed = 0; /* held back so that no line ends with spaces */
        for (size_t column = 0; column < grid->column_count; column++) {
            const char *cell = cell_at(grid, row, column);
            size_t padding = widths[column] - put_plain(NULL, cell);
            bool is_number = grid->columns[column].is_number;
            pt_put_repeated(output, ' ', 2 + owed + (is_number ? padding : 0));
            put_plain(output, cell);
            owed = is_number ? 0 : padding;
        }
        pt_put_char(output, '\n');
    }
    put_omitted(output, grid->omitted);
}

static void put_findings(pt_output *output, pt_offload_document *document) {
    const pt_offload_profile *profile = document->run->profile;
    size_t shown = PT_MIN(profile->findings.count, document->row_limit);
    const char *total = shown ? pt_offload_waste_text(document) : "none";
    pt_putf(output, "\nFindings%s%s%s\n", shown ? ", by time wasted" : "", *total ? ": " : "",
            total);
    for (size_t i = 0; i < shown; i++) {
        const pt_offload_finding *finding = &profile->findings.items[i];
        put_line(output, pt_offload_text(document, "%3zu. %s: %s: %s in %s", i + 1,
                                         pt_offload_line_text(document, &finding->construct->place),
                                         pt_offload_finding_kind(finding), finding->item.expression,
                                         pt_offload_construct_kind(finding->construct)));
        pt_putf(output, "     %s: %s%s\n     %s\n", pt_offload_finding_problem(finding),
                pt_offload_cost_text(document, finding->wasted),
                pt_offload_doubt_text(document, finding), pt_offload_finding_remedy(finding));
    }
    put_omitted(output, profile->findings.count - shown);
}

static void put_totals(pt_output *output, pt_offload_document *document) {
    pt_offload_grid grids[] = {pt_offload_variable_grid(document),
                               pt_offload_construct_grid(document)};
    for (size_t i = 0; i < PT_COUNT_OF(grids); i++) {
        pt_put_char(output, '\n');
        put_grid(output, &grids[i]);
    }
}

static void put_devices(pt_output *output, pt_offload_document *document,
                        const pt_offload_process *process) {
    for (size_t i = 0; i < process->devices.count; i++) {
        const pt_offload_device *device = &process->devices.items[i];
        pt_put_char(output, '\n');
        put_line(output, pt_offload_device_text(document, process, device));
        pt_offload_grid peak = pt_offload_peak_grid(document, device);
        pt_offload_grid end = pt_offload_end_grid(document, process, device);
        put_grid(output, &peak);
        put_grid(output, &end);
    }
}

pt_error *pt_offload_write_text(pt_output *output, const pt_offload_run *run) {
    PT_SCOPED(pt_offload_document_free) pt_offload_document document = {.run = run,
                                                                        .row_limit = ROW_LIMIT};
    const pt_offload_profile *profile = run->profile;
    put_line(output, pt_offload_text(&document, "proftally offload: %s %s",
                                     pt_offload_command_text(&document),
                                     pt_offload_ending_text(&document)));
    for (size_t i = 0; i < profile->notes.count; i++)
        put_line(output, pt_offload_text(&document, "note: %s", profile->notes.items[i]));
    if (profile->constructs.count) {
        put_findings(output, &document);
        put_totals(output, &document);
    }
    for (size_t i = 0; i < profile->processes.count; i++)
        put_devices(output, &document, &profile->processes.items[i]);
    return document.failed ? pt_error_no_memory() : NULL;
}
