/* Counts, branches and MC/DC tables in a text listing. */
#include "coverage/totals.h"
#include "report/numbers.h"
#include "report/text/colors.h"
#include "report/text/view.h"

char *pt_format_short_count(char *at, uint64_t count) {
    size_t length = (size_t)(pt_format_number(at, count) - at);
    if (length <= 3)
        return at + length;
    size_t whole = (length - 1) % 3 + 1, size = 3;
    if (whole < 3) {
        memmove(at + whole + 1, at + whole, 3 - whole);
        at[whole] = '.';
        size++;
    }
    at[size] = " kMGTPE"[(length - 1) / 3];
    return at + size + 1;
}

void pt_text_put_margin(const pt_text_printer *printer, unsigned depth) {
    while (depth--)
        pt_put(printer->output, "  |");
}

static void put_outcome(const pt_text_printer *printer, const char *name, bool folded,
                        uint64_t count, uint64_t other_count) {
    pt_output *output = printer->output;
    if (folded) {
        pt_put(output, "Folded");
        return;
    }
    pt_put(output, name);
    pt_put(output, ": ");
    if (printer->options->branches == PT_BRANCHES_AS_PERCENT) {
        pt_putf(output, "%.2f%%",
                pt_percent((pt_ratio){pt_saturating_add(count, other_count), count}));
        return;
    }
    char *at = pt_output_room(output, PT_SHORT_COUNT_SIZE);
    if (at)
        pt_output_commit(output, pt_format_short_count(at, pt_shown_count(printer, count)));
}

void pt_text_put_branch(const pt_text_printer *printer, const pt_branch *branch, unsigned depth) {
    pt_output *output = printer->output;
    pt_text_put_margin(printer, depth);
    pt_put(output, "  Branch (");
    pt_put_u64(output, branch->start.line);
    pt_put_char(output, ':');
    pt_put_u64(output, branch->start.column);
    pt_put(output, "): [");
    if (branch->true_folded && branch->false_folded) {
        pt_put(output, "Folded - Ignored");
    } else {
        put_outcome(printer, "True", branch->true_folded, branch->true_count, branch->false_count);
        pt_put(output, ", ");
        put_outcome(printer, "False", branch->false_folded, branch->false_count,
                    branch->true_count);
    }
    pt_put(output, "]\n");
}

static void put_row(const pt_text_printer *printer, unsigned depth, const char *text) {
    pt_text_put_margin(printer, depth);
    pt_put(printer->output, text);
}

/* `state` is the first of `count` vectors, of which `false_count` have a false result. */
static void put_vectors(const pt_text_printer *printer, const pt_decision *decision,
                        const uint8_t *state, uint32_t count, uint32_t false_count,
                        unsigned depth) {
    pt_output *output = printer->output;
    put_row(printer, depth, "\n");
    put_row(printer, depth, count ? "     " : "     None.\n");
    for (uint32_t i = 0; count && i < decision->condition_count; i++)
        pt_putf(output, i ? ", C%u" : "C%u", i + 1);
    pt_put(output, count ? "    Result\n" : "");

    for (uint32_t vector = 0; vector < count; vector++) {
        pt_text_put_margin(printer, depth);
        pt_putf(output, "  %u { ", vector + 1);
        for (uint32_t i = 0; i < decision->condition_count; i++, state++) {
            pt_put(output, i ? ",  " : "");
            pt_put_char(output, decision->conditions[i].folded ? (char)'C' : "FT-"[*state]);
        }
        pt_put(output, vector < false_count ? "  = F      }\n" : "  = T      }\n");
    }
    put_row(printer, depth, "\n");
}

/* The headings are LLVM 22's, except with the option that came in 23. */
static void put_vector_tables(const pt_text_printer *printer, const pt_decision *decision,
                              unsigned depth) {
    bool with_unrun = printer->options->unrun_vectors;
    if (with_unrun) {
        put_row(printer, depth, "  MC/DC Test Vectors:\n");
        put_row(printer, depth, "\n");
    }
    put_row(printer, depth, with_unrun ? "  Executed:\n" : "  Executed MC/DC Test Vectors:\n");
    put_vectors(printer, decision, decision->vectors, decision->vector_count,
                decision->false_vector_count, depth);
    if (!with_unrun)
        return;
    put_row(printer, depth, "  Not executed:\n");
    put_vectors(printer, decision,
                decision->vectors + (size_t)decision->vector_count * decision->condition_count,
                decision->unrun_count, decision->false_unrun_count, depth);
}

static void put_pairs(const pt_text_printer *printer, const pt_decision *decision, unsigned depth) {
    pt_output *output = printer->output;
    pt_ratio ratio = {0};
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        const pt_condition *condition = &decision->conditions[i];
        bool counts = !condition->folded && !condition->is_waived;
        ratio.count += counts;
        ratio.covered += counts && condition->covered;
        pt_text_put_margin(printer, depth);
        pt_putf(output, "  C%u-Pair: ", i + 1);
        if (!counts)
            pt_put(output, condition->folded ? "constant folded\n" : "cannot affect the result\n");
        else if (!condition->covered)
            pt_put(output, "not covered\n");
        else if (condition->pair[0])
            pt_putf(output, "covered: (%u,%u)\n", condition->pair[0], condition->pair[1]);
        else
            pt_put(output, "covered by several instantiations together\n");
    }
    put_row(printer, depth, "  MC/DC Coverage for Decision: ");
    const char *color = printer->options->colors && pt_percent(ratio) < 100 ? PT_ON_RED : NULL;
    pt_begin_color(output, color);
    pt_putf(output, "%.2f%%", pt_percent(ratio));
    pt_end_color(output, color);
    pt_put_char(output, '\n');
}

void pt_text_put_decision(const pt_text_printer *printer, const pt_decision *decision,
                          unsigned depth) {
    pt_output *output = printer->output;
    put_row(printer, depth, "---> MC/DC Decision Region ");
    pt_putf(output, "(%u:%u) to (%u:%u)\n", decision->start.line, decision->start.column,
            decision->end.line, decision->end.column);
    put_row(printer, depth, "\n");
    put_row(printer, depth, "  Number of Conditions: ");
    pt_putf(output, "%u\n", decision->condition_count);
    for (uint32_t i = 0; i < decision->condition_count; i++) {
        pt_position start = decision->conditions[i].start;
        put_row(printer, depth, "     Condition ");
        pt_putf(output, "C%u --> (%u:%u)\n", i + 1, start.line, start.column);
    }
    put_row(printer, depth, "\n");
    put_vector_tables(printer, decision, depth);
    put_pairs(printer, decision, depth);
    put_row(printer, depth, "\n");
}

pt_error *pt_text_explain_misses(pt_text_printer *printer, const pt_source_file *file,
                                 const pt_line *line) {
    static const char margin[] = "     |       | ^ ";
    const pt_explainer explainer = {printer->output, file, .source = &printer->source};
    /* Of a line that never ran, there is no more to say. */
    for (; printer->next_branch < printer->branches.count; printer->next_branch++) {
        const pt_merged_branch *branch = &printer->branches.items[printer->next_branch];
        if (branch->site.line > line->number)
            break;
        if (!line->count || !pt_branch_lacks_outcome(branch))
            continue;
        pt_put(printer->output, margin);
        pt_put(printer->output, branch->in_macro ? "in a macro, " : "");
        PT_TRY(pt_explain_branch(&explainer, &printer->branches, printer->next_branch));
        pt_put_char(printer->output, '\n');
    }
    while (printer->next_decision < printer->decisions.count &&
           printer->decisions.items[printer->next_decision].site.line <= line->number) {
        pt_decision_run run = pt_decision_run_at(&printer->decisions, printer->next_decision);
        printer->next_decision += run.count;
        pt_ratio ratio = pt_run_ratio(run);
        if (line->count && ratio.covered < ratio.count)
            PT_TRY(pt_explain_decision(&explainer, run, margin, "\n"));
    }
    return NULL;
}
