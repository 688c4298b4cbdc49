/*
 * A hunk's header says how many lines it has, and only that tells an added line "++ x" from a file
 * header. Text between hunks, such as a commit message, is passed over.
 *
 * A file starts as one run of old lines. Each patch takes lines from the front of the runs that the
 * patches before it left, and keeps or drops them, so a series is composed as it is read.
 */
#include "coverage/select/diff.h"

#include "base/hash.h"
#include "base/text.h"

#define ALL_LINES (UINT32_MAX - 1)

typedef struct {
    pt_lines lines;
    pt_diff *diff;
    pt_string old_name;                    /* from the last "---" line */
    const char *renamed_from, *renamed_to; /* from the header of this patch */
    pt_string git_names;                   /* from the last "diff --git" line */
    bool has_file_header;

    pt_changed_file *file; /* that is being patched, or NULL */
    pt_diff_runs earlier;  /* its runs before this patch */
    size_t taken_runs;
    uint64_t line_count; /* in the runs that this patch has made */
} parser;

static pt_error *malformed(const parser *self, const char *cause) {
    return pt_error_new(PT_ERROR_MALFORMED, "line %zu: %s", self->lines.number, cause);
}

static bool is_octal(char c) { return c >= '0' && c <= '7'; }

/* Undoes git's quoting of unusual names, which is that of a C string, in place. */
static void unquote(char *name) {
    static const char letters[] = "abtnvfr"; /* for '\a' and those after it */
    char *to = name;
    for (const char *from = name + 1; *from && *from != '"';) {
        char c = *from++;
        if (c == '\\' && is_octal(from[0]) && is_octal(from[1]) && is_octal(from[2])) {
            c = (char)((from[0] - '0') << 6 | (from[1] - '0') << 3 | (from[2] - '0'));
            from += 3;
        } else if (c == '\\' && *from) {
            c = *from++;
            const char *letter = strchr(letters, c);
            if (letter)
                c = (char)('\a' + (letter - letters));
        }
        *to++ = c;
    }
    *to = '\0';
}

static pt_error *read_name(parser *self, pt_string header, const char **name) {
    pt_string before_date, date;
    pt_split(header, '\t', &before_date, &date);
    char *path = pt_arena_string(&self->diff->arena, pt_trim(before_date));
    PT_TRY_ALLOC(*name = path);
    if (path[0] == '"')
        unquote(path);
    return NULL;
}

/* The entry of a file as it now stands. One is added if it has none. It lasts until the next. */
static pt_error *find_file(pt_diff *diff, const char *path, pt_changed_file **file) {
    uint64_t key = pt_hash(path, strlen(path));
    pt_map_search search = pt_map_find(&diff->by_path, key);
    for (uint32_t i; pt_map_next(&search, &i);) {
        *file = &diff->files.items[i];
        if (!(*file)->is_gone && strcmp((*file)->path, path) == 0)
            return NULL;
    }
    PT_TRY_ALLOC(pt_map_add(&diff->by_path, key, diff->files.count) &&
                 PT_PUSH(&diff->files, (pt_changed_file){.path = path, .old_path = path}));
    *file = &diff->files.items[diff->files.count - 1];
    PT_TRY_ALLOC(PT_PUSH(&(*file)->runs, (pt_diff_run){.count = ALL_LINES, .old_line = 1}));
    return NULL;
}

/* At most `count` lines from the front of the earlier runs. Past their end, lines count as new. */
static pt_diff_run take_lines(parser *self, uint32_t count) {
    if (self->taken_runs == self->earlier.count)
        return (pt_diff_run){.count = count};
    pt_diff_run *next = &self->earlier.items[self->taken_runs], taken = *next;
    taken.count = PT_MIN(count, next->count);
    next->count -= taken.count;
    next->old_line += next->old_line ? taken.count : 0;
    self->taken_runs += next->count == 0;
    return taken;
}

static pt_error *add_run(parser *self, pt_diff_run run) {
    self->line_count += run.count;
    PT_TRY_ALLOC(PT_PUSH(&self->file->runs, run));
    return NULL;
}

static pt_error *finish_patch(parser *self) {
    for (; self->file && self->taken_runs < self->earlier.count; self->taken_runs++)
        PT_TRY(add_run(self, self->earlier.items[self->taken_runs]));
    PT_VECTOR_FREE(&self->earlier);
    self->file = NULL;
    self->taken_runs = self->line_count = 0;
    return NULL;
}

static pt_error *rename_file(parser *self) {
    pt_changed_file *file;
    PT_TRY(find_file(self->diff, self->renamed_from, &file));
    size_t from = (size_t)(file - self->diff->files.items);
    PT_TRY(find_file(self->diff, self->renamed_to, &file));
    pt_changed_file *old = &self->diff->files.items[from], moved = *old;
    old->runs = file->runs;
    old->removed = file->removed;
    old->is_gone = true;
    moved.path = self->renamed_to;
    moved.had_git_prefix = true;
    *file = moved;
    return NULL;
}

static pt_error *start_patch(parser *self, pt_string header) {
    PT_TRY(finish_patch(self));
    const char *old, *path;
    PT_TRY(read_name(self, self->old_name, &old));
    PT_TRY(read_name(self, header, &path));
    bool is_new = strcmp(old, "/dev/null") == 0, is_gone = strcmp(path, "/dev/null") == 0;
    bool has_prefix =
        (is_new || strncmp(old, "a/", 2) == 0) && (is_gone || strncmp(path, "b/", 2) == 0);
    path = (is_gone ? old : path) + (has_prefix && !(is_new && is_gone) ? 2 : 0);

    PT_TRY(find_file(self->diff, self->renamed_to ? self->renamed_to : path, &self->file));
    pt_changed_file *file = self->file;
    if (is_new && file->patch_count)
        return malformed(self,
                         "the file is created after it was patched; give patches oldest first");
    file->old_path = is_new ? NULL : file->old_path;
    file->had_git_prefix |= has_prefix;
    file->is_gone = is_gone;
    file->patch_count++;
    self->earlier = file->runs;
    file->runs = (pt_diff_runs){0};
    self->has_file_header = true;
    self->renamed_from = self->renamed_to = NULL;
    return NULL;
}

/* Takes "-START,COUNT " or the like from the front of `text`. COUNT is 1 if it is left out. */
static bool take_span(pt_string *text, const char *sign, uint64_t *start, uint64_t *count) {
    pt_string span;
    pt_string start_text;
    pt_string count_text;
    if (!pt_consume_prefix(text, sign) || !pt_split(*text, ' ', &span, text))
        return false;
    *count = 1;
    if (pt_split(span, ',', &start_text, &count_text) && !pt_parse_u64(count_text, 10, count))
        return false;
    return pt_parse_u64(start_text, 10, start) && pt_saturating_add(*start, *count) < UINT32_MAX;
}

static pt_error *read_hunk_line(parser *self, bool in_old, bool in_new, pt_string text) {
    uint32_t hash = pt_line_hash(text);
    pt_diff_run run = in_old ? take_lines(self, 1) : (pt_diff_run){.count = 1};
    if (run.text_hash && run.text_hash != hash)
        return malformed(self, "this patch does not follow from the earlier one to the same file; "
                               "give patches oldest first, or one diff of the whole change");
    run.text_hash = hash;
    run.text = (pt_string){pt_arena_string(&self->diff->arena, text), text.size};
    PT_TRY_ALLOC(run.text.data && (in_new || !run.old_line || PT_PUSH(&self->file->removed, run)));
    self->file->lacks_lines |= !self->line_count && pt_consume_prefix(&text, "Subproject commit ");
    return in_new ? add_run(self, run) : NULL;
}

static pt_error *read_hunk(parser *self, pt_string header) {
    uint64_t old_start, old_left, start, new_left;
    if (!take_span(&header, "-", &old_start, &old_left) ||
        !take_span(&header, "+", &start, &new_left) || (new_left && !start))
        return malformed(self, "a hunk must start like '@@ -1,2 +1,3 @@'");
    if (!self->file)
        return malformed(self, "a hunk comes before any '+++ FILE' line");
    uint64_t lines_before = new_left ? start - 1 : start;
    if (lines_before < self->line_count)
        return malformed(self, "the hunk starts before the end of the last one");
    while (self->line_count < lines_before)
        PT_TRY(add_run(self, take_lines(self, (uint32_t)(lines_before - self->line_count))));

    while (old_left || new_left) {
        pt_string line;
        if (!pt_next_line(&self->lines, &line))
            return pt_error_new(PT_ERROR_TRUNCATED, "truncated: the last hunk lacks lines");
        line = line.size ? line : pt_string_of(" "); /* editors and mail programs strip it */
        char sign = line.data[0];
        if (sign == '\\') /* "\ No newline at end of file" */
            continue;
        bool in_old = sign == ' ' || sign == '-';
        bool in_new = sign == ' ' || sign == '+';
        if ((!in_old && !in_new) || (in_old && !old_left) || (in_new && !new_left))
            return malformed(self, "the hunk does not have the lines that its header counts");
        PT_TRY(read_hunk_line(self, in_old, in_new, (pt_string){line.data + 1, line.size - 1}));
        old_left -= in_old;
        new_left -= in_new;
    }
    return NULL;
}

static pt_error *read_git_header(parser *self, pt_string rest) {
    /* Git quotes a CR in a name. This is a whole diff, which would seem to add nothing. */
    rest = pt_trim(rest);
    if (rest.size && memchr(rest.data, '\r', rest.size))
        return malformed(self, "lines end with CR alone; save the diff with LF or CRLF");
    self->git_names = rest;
    self->has_file_header = true; /* renames and changes of mode have nothing more */
    self->renamed_from = self->renamed_to = NULL;
    return finish_patch(self);
}

/* `text` up to the last `separator`, and what follows that in `*after`. */
static pt_string split_at_last(pt_string text, const char *separator, pt_string *after) {
    size_t size = strlen(separator);
    *after = (pt_string){0};
    for (size_t end = text.size; end >= size; end--)
        if (memcmp(text.data + end - size, separator, size) == 0) {
            *after = (pt_string){text.data + end, text.size - end};
            return (pt_string){text.data, end - size};
        }
    return text;
}

static pt_error *note_lack_of_lines(parser *self, pt_string name) {
    const char *path;
    pt_changed_file *file;
    PT_TRY(finish_patch(self));
    PT_TRY(read_name(self, name, &path));
    PT_TRY(find_file(self->diff, path + (strncmp(path, "b/", 2) ? 0 : 2), &file));
    file->lacks_lines = self->has_file_header = true;
    return NULL;
}

static bool starts_commit(pt_string line) {
    uint64_t id;
    return (pt_consume_prefix(&line, "commit ") || pt_consume_prefix(&line, "From ")) &&
           line.size >= 40 && pt_parse_u64((pt_string){line.data, 16}, 16, &id);
}

/* A line outside hunks and their headers. */
static pt_error *read_remark(parser *self, pt_string line) {
    pt_string name, unused;
    line = pt_trim(line);
    self->diff->commit_count += starts_commit(line);
    if (pt_ends_with(line, " differ") && pt_consume_prefix(&line, "Binary files "))
        split_at_last(split_at_last(line, " differ", &unused), " and ", &name);
    else if (pt_string_equal(line, pt_string_of("GIT binary patch")))
        split_at_last(self->git_names, " b/", &name);
    else if (!pt_consume_prefix(&line, "Submodule "))
        return NULL;
    else if (pt_ends_with(line, " (commits not present)"))
        name = split_at_last(split_at_last(line, " (", &unused), " ", &unused);
    else
        name = (pt_string){0};
    return name.size ? note_lack_of_lines(self, name) : NULL;
}

static pt_error *read_line(parser *self, pt_string line) {
    if (pt_consume_prefix(&line, "--- ")) {
        self->old_name = line;
        return NULL;
    }
    if (self->old_name.data && pt_consume_prefix(&line, "+++ "))
        return start_patch(self, line);
    if (pt_consume_prefix(&line, "@@ "))
        return read_hunk(self, line);
    if (pt_consume_prefix(&line, "@@@"))
        return malformed(self, "a merge's combined diff is not supported; "
                               "compare with one parent, as in 'git diff HEAD^ HEAD'");
    if (pt_consume_prefix(&line, "diff --git "))
        return read_git_header(self, line);
    bool is_in_git_header = self->has_file_header && !self->file;
    if (is_in_git_header && pt_consume_prefix(&line, "rename from "))
        return read_name(self, line, &self->renamed_from);
    if (!is_in_git_header || !self->renamed_from || !pt_consume_prefix(&line, "rename to "))
        return read_remark(self, line);
    PT_TRY(read_name(self, line, &self->renamed_to));
    return rename_file(self);
}

static void free_parser(parser *self) { PT_VECTOR_FREE(&self->earlier); }

pt_error *pt_diff_parse(pt_bytes text, pt_diff *diff) {
    PT_SCOPED(free_parser) parser self = {.lines = pt_lines_of(text), .diff = diff};
    bool is_blank = pt_trim(self.lines.rest).size == 0;
    for (pt_string line; pt_next_line(&self.lines, &line);)
        PT_TRY(read_line(&self, line));
    if (is_blank || self.has_file_header)
        return finish_patch(&self);
    return pt_error_new(PT_ERROR_UNSUPPORTED, "not a unified diff; make one in UTF-8 with "
                                              "'git diff --no-color' or 'diff -u'");
}

pt_error *pt_diff_add_new_file(pt_diff *diff, pt_string path) {
    const char *copy = pt_arena_string(&diff->arena, path);
    PT_TRY_ALLOC(copy);
    pt_changed_file *file;
    PT_TRY(find_file(diff, copy, &file));
    file->old_path = NULL;
    file->had_git_prefix = true;
    file->runs.items[0] = (pt_diff_run){.count = ALL_LINES};
    file->runs.count = 1;
    return NULL;
}

void pt_split_at_lone_returns(pt_changed_file *file, const pt_source_text *source) {
    pt_diff_run *run = file->runs.items, *last = run + file->runs.count - 1;
    uint64_t lines_before = 0;
    for (size_t i = 0; i < source->lone_returns.count; i++) {
        const char *at = source->text.items + source->lone_returns.items[i];
        uint32_t line = pt_source_position(source, at).line;
        for (; run < last && lines_before + run->count < line; run++)
            lines_before += run->count;
        run->count += run < last;
        run->text_hash = 0;
    }
}

bool pt_adds_lines(const pt_changed_file *file) {
    for (size_t i = 0; i < file->runs.count && !file->is_gone; i++)
        if (!file->runs.items[i].old_line)
            return true;
    return false;
}

bool pt_adds_lines_in(pt_diff_cursor *cursor, pt_line_range lines) {
    const pt_diff_runs *runs = &cursor->file->runs;
    for (; cursor->run < runs->count; cursor->lines_before += runs->items[cursor->run++].count) {
        uint64_t last = cursor->lines_before + runs->items[cursor->run].count;
        if (last >= lines.first && !runs->items[cursor->run].old_line)
            return true;
        if (last >= lines.last)
            break;
    }
    return false;
}

void pt_diff_free(pt_diff *diff) {
    for (size_t i = 0; i < diff->files.count; i++) {
        PT_VECTOR_FREE(&diff->files.items[i].runs);
        PT_VECTOR_FREE(&diff->files.items[i].removed);
    }
    PT_VECTOR_FREE(&diff->files);
    pt_map_free(&diff->by_path);
    pt_arena_free(&diff->arena);
}
