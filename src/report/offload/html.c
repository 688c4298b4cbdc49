#include "base/escape.h"
#include "offload/findings.h"
#include "report/html/page.h"
#include "report/offload/document.h"

#include <inttypes.h>

enum { ROW_LIMIT = 1000 };

static const uint8_t style[] = {
#include "assets/offload.css.inc"
    0};

static const uint8_t script[] = {
#include "assets/offload.js.inc"
    0};

static void put_element(pt_output *output, const char *open, const char *text, const char *close) {
    pt_put(output, open);
    pt_put_markup_text(output, pt_string_of(text));
    pt_put(output, close);
}

static void put_omitted(pt_output *output, size_t count) {
    if (count)
        pt_putf(output, "<p class=\"muted\">And %zu more, which the JSON form lists.</p>\n", count);
}

static void put_grid(pt_output *output, int level, const pt_offload_grid *grid) {
    pt_putf(output, "<h%d>", level);
    pt_put_markup_text(output, pt_string_of(grid->title));
    pt_putf(output, "</h%d>\n", level);
    if (!grid->row_count) {
        pt_put(output, "<p class=\"muted\">None.</p>\n");
        return;
    }
    pt_put(output, "<div class=\"wide\"><table class=\"figures\"><thead><tr>");
    for (size_t i = 0; i < grid->column_count; i++)
        put_element(output, grid->columns[i].is_number ? "<th class=\"number\">" : "<th>",
                    grid->columns[i].heading, "</th>");
    pt_put(output, "</tr></thead><tbody>\n");
    for (size_t row = 0; row < grid->row_count; row++) {
        pt_put(output, "<tr>");
        for (size_t i = 0; i < grid->column_count; i++)
            put_element(output, grid->columns[i].is_number ? "<td class=\"number\">" : "<td>",
                        grid->cells[(row * grid->column_count) + i], "</td>");
        pt_put(output, "</tr>\n");
    }
    pt_put(output, "</tbody></table></div>\n");
    put_omitted(output, grid->omitted);
}

static void put_card(pt_output *output, const char *level, const char *label, const char *value,
                     const char *detail) {
    pt_putf(output, "<div class=\"card %s\">%s<b>%s</b>%s</div>", level, label, value, detail);
}

static void put_cards(pt_output *output, pt_offload_document *document) {
    static const char *const labels[PT_ACTIVITY_KINDS] = {"To device", "From device", "Allocated",
                                                          "Kernel launches"};
    const pt_offload_profile *profile = document->run->profile;
    size_t findings = profile->findings.count;
    pt_put(output, "<div class=\"cards\">");
    put_card(output, findings ? "bad" : "good", "Findings",
             pt_offload_text(document, "%zu", findings), pt_offload_waste_text(document));
    for (size_t kind = 0; kind < PT_ACTIVITY_KINDS; kind++) {
        pt_maps_amount amount = profile->activity[kind];
        put_card(output, "", labels[kind],
                 kind == PT_ACTIVITY_KERNEL ? pt_offload_text(document, "%" PRIu64, amount.count)
                                            : pt_offload_size_text(document, amount.bytes),
                 amount.ticks ? pt_offload_ticks_text(document, amount.ticks) : "");
    }
    pt_put(output, "</div>\n");
}

/* Remedies are our own text, with code between backquotes. */
static void put_remedy(pt_output *output, const char *remedy) {
    for (bool in_code = false; *remedy; remedy++) {
        if (*remedy == '`')
            pt_put(output, (in_code = !in_code) ? "<code>" : "</code>");
        else
            pt_put_char(output, *remedy);
    }
}

static void put_finding(pt_output *output, pt_offload_document *document, size_t rank) {
    const pt_offload_finding *findings = document->run->profile->findings.items;
    const pt_offload_finding *finding = &findings[rank];
    uint64_t most_ticks = findings[0].wasted.ticks;
    pt_maps_amount wasted = finding->wasted;
    pt_putf(output,
            "<tr id=\"finding-%zu\"><td class=\"number\">%zu</td><td class=\"number "
            "wasted\">%s<span class=\"bar bad\" style=\"--fill:%.0f%%\">"
            "</span></td>",
            rank + 1, rank + 1, pt_offload_ticks_text(document, wasted.ticks),
            100 * (double)wasted.ticks / (double)PT_MAX(most_ticks, 1));
    put_element(output, "<td><code>", finding->item.expression, "</code></td>");
    put_element(output, "<td><code>", pt_offload_line_text(document, &finding->construct->place),
                "</code>");
    put_element(output, "<div class=\"muted\">", pt_offload_construct_kind(finding->construct), "");
    put_element(output, " in ", finding->construct->place.name, "</div></td>");
    wasted.ticks = 0;
    pt_putf(output,
            "<td><button aria-pressed=\"false\" title=\"Show on the timeline\">%s</button>"
            "<div class=\"muted\">%s: %s%s</div></td><td>",
            pt_offload_finding_kind(finding), pt_offload_finding_problem(finding),
            pt_offload_cost_text(document, wasted), pt_offload_doubt_text(document, finding));
    put_remedy(output, pt_offload_finding_remedy(finding));
    pt_put(output, "</td></tr>\n");
}

static void put_findings(pt_output *output, pt_offload_document *document) {
    const pt_offload_profile *profile = document->run->profile;
    size_t shown = PT_MIN(profile->findings.count, document->row_limit);
    if (!shown)
        return;
    pt_put(output,
           "<h2>Findings</h2>\n<p class=\"muted\">Choose one to see it on the timeline. Then "
           "<kbd>&larr;</kbd> <kbd>&rarr;</kbd> go through its operations, <kbd>&uarr;</kbd> "
           "<kbd>&darr;</kbd> "
           "through the findings, and <kbd>Esc</kbd> comes back.</p>\n"
           "<div class=\"wide\"><table id=\"findings\"><thead><tr>"
           "<th class=\"number\">Rank</th>"
           "<th class=\"number\">Wasted</th><th>Variable</th><th>Line</th><th>Finding</th>"
           "<th>Remedy</th></tr></thead><tbody>\n");
    for (size_t i = 0; i < shown; i++)
        put_finding(output, document, i);
    pt_put(output, "</tbody></table></div>\n");
    put_omitted(output, profile->findings.count - shown);
}

/* Ahead of the findings, so that the first of them can be seen together with their operations. */
static void put_timelines(pt_output *output, pt_offload_document *document,
                          const pt_offload_process *process) {
    for (size_t i = 0; i < process->devices.count; i++) {
        const pt_offload_device *device = &process->devices.items[i];
        if (!device->timeline)
            continue;
        put_element(output, "<h2>Timeline: ", pt_offload_device_text(document, process, device),
                    "</h2>\n");
        pt_offload_put_timeline(output, document, process, device);
    }
}

static void put_devices(pt_output *output, pt_offload_document *document,
                        const pt_offload_process *process) {
    for (size_t i = 0; i < process->devices.count; i++) {
        const pt_offload_device *device = &process->devices.items[i];
        put_element(output, "<h2>", pt_offload_device_text(document, process, device), "</h2>\n");
        pt_offload_grid peak = pt_offload_peak_grid(document, device);
        pt_offload_grid end = pt_offload_end_grid(document, process, device);
        put_grid(output, 3, &peak);
        put_grid(output, 3, &end);
    }
}

pt_error *pt_offload_write_html(pt_output *output, const pt_offload_run *run) {
    PT_SCOPED(pt_offload_document_free) pt_offload_document document = {.run = run,
                                                                        .row_limit = ROW_LIMIT};
    const pt_offload_profile *profile = run->profile;
    const char *title =
        pt_offload_text(&document, "Offload profile of %s", pt_offload_command_text(&document));
    pt_html_begin(output, &(pt_html_page){.title = pt_string_of(title),
                                          .styles = (const char *[]){(const char *)style, NULL},
                                          .scripts = (const char *[]){(const char *)script, NULL}});
    put_element(output, "<h1>", title, "</h1>");
    pt_html_begin_main(output);

    put_cards(output, &document);
    put_element(output, run->signal ? "<p class=\"notice\">The command " : "<p>The command ",
                pt_offload_ending_text(&document), ".</p>\n");
    for (size_t i = 0; i < profile->notes.count; i++)
        put_element(output, "<p class=\"notice\">", profile->notes.items[i], "</p>\n");
    for (size_t i = 0; i < profile->processes.count; i++)
        put_timelines(output, &document, &profile->processes.items[i]);
    put_findings(output, &document);
    pt_offload_grid variables = pt_offload_variable_grid(&document);
    pt_offload_grid constructs = pt_offload_construct_grid(&document);
    put_grid(output, 2, &variables);
    put_grid(output, 2, &constructs);
    for (size_t i = 0; i < profile->processes.count; i++)
        put_devices(output, &document, &profile->processes.items[i]);
    pt_html_end(output, NULL);
    return document.failed ? pt_error_no_memory() : NULL;
}
