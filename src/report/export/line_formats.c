/* Formats that list each file's lines and nothing else. */
#include "base/escape.h"
#include "coverage/tabulate.h"
#include "report/export/services.h"

static pt_error *put_sonarqube_file(void *context, size_t index, const pt_tabulator *file,
                                    pt_output *output) {
    const pt_result *result = context;
    if (!file->table.lines.count)
        return NULL;
    pt_put(output, "<file path=\"");
    pt_put_markup_text(output, pt_shown_path(result, result->coverage->files.items[index]->path));
    pt_put(output, "\">\n");
    pt_row_walk walk = {.table = &file->table};
    pt_ratio outcomes;
    for (const pt_line_row *row; (row = pt_next_row(&walk, &outcomes));) {
        pt_put(output, "<lineToCover lineNumber=\"");
        pt_put_u64(output, row->line);
        pt_put(output, row->count ? "\" covered=\"true" : "\" covered=\"false");
        if (outcomes.count) {
            pt_put(output, "\" branchesToCover=\"");
            pt_put_u64(output, outcomes.count);
            pt_put(output, "\" coveredBranches=\"");
            pt_put_u64(output, outcomes.covered);
        }
        pt_put(output, "\"/>\n");
    }
    pt_put(output, "</file>\n");
    return NULL;
}

pt_error *pt_export_sonarqube(const pt_result *result, const pt_listing_options *options,
                              pt_output *output, pt_totals *sum) {
    (void)options;
    pt_put(output, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage version=\"1\">\n");
    PT_TRY(pt_write_tables(result->coverage, put_sonarqube_file, (void *)result, output, sum));
    pt_put(output, "</coverage>\n");
    return NULL;
}

/* A line has its count or, if it ran and has branches, "COVERED/ALL". */
static pt_error *put_codecov_file(void *context, size_t index, const pt_tabulator *file,
                                  pt_output *output) {
    const pt_result *result = context;
    pt_put(output, index ? ",\n" : "\n");
    pt_put_json_string(output, pt_shown_path(result, result->coverage->files.items[index]->path));
    pt_put(output, ":{");
    pt_row_walk walk = {.table = &file->table};
    pt_ratio outcomes;
    for (const pt_line_row *row; (row = pt_next_row(&walk, &outcomes));) {
        pt_put(output, row == file->table.lines.items ? "\"" : ",\"");
        pt_put_u64(output, row->line);
        pt_put(output, "\":");
        /* Codecov takes "0/2" for a line that never ran. */
        if (!outcomes.count || !row->count != !outcomes.covered) {
            pt_put_u64(output, row->count);
            continue;
        }
        pt_put_char(output, '"');
        pt_put_u64(output, outcomes.covered);
        pt_put_char(output, '/');
        pt_put_u64(output, outcomes.count);
        pt_put_char(output, '"');
    }
    pt_put_char(output, '}');
    return NULL;
}

pt_error *pt_export_codecov(const pt_result *result, const pt_listing_options *options,
                            pt_output *output, pt_totals *sum) {
    (void)options;
    pt_put(output, "{\"coverage\":{");
    PT_TRY(pt_write_tables(result->coverage, put_codecov_file, (void *)result, output, sum));
    pt_put(output, "\n}}\n");
    return NULL;
}
