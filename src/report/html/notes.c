/* Sentences under a line: what its branches lack, and why it is excluded. */
#include "report/html/listing.h"

#include "base/escape.h"

#include <inttypes.h>

/* Notes that would stand under most lines of a test are quiet: they show for the selected line. */
static void begin_note(pt_output *output, const char *kind, bool is_quiet) {
    pt_put(output, "<div class=\"note ");
    pt_put(output, kind);
    pt_put(output, is_quiet ? " quiet\">" : "\">");
}

static pt_error *put_branch_notes(pt_html_walk *walk, const pt_line *line) {
    const pt_merged_branches *branches = &walk->listing->branches;
    for (; walk->branch < branches->count; walk->branch++) {
        const pt_merged_branch *merged = &branches->items[walk->branch];
        if (merged->site.line > line->number)
            break;
        /* A branch that was never reached is marked as code that never ran. */
        bool was_reached =
            merged->branch.true_count || merged->branch.false_count || merged->branch.false_folded;
        if (merged->site.line < line->number || !line->count || !was_reached ||
            !pt_branch_lacks_outcome(merged))
            continue;
        pt_explainer explainer = pt_html_explainer(walk);
        begin_note(explainer.output, "lack", pt_is_from_macro(merged));
        pt_put(explainer.output, merged->in_macro ? "in a macro, " : "");
        PT_TRY(pt_explain_branch(&explainer, branches, walk->branch));
        pt_put(explainer.output, "</div>\n");
    }
    return NULL;
}

static void put_exclusion(pt_output *output, const pt_exclusion *exclusion) {
    static const char *const leads[] = {[PT_EXCLUDES_LINES] = "Excluded",
                                        [PT_EXCLUDES_BRANCHES] = "Branches excluded",
                                        [PT_EXCLUDES_CODE] = "Code excluded",
                                        [PT_SPARES_CODE] = "Counted only if it ran"};
    begin_note(output, "reason", exclusion->effect == PT_SPARES_CODE);
    pt_put(output, leads[exclusion->effect]);
    if (exclusion->end.line > exclusion->start.line)
        pt_putf(output, ", to line %" PRIu32, exclusion->end.line);
    pt_put(output, ": <code>");
    pt_put_markup_text(output, pt_string_of(exclusion->reason));
    pt_put(output, "</code></div>\n");
}

pt_error *pt_html_put_notes(pt_html_walk *walk, const pt_line *line) {
    const pt_source_file *file = walk->listing->view.file;
    for (; !walk->listing->function && walk->exclusion < file->exclusion_count; walk->exclusion++) {
        const pt_exclusion *exclusion = &file->exclusions[walk->exclusion];
        if (exclusion->start.line > line->number)
            break;
        if (pt_exclusion_is_shown(file, exclusion))
            put_exclusion(walk->writer->output, exclusion);
    }
    return put_branch_notes(walk, line);
}
