/* MC/DC decisions: which conditions are covered, and by which test vectors. */
#include "report/html/listing.h"

#include <inttypes.h>

static void put_pairs(pt_output *output, const pt_decision *decision) {
    pt_put(output, "<tr><th>Shown by</th>");
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        const pt_condition *condition = &decision->conditions[i];
        if (condition->folded)
            pt_put(output, "<td>constant</td>");
        else if (condition->is_waived)
            pt_put(output, "<td>cannot affect the result</td>");
        else if (condition->covered && !condition->pair[0])
            pt_put(output, "<td>other instantiations</td>");
        else if (condition->covered)
            pt_putf(output, "<td>%" PRIu32 ", %" PRIu32 "</td>", condition->pair[0],
                    condition->pair[1]);
        else
            pt_put(output, "<td><i class=\"no\">no pair</i></td>");
    }
    pt_put(output, "<td></td></tr>\n");
}

static void put_vectors(pt_output *output, const pt_decision *decision) {
    static const char *const cells[] = {[PT_CONDITION_FALSE] = "<td>F</td>",
                                        [PT_CONDITION_TRUE] = "<td>T</td>",
                                        [PT_CONDITION_NOT_EVALUATED] = "<td>&ndash;</td>"};
    pt_put(output, "<tr><th>Vector</th>");
    for (uint32_t i = 0; i < decision->condition_count; i++)
        pt_putf(output, "<th>C%" PRIu32 "</th>", i + 1);
    pt_put(output, "<th>Result</th></tr>\n");
    const uint8_t *value = decision->vectors;
    for (uint32_t vector = 0; vector < decision->vector_count + decision->unrun_count; vector++) {
        if (vector < decision->vector_count)
            pt_putf(output, "<tr><th>%" PRIu32 "</th>", vector + 1);
        else
            pt_put(output, "<tr><th><i class=\"no\">not run</i></th>");
        for (uint32_t i = 0; i < decision->condition_count; i++)
            pt_put(output, cells[*value++]);
        bool result = pt_vector_result(decision, vector);
        pt_put(output, cells[result ? PT_CONDITION_TRUE : PT_CONDITION_FALSE]);
        pt_put(output, "</tr>\n");
    }
}

static pt_error *put_conditions(const pt_explainer *explainer, const pt_placed_decision *placed) {
    for (uint32_t i = 0; i < placed->decision->condition_count; i++) {
        pt_putf(explainer->output, "<div class=\"note\">C%" PRIu32 " ", i + 1);
        PT_TRY(pt_quote_condition(explainer, placed, i));
        pt_put(explainer->output, "</div>\n");
    }
    return NULL;
}

static pt_error *put_tables(const pt_html_walk *walk, pt_decision_run run, bool is_explained) {
    pt_explainer explainer = pt_html_explainer(walk);
    pt_output *output = explainer.output;
    pt_ratio sum = pt_run_ratio(run);
    if (is_explained)
        pt_put(output, "<details class=\"decision\"><summary>Test vectors</summary>\n");
    else
        pt_putf(output,
                "<details class=\"decision\"><summary%s>MC/DC: %" PRIu64 " of %" PRIu64
                " conditions</summary>\n",
                sum.covered < sum.count ? " class=\"bad\"" : "", sum.covered, sum.count);
    PT_TRY(put_conditions(&explainer, run.items));
    for (const pt_placed_decision *item = run.items; item < run.items + run.count; item++) {
        if (!item->decision->vector_count && !item->decision->unrun_count)
            continue;
        pt_put(output, "<table>");
        if (run.count > 1) {
            pt_put(output, "<caption>");
            pt_html_put_name(walk->writer, item->function);
            pt_put(output, "</caption>");
        }
        put_vectors(output, item->decision);
        put_pairs(output, item->decision);
        pt_put(output, "</table>\n");
    }
    pt_put(output, pt_run_has_vectors(run) ? "</details>\n" : "No test vector ran.</details>\n");
    return NULL;
}

pt_error *pt_html_put_decisions(pt_html_walk *walk, const pt_line *line) {
    const pt_placed_decisions *all = &walk->listing->decisions;
    while (walk->decision < all->count && all->items[walk->decision].site.line <= line->number) {
        pt_decision_run run = pt_decision_run_at(all, walk->decision);
        walk->decision += run.count;
        pt_ratio sum = pt_run_ratio(run);
        bool is_explained = sum.covered < sum.count && pt_run_has_vectors(run);
        pt_explainer explainer = pt_html_explainer(walk);
        if (is_explained)
            PT_TRY(pt_explain_decision(&explainer, run, "<div class=\"note lack\">", "</div>\n"));
        if (walk->writer->options->mcdc)
            PT_TRY(put_tables(walk, run, is_explained));
    }
    return NULL;
}
