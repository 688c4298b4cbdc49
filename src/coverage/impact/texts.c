#include "coverage/impact/texts.h"

#include "base/hash.h"
#include "base/output.h"
#include "base/sort.h"
#include "base/text.h"

void pt_lexed_text_free(pt_lexed_text *text) {
    pt_source_free(&text->source);
    PT_VECTOR_FREE(&text->tokens);
    PT_VECTOR_FREE(&text->first_tokens);
    PT_VECTOR_FREE(&text->line_keys);
}

static uint64_t add_to_key(uint64_t key, pt_string text) {
    pt_lines lines = pt_lines_of(pt_bytes_of_string(text)); /* whatever its line ends */
    for (pt_string line; pt_next_line(&lines, &line);) {
        uint64_t both[] = {key, pt_hash(line.data, line.size)};
        key = pt_hash(both, sizeof both);
    }
    return key;
}

pt_error *pt_lex_text(pt_lexed_text *text, const char *path) {
    if (text->tokens.count)
        return NULL;
    const pt_source_text *source = &text->source;
    pt_lexer lexer = pt_lexer_on(pt_source_whole(source), pt_language_of(path) == PT_LANGUAGE_RUST);
    pt_token token = pt_next_token(&lexer);
    PT_TRY_ALLOC(PT_PUSH(&text->first_tokens, 0) && PT_PUSH(&text->line_keys, 0));
    for (uint32_t line = 1; line <= source->line_count; line++) {
        const char *start = source->text.items + source->line_starts.items[line - 1];
        const char *end = source->text.items + source->line_starts.items[line];
        uint64_t key = add_to_key(0, pt_source_line(source, line));
        PT_TRY_ALLOC(PT_PUSH(&text->first_tokens, (uint32_t)text->tokens.count));
        for (; token.kind != PT_TOKEN_END && token.text.data < end; token = pt_next_token(&lexer)) {
            pt_position position = {(uint32_t)(token.text.data - start) + 1, line};
            PT_TRY_ALLOC(PT_PUSH(&text->tokens, (pt_placed_token){token, position}));
            key = add_to_key(key, token.text);
        }
        PT_TRY_ALLOC(PT_PUSH(&text->line_keys, key));
    }
    PT_TRY_ALLOC(PT_PUSH(&text->first_tokens, (uint32_t)text->tokens.count) &&
                 PT_PUSH(&text->tokens, (pt_placed_token){.start = {1, source->line_count + 1}}));
    return NULL;
}

/* Leads from each key that just one line has to that line. */
static pt_error *find_unique_lines(const pt_lexed_text *text, pt_map *lines) {
    size_t count = text->source.line_count;
    PT_SCOPED(pt_free_pointer) pt_keyed *sorted = calloc(count + 1, sizeof *sorted);
    PT_TRY_ALLOC(sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (pt_keyed){text->line_keys.items[i + 1], i + 1};
    PT_TRY_ALLOC(pt_sort_keyed(sorted, count));
    for (size_t i = 0; i < count; i++)
        if ((!i || sorted[i - 1].key != sorted[i].key) &&
            (i + 1 == count || sorted[i + 1].key != sorted[i].key))
            PT_TRY_ALLOC(pt_map_add(lines, sorted[i].key, sorted[i].value));
    return NULL;
}

/* After a difference, the texts meet again at the next line that each has just once. */
pt_error *pt_compare_texts(pt_lexed_text *before, pt_lexed_text *after, const char *path,
                           pt_hunks *hunks) {
    PT_TRY(pt_lex_text(before, path));
    PT_TRY(pt_lex_text(after, path));
    PT_SCOPED(pt_map_free) pt_map old_lines = {0}, new_lines = {0};
    PT_TRY(find_unique_lines(before, &old_lines));
    PT_TRY(find_unique_lines(after, &new_lines));
    const uint64_t *a = before->line_keys.items, *b = after->line_keys.items;
    uint32_t a_end = before->source.line_count + 1, b_end = after->source.line_count + 1;
    for (uint32_t i = 1, j = 1; i < a_end || j < b_end;) {
        if (i < a_end && j < b_end && a[i] == b[j]) {
            i++;
            j++;
            continue;
        }
        pt_hunk hunk = {i, i, j, b_end};
        for (uint32_t line; hunk.old_end < a_end; hunk.old_end++) {
            if (pt_map_get(&old_lines, a[hunk.old_end], &line) &&
                pt_map_get(&new_lines, a[hunk.old_end], &line) && line >= j) {
                hunk.new_end = line;
                break;
            }
        }
        while (hunk.old_end > i && hunk.new_end > j && a[hunk.old_end - 1] == b[hunk.new_end - 1]) {
            hunk.old_end--;
            hunk.new_end--;
        }
        PT_TRY_ALLOC(PT_PUSH(hunks, hunk));
        i = hunk.old_end;
        j = hunk.new_end;
    }
    return NULL;
}

static bool has_line(const pt_source_text *text, uint64_t line, uint32_t hash) {
    return line <= text->line_count && pt_line_hash(pt_source_line(text, (uint32_t)line)) == hash;
}

/* How many of the lines that the diff shows of a side are in `text`; -1 if one is not. */
static int64_t count_agreeing(const pt_changed_file *change, const pt_source_text *text,
                              bool as_old) {
    int64_t count = 0;
    uint64_t line = 1;
    for (size_t i = 0; i < change->runs.count; line += change->runs.items[i++].count) {
        pt_diff_run run = change->runs.items[i];
        if (!run.text_hash || (as_old && !run.old_line))
            continue;
        if (!has_line(text, as_old ? run.old_line : line, run.text_hash))
            return -1;
        count++;
    }
    for (size_t i = 0; as_old && i < change->removed.count; i++, count++)
        if (!has_line(text, change->removed.items[i].old_line, change->removed.items[i].text_hash))
            return -1;
    return count;
}

static void put_line(pt_output *output, pt_string line) {
    pt_put_string(output, line);
    pt_put_char(output, '\n');
}

static void put_lines(pt_output *output, const pt_source_text *text, uint64_t first,
                      uint32_t count) {
    for (uint64_t line = first; line < first + count && line <= text->line_count; line++)
        put_line(output, pt_source_line(text, (uint32_t)line));
}

static int compare_old_lines(const void *a, const void *b) {
    return PT_COMPARE(((const pt_diff_run *)a)->old_line, ((const pt_diff_run *)b)->old_line);
}

static pt_error *put_old_side(pt_output *output, const pt_changed_file *change,
                              const pt_source_text *text) {
    PT_SCOPED(pt_vector_release) pt_diff_runs removed = {0};
    for (size_t i = 0; i < change->removed.count; i++)
        PT_TRY_ALLOC(PT_PUSH(&removed, change->removed.items[i]));
    PT_SORT(&removed, compare_old_lines);
    uint64_t line = 1;
    for (size_t i = 0, next = 0; i < change->runs.count; line += change->runs.items[i++].count) {
        pt_diff_run run = change->runs.items[i];
        for (; next < removed.count && removed.items[next].old_line < run.old_line; next++)
            put_line(output, removed.items[next].text);
        put_lines(output, text, line, run.old_line ? run.count : 0);
    }
    return NULL;
}

pt_error *pt_find_other_side(const pt_changed_file *change, const pt_source_text *text,
                             pt_source_text *other, bool *fits) {
    int64_t as_old = count_agreeing(change, text, true),
            as_new = count_agreeing(change, text, false);
    *fits = as_old >= 0 || as_new >= 0;
    PT_SCOPED(pt_output_free) pt_output output = {0};
    for (size_t i = 0; as_old >= as_new && i < change->runs.count; i++) {
        pt_diff_run run = change->runs.items[i];
        if (run.old_line)
            put_lines(&output, text, run.old_line, run.count);
        else
            put_line(&output, run.text);
    }
    PT_TRY(as_old < as_new ? put_old_side(&output, change, text) : NULL);
    pt_put_char(&output, '\0');
    PT_TRY(pt_output_finish(&output));
    PT_TRY_ALLOC(PT_RESERVE(&other->text, output.size));
    memcpy(other->text.items, output.data, output.size);
    other->text.count = output.size - 1;
    return pt_source_find_lines(other);
}
