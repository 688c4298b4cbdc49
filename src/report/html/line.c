/* One line of source: <p id="L12" class="hit"><a>12</a><b>COUNT</b>TEXT</p>. */
#include "report/html/listing.h"

#include "base/escape.h"
#include "base/text.h"
#include "report/format.h"
#include "report/numbers.h"

#include <inttypes.h>

enum { EXACT_COUNT_LIMIT = 1000000 }; /* larger counts do not fit the gutter */

typedef enum { NOT_CODE, EXCLUDED, MISSED, PARTLY_RUN, RUN } line_state;

/* Copies a line's text piece by piece, opening and closing <mark> as needed. */
typedef struct {
    pt_output *output;
    pt_string text;
    const char *source_end;
    size_t done;
    size_t indent;
    bool unrun;
    bool mark_is_open;
} text_writer;

static void put_short_count(pt_output *output, const pt_listing_options *options, uint64_t count) {
    if (count < EXACT_COUNT_LIMIT || options->binary_counts) {
        pt_put_u64(output, options->binary_counts ? count > 0 : count);
        return;
    }
    const char *unit = "MGTPE";
    uint64_t tenths = count / (EXACT_COUNT_LIMIT / 10);
    for (; tenths >= 10000; tenths /= 1000)
        unit++;
    pt_putf(output, "%" PRIu64 ".%" PRIu64 "%c", tenths / 10, tenths % 10, *unit);
}

static bool is_shortened(const pt_listing_options *options, uint64_t count) {
    return count >= EXACT_COUNT_LIMIT && !options->binary_counts;
}

void pt_html_put_count(pt_output *output, const pt_listing_options *options, uint64_t count) {
    if (is_shortened(options, count))
        pt_putf(output, "<abbr title=\"%" PRIu64 "\">", count);
    put_short_count(output, options, count);
    if (is_shortened(options, count))
        pt_put(output, "</abbr>");
}

/* A label's text is in an attribute, so that it is neither searched nor copied with the code. */
static void end_count_label(pt_output *output, const pt_listing_options *options, uint64_t count,
                            const char *suffix) {
    put_short_count(output, options, count);
    pt_put(output, suffix);
    if (is_shortened(options, count))
        pt_putf(output, "\" title=\"%" PRIu64, count);
    pt_put(output, "\"></i>");
}

static void put_outcome(pt_output *output, const pt_listing_options *options, char letter,
                        uint64_t count, uint64_t other_count) {
    pt_put(output, count ? "<i data-text=\"" : "<i class=\"no\" data-text=\"");
    pt_put_char(output, letter);
    pt_put_char(output, ' ');
    if (options->branches != PT_BRANCHES_AS_PERCENT) {
        end_count_label(output, options, count, "");
        return;
    }
    pt_ratio share = {PT_MAX(pt_saturating_add(count, other_count), 1), count};
    pt_put(output, pt_format_percent(share).text);
    pt_put(output, "\"></i>");
}

static void put_label(pt_output *output, const pt_listing_options *options,
                      const pt_html_label *label) {
    if (label->kind == PT_LABEL_CONDITION) {
        pt_put(output, label->missed ? "<i class=\"no condition\" data-text=\"C"
                                     : "<i class=\"condition\" data-text=\"C");
        pt_put_u64(output, label->condition + 1);
        pt_put(output, "\"></i>");
    } else if (label->kind == PT_LABEL_MACRO) {
        pt_put(output, label->missed ? "<i class=\"lacks\" data-use=\"" : "<i data-use=\"");
        pt_put_u64(output, label->use_column);
        pt_put(output, "\"></i>");
    } else if (label->kind == PT_LABEL_MACRO_BRANCHES) {
        pt_put(output, label->missed ? "<i class=\"no\" data-text=\"" : "<i data-text=\"");
        pt_put_u64(output, label->outcomes.covered);
        pt_put_char(output, '/');
        pt_put_u64(output, label->outcomes.count);
        pt_put(output, " branches\"></i>");
    } else {
        const pt_branch *branch = label->branch;
        if (!branch->true_folded)
            put_outcome(output, options, 'T', branch->true_count, branch->false_count);
        if (!branch->false_folded)
            put_outcome(output, options, 'F', branch->false_count, branch->true_count);
    }
}

static void set_mark(text_writer *text, bool open) {
    if (open != text->mark_is_open)
        pt_put(text->output, open ? "<mark>" : "</mark>");
    text->mark_is_open = open;
}

static void put_piece(text_writer *text, size_t end, bool marked) {
    if (end <= text->done)
        return;
    set_mark(text, marked);
    pt_put_html_text(text->output, (pt_string){text->text.data + text->done, end - text->done},
                     text->source_end);
    text->done = end;
}

static void put_text_before(text_writer *text, uint32_t column) {
    size_t end = PT_MIN(column ? column - 1 : 0, text->text.size);
    if (text->unrun)
        put_piece(text, PT_MIN(end, text->indent), false);
    put_piece(text, end, text->unrun);
}

/* The space between two statements continues a mark, but does not begin one. */
static bool is_unrun(const pt_segment *segment, bool follows_unrun) {
    return segment && segment->has_count && !segment->count && (!segment->is_gap || follows_unrun);
}

/* Such as the failing side of an assertion. */
static bool is_forgiven(const pt_source_file *file, const pt_segment *segment) {
    return segment && pt_line_is_excluded(file, segment->start.line, PT_LINE_IN_RANGE) &&
           pt_standing_at(file, segment->start, PT_EXCLUDE_LINE) != PT_COUNTS;
}

/* Neither a byte-order mark nor a page break is text. */
static size_t invisible_start(pt_string line) {
    if (line.size && line.data[0] == '\f')
        return 1;
    return line.size >= 3 && memcmp(line.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static void put_marked_text(pt_html_writer *writer, const pt_source_file *file, text_writer text,
                            const pt_line *line, const pt_html_label *label,
                            const pt_html_label *labels_end) {
    const pt_listing_options *options = writer->options;
    text.indent = (size_t)(pt_trim(text.text).data - text.text.data);
    text.unrun = is_unrun(line->wrapped, false);
    for (size_t i = 0; i <= line->segment_count; i++) {
        const pt_segment *segment = i < line->segment_count ? &line->segments[i] : NULL;
        uint32_t column = segment ? segment->start.column : UINT32_MAX;
        for (; label != labels_end && label->at.column <= column; label++) {
            put_text_before(&text, label->at.column);
            put_label(text.output, options, label);
        }
        put_text_before(&text, column);
        text.unrun = is_unrun(segment, text.unrun) && !is_forgiven(file, segment);
        if (options->region_counts && segment && segment->is_entry && segment->has_count &&
            !segment->is_gap && segment->count != line->count) {
            pt_put(text.output, "<i class=\"count\" data-text=\"");
            end_count_label(text.output, options, segment->count, "&times;");
        }
    }
    set_mark(&text, false);
}

static bool has_miss(const pt_source_file *file, const pt_line *line, const pt_html_label *labels,
                     size_t label_count) {
    bool found = false;
    for (size_t i = 0; i < line->segment_count; i++)
        found |= line->segments[i].is_entry && is_unrun(&line->segments[i], false) &&
                 !is_forgiven(file, &line->segments[i]);
    for (size_t i = 0; i < label_count; i++)
        found |= labels[i].missed;
    return found;
}

#define APPEND(at, literal) ((char *)pt_mempcpy(at, literal, sizeof(literal) - 1))

static char *append_state(char *at, line_state state) {
    switch (state) {
    case EXCLUDED:
        return APPEND(at, " class=\"off\"");
    case MISSED:
        return APPEND(at, " class=\"miss\"");
    case PARTLY_RUN:
        return APPEND(at, " class=\"part\"");
    case RUN:
        return APPEND(at, " class=\"hit\"");
    default:
        return at;
    }
}

/* A large project has millions of lines, so this checks for room once. */
static void put_line_start(pt_output *output, pt_string id_prefix, uint32_t number,
                           line_state state) {
    enum { ROOM = 2 * PT_U64_DIGITS + sizeof "<p id='' class='miss'><a></a>" };
    char *at = pt_output_room(output, ROOM + id_prefix.size);
    if (!at)
        return;
    at = APPEND(at, "<p");
    if (id_prefix.size) {
        at = APPEND(at, " id=\"");
        for (size_t i = 0; i < id_prefix.size; i++)
            *at++ = id_prefix.data[i];
        at = pt_format_field(at, number, '"');
    }
    at = APPEND(append_state(at, state), "><a>");
    pt_output_commit(output, APPEND(pt_format_number(at, number), "</a>"));
}

void pt_html_put_line(pt_html_writer *writer, const pt_html_listing *listing, const pt_line *line,
                      const pt_html_label *labels, size_t label_count, bool has_id) {
    pt_output *output = writer->output;
    line_state state = NOT_CODE;
    if (listing->part == PT_MAIN_PART &&
        pt_line_is_excluded(listing->view.file, line->number, PT_EXCLUDE_LINE))
        state = EXCLUDED;
    else if (line->mapped)
        state = !line->count                                              ? MISSED
                : has_miss(listing->view.file, line, labels, label_count) ? PARTLY_RUN
                                                                          : RUN;
    put_line_start(output, has_id ? writer->id_prefix : (pt_string){0}, line->number, state);
    if (state == MISSED && writer->options->line_counts) {
        pt_put(output, "<b>0</b>");
    } else if (state >= MISSED) {
        pt_put(output, "<b>");
        if (writer->options->line_counts)
            pt_html_put_count(output, writer->options, line->count);
        pt_put(output, "</b>");
    }

    /* A line that never ran is marked as a whole: every label on it would say just that. */
    pt_string source = pt_source_line(listing->source, line->number);
    const char *source_end = listing->source->text.items + listing->source->text.count;
    size_t start = invisible_start(source);
    if (state > MISSED)
        put_marked_text(writer, listing->view.file,
                        (text_writer){output, source, source_end, .done = start}, line, labels,
                        labels + label_count);
    else
        pt_put_html_text(output, (pt_string){source.data + start, source.size - start}, source_end);
    pt_put(output, "</p>\n");
}
