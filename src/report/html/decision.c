/* MC/DC decisions: which conditions are covered, and by which test vectors. */
#include "report/html/listing.h"

#include <inttypes.h>

static bool is_same_position(pt_position a, pt_position b) {
    return pt_position_key(a) == pt_position_key(b);
}

size_t pt_html_decision_run(const pt_decision_use *decisions, size_t count) {
    const pt_decision *first = decisions->decision;
    size_t length = 1;
    for (; length < count; length++) {
        const pt_decision *next = decisions[length].decision;
        if (!is_same_position(next->start, first->start) ||
            !is_same_position(next->end, first->end) ||
            next->condition_count != first->condition_count)
            break;
    }
    return length;
}

pt_ratio pt_html_condition_ratio(const pt_decision_use *run, size_t count, uint32_t condition) {
    pt_ratio ratio = {0};
    for (size_t i = 0; i < count; i++) {
        const pt_condition *instance = &run[i].decision->conditions[condition];
        bool counts = !instance->folded && !instance->is_waived;
        ratio.count |= counts;
        ratio.covered |= counts && instance->covered;
    }
    return ratio;
}

static void put_pairs(pt_output *output, const pt_decision *decision) {
    pt_put(output, "<tr><th>Shown by</th>");
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        const pt_condition *condition = &decision->conditions[i];
        if (condition->folded)
            pt_put(output, "<td>constant</td>");
        else if (condition->is_waived)
            pt_put(output, "<td>cannot affect the result</td>");
        else if (condition->covered && !condition->pair[0])
            pt_put(output, "<td>several instantiations</td>");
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

void pt_html_put_decision(pt_html_writer *writer, const pt_decision_use *run, size_t count) {
    pt_output *output = writer->output;
    pt_ratio sum = {0};
    for (uint32_t i = 0; i < run->decision->condition_count; i++) {
        pt_ratio ratio = pt_html_condition_ratio(run, count, i);
        sum.count += ratio.count;
        sum.covered += ratio.covered;
    }
    pt_putf(output,
            "<details class=\"decision\"><summary%s>MC/DC: %" PRIu64 " of %" PRIu64
            " conditions</summary>\n",
            sum.covered < sum.count ? " class=\"bad\"" : "", sum.covered, sum.count);
    bool ran = false;
    for (size_t i = 0; i < count; i++) {
        if (!run[i].decision->vector_count && !run[i].decision->unrun_count)
            continue;
        ran |= run[i].decision->vector_count != 0;
        pt_put(output, "<table>");
        if (count > 1) {
            pt_put(output, "<caption>");
            pt_html_put_name(writer, run[i].function);
            pt_put(output, "</caption>");
        }
        put_vectors(output, run[i].decision);
        put_pairs(output, run[i].decision);
        pt_put(output, "</table>\n");
    }
    pt_put(output, ran ? "</details>\n" : "No test vector ran.</details>\n");
}
