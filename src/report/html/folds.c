/*
 * Macro uses and instantiations, which fold out under their line. Those that an option asks for are
 * written in place. The others open on demand: each distinct listing is written once for the file,
 * as a <template>, and a script copies it into a fold when that opens.
 */
#include "report/html/listing.h"

#include "base/escape.h"
#include "base/hash.h"
#include "report/format.h"

enum { AHEAD = 4 };

static void mix(pt_html_fold *fold, uint64_t value) { fold->key = pt_hash_pair(fold->key, value); }

static void note_miss(pt_html_fold *fold, uint32_t part, pt_position at, unsigned flags) {
    fold->has_miss |= pt_standing_of(fold->function, part, at, flags) == PT_COUNTS;
}

static void survey_part(pt_html_fold *fold, uint32_t index, unsigned depth) {
    const pt_coverage_function *function = fold->function;
    const pt_part *part = &function->parts[index];
    uint64_t entry_count = 0;
    mix(fold, part->file->path_hash + part->is_excluded);
    for (uint32_t i = part->first_region; i < part[1].first_region; i++) {
        const pt_region *region = &function->regions[i];
        mix(fold, pt_position_key(region->start) + (pt_position_key(region->end) << 16));
        mix(fold, region->count * 8 + region->kind);
        if (region->kind == PT_REGION_EXPANSION && depth < PT_HTML_DEPTH_LIMIT)
            survey_part(fold, region->expanded_part, depth + 1);
        if (region->kind != PT_REGION_CODE)
            continue;
        fold->has_flow |= entry_count && region->count != entry_count;
        entry_count = region->count;
        if (!region->count && !fold->has_miss)
            note_miss(fold, index, region->start, PT_EXCLUDE_LINE);
    }
    for (uint32_t i = part->first_branch; i < part[1].first_branch; i++) {
        const pt_branch *branch = &function->branches[i];
        pt_ratio outcomes = {0};
        pt_add_outcomes(&outcomes, branch);
        mix(fold, branch->true_count * 4 + outcomes.count);
        mix(fold, branch->false_count);
        fold->has_flow |= outcomes.count > 1;
        if (outcomes.covered < outcomes.count && !fold->has_miss)
            note_miss(fold, index, branch->start, PT_EXCLUDE_ANY);
        /* Test vectors are not in the key, so a listing that has some is like no other. */
        if (branch->kind == PT_REGION_CONDITION && outcomes.covered)
            mix(fold, (uint64_t)function->index << 32 | index);
    }
}

static pt_html_fold survey(const pt_coverage_function *function, uint32_t part) {
    pt_html_fold fold = {.function = function, .part = part};
    survey_part(&fold, part, 0);
    mix(&fold, fold.has_miss);
    return fold;
}

static int compare_expansions(const void *a, const void *b) {
    const pt_expansion *first = a;
    const pt_expansion *second = b;
    int order =
        PT_COMPARE(pt_position_key(first->region->start), pt_position_key(second->region->start));
    return order ? order : PT_COMPARE(first->function->index, second->function->index);
}

static bool starts_alike(const pt_expansion *a, const pt_expansion *b) {
    return pt_position_key(a->region->start) == pt_position_key(b->region->start);
}

/* Takes away the uses that never ran. Code that did not is marked as a whole. */
static void drop_unrun_uses(pt_view *view) {
    size_t kept = 0;
    for (size_t i = 0; i < view->expansions.count; i++)
        if (view->expansions.items[i].region->count)
            view->expansions.items[kept++] = view->expansions.items[i];
    view->expansions.count = kept;
}

pt_error *pt_html_find_macros(pt_html_writer *writer, pt_html_listing *listing) {
    const pt_listing_options *options = writer->options;
    pt_view *view = &listing->view;
    listing->macros.count = 0;
    if (listing == &writer->listings[PT_HTML_DEPTH_LIMIT - 1])
        return NULL;
    if (!options->expansions && listing->part == PT_MAIN_PART)
        drop_unrun_uses(view);
    PT_SORT(&view->expansions, compare_expansions);
    pt_map_clear(&writer->seen);
    for (size_t i = 0; i < view->expansions.count; i++) {
        const pt_expansion *use = &view->expansions.items[i];
        bool is_one_of_several = (i > 0 && starts_alike(use, use - 1)) ||
                                 (i + 1 < view->expansions.count && starts_alike(use, use + 1));
        /* Each instantiation's own listing shows its macros. */
        if (is_one_of_several && options->expansions && options->instantiations)
            continue;
        pt_html_fold fold = survey(use->function, use->region->expanded_part);
        if (!options->expansions && !fold.has_flow && !fold.has_miss)
            continue;
        uint64_t key = pt_hash_pair(fold.key, pt_position_key(use->region->start));
        uint32_t unused;
        if (is_one_of_several && !options->expansions && pt_map_get(&writer->seen, key, &unused))
            continue;
        PT_TRY_ALLOC(!is_one_of_several || pt_map_add(&writer->seen, key, 0));
        PT_TRY_ALLOC(
            PT_PUSH(&listing->macros, (pt_html_macro){use->region, fold, is_one_of_several}));
    }
    return NULL;
}

static void begin_summary(pt_output *output, const pt_html_fold *fold, uint64_t count) {
    pt_put(output, !count           ? "<summary class=\"bad\">"
                   : fold->has_miss ? "<summary class=\"lacks\">"
                                    : "<summary>");
}

/* Ends the start tag of a <div> that a script fills with a fold's listing, and then the <div>. */
static pt_error *put_shared_body(const pt_html_walk *walk, const pt_html_fold *fold) {
    pt_html_writer *writer = walk->writer;
    pt_output *output = writer->output;
    uint32_t number = (uint32_t)writer->bodies.count;
    bool is_written = pt_map_get(&writer->bodies, fold->key, &number);
    pt_put(output, " data-body=\"");
    pt_put_u64(output, number);
    pt_put(output, "\">");
    if (!is_written) {
        PT_TRY_ALLOC(pt_map_add(&writer->bodies, fold->key, number));
        pt_put(output, "<template>\n");
        PT_TRY(walk->put_part(writer, walk->depth + 1, fold->function, fold->part));
        pt_put(output, "</template>");
    }
    pt_put(output, "</div>");
    return NULL;
}

/* Ends the <summary> of a fold, and then the fold. */
static pt_error *put_body(const pt_html_walk *walk, const pt_html_fold *fold, bool in_place) {
    pt_output *output = walk->writer->output;
    pt_put(output, in_place ? "</summary><div>\n" : "</summary><div");
    PT_TRY(in_place ? walk->put_part(walk->writer, walk->depth + 1, fold->function, fold->part)
                    : put_shared_body(walk, fold));
    pt_put(output, in_place ? "</div></details>\n" : "</details>\n");
    return NULL;
}

/* The text of a macro's use, which is normally its name. */
static void put_use(pt_output *output, const pt_source_text *source, const pt_region *use) {
    pt_string line = pt_source_line(source, use->start.line);
    size_t end =
        use->end.line == use->start.line ? PT_MIN(use->end.column - 1, line.size) : line.size;
    size_t start = PT_MIN(use->start.column - 1, end);
    pt_put_markup_text(output, (pt_string){line.data + start, end - start});
}

static pt_error *put_macro(const pt_html_walk *walk, const pt_html_macro *macro) {
    pt_html_writer *writer = walk->writer;
    pt_output *output = writer->output;
    const pt_html_fold *fold = &macro->fold;
    bool is_shown = writer->options->expansions || walk->listing->part != PT_MAIN_PART;
    pt_put(output, is_shown ? "<details class=\"expansion\" data-use=\""
                            : "<details class=\"expansion tucked\" data-use=\"");
    pt_put_u64(output, macro->use->start.column);
    pt_put(output, "\">");
    begin_summary(output, fold, macro->use->count);
    put_use(output, walk->listing->source, macro->use);
    pt_put(output, " <small>");
    pt_put_markup_text(output,
                       pt_string_of(pt_file_name_of(fold->function->parts[fold->part].file->path)));
    pt_put(output, "</small>");
    if (macro->is_one_of_several) {
        pt_put(output, " in ");
        pt_html_put_name(writer, fold->function);
    }
    return put_body(walk, fold, writer->options->expansions);
}

/* Most instantiations do, and then share a listing, into which a script puts that count. */
static bool has_one_count(const pt_coverage_function *function) {
    return function->never_ran ||
           (function->count && function->region_count == 1 && !function->branch_count);
}

/* A project has tens of thousands, so a script makes each into a fold when its list opens. */
static void begin_row(pt_html_writer *writer, const pt_html_fold *fold) {
    pt_output *output = writer->output;
    pt_put(output, "\n<div title=\"");
    pt_put_html_attribute(output, pt_html_name_of(writer, fold->function));
    if (fold->function->count) {
        if (fold->has_miss)
            pt_put(output, "\" class=\"lacks");
        else if (has_one_count(fold->function))
            pt_put(output, "\" class=\"even");
        pt_put(output, "\" data-count=\"");
        pt_put_u64(output, writer->options->binary_counts ? 1 : fold->function->count);
    }
    pt_put_char(output, '"');
}

/* Instantiations lie all over memory, and each step towards one would wait for it. */
static void prefetch_instantiation(const pt_coverage_function *function) {
    pt_html_prefetch_name(function);
    if (has_one_count(function))
        return;
    pt_prefetch(function->parts);
    pt_prefetch(function->regions);
    pt_prefetch(function->branches);
}

static bool lacks_own_pair(const pt_coverage_function *function) {
    for (uint32_t i = 0; i < function->decision_count; i++) {
        const pt_decision *decision = &function->decisions[i];
        if (pt_standing_of(function, decision->part, decision->start, PT_EXCLUDE_ANY) != PT_COUNTS)
            continue;
        for (const pt_condition *condition = decision->conditions;
             condition < decision->conditions + decision->condition_count; condition++)
            if (!condition->folded && !condition->is_waived && !condition->pair[0])
                return true;
    }
    return false;
}

static pt_error *put_instantiation(const pt_html_walk *walk, const pt_coverage_function *function) {
    pt_html_writer *writer = walk->writer;
    pt_output *output = writer->output;
    pt_html_fold fold = {function, PT_MAIN_PART, .key = function->shape_key + !function->never_ran};
    if (!has_one_count(function))
        fold = survey(function, PT_MAIN_PART);
    fold.has_miss |= lacks_own_pair(function);
    if (!writer->options->instantiations) {
        begin_row(writer, &fold);
        return put_shared_body(walk, &fold);
    }
    pt_put(output, "<details>");
    begin_summary(output, &fold, function->count);
    pt_html_put_count(output, writer->options, function->count);
    pt_put(output, "&times; ");
    pt_html_put_name(writer, function);
    return put_body(walk, &fold, function->count);
}

static pt_error *put_instantiations(pt_html_walk *walk, uint32_t line) {
    pt_output *output = walk->writer->output;
    const pt_source_file *file = walk->listing->view.file;
    for (; walk->group < file->group_count; walk->group++) {
        const pt_function_group *group = &walk->writer->groups.items[walk->group];
        if (group->functions[0]->start.line > line)
            break;
        if (group->count < 2 || pt_line_is_excluded(file, line, PT_EXCLUDE_LINE))
            continue;
        size_t ran = pt_html_count_that_ran(group);
        pt_putf(output,
                "<details class=\"instantiations\" data-group=\"%zu\"><summary%s>%zu of %zu "
                "instantiations ran</summary>\n",
                walk->group,
                !ran                 ? " class=\"bad\""
                : ran < group->count ? " class=\"lacks\""
                                     : "",
                ran, group->count);
        for (size_t i = 0; i < group->count; i++) {
            if (i + 2 * AHEAD < group->count)
                pt_prefetch(group->functions[i + 2 * AHEAD]);
            for (size_t j = i ? i + AHEAD : 0; j <= i + AHEAD && j < group->count; j++)
                prefetch_instantiation(group->functions[j]);
            PT_TRY(put_instantiation(walk, group->functions[i]));
        }
        pt_put(output, "</details>\n");
    }
    return NULL;
}

pt_error *pt_html_put_folds(pt_html_walk *walk, uint32_t line) {
    const pt_html_listing *listing = walk->listing;
    for (; walk->macro < listing->macros.count; walk->macro++) {
        const pt_html_macro *macro = &listing->macros.items[walk->macro];
        if (macro->use->start.line > line)
            break;
        if (macro->use->start.line == line)
            PT_TRY(put_macro(walk, macro));
    }
    return !listing->function && pt_html_has_instantiations(walk->writer->options)
               ? put_instantiations(walk, line)
               : NULL;
}
