/*
 * A hunk's header says how many lines it has, and only that tells an added line "++ x" from a file
 * header. Text between hunks, such as a commit message, is passed over.
 */
#include "coverage/select/diff.h"

#include "base/text.h"

typedef struct {
    pt_lines lines;
    pt_diff *diff;
    pt_string old_name; /* from the last "---" line */
    const char *path;   /* NULL before the first file header */
    bool had_git_prefix;
    bool is_listed; /* `path` is the last of diff->files */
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

static pt_error *start_file(parser *self, pt_string header) {
    pt_string name;
    pt_string date;
    pt_split(header, '\t', &name, &date);
    char *path = pt_arena_string(&self->diff->arena, pt_trim(name));
    PT_TRY_ALLOC(path);
    if (path[0] == '"')
        unquote(path);

    pt_string old = self->old_name;
    pt_consume_prefix(&old, "\"");
    self->had_git_prefix = strncmp(path, "b/", 2) == 0 &&
                           (pt_consume_prefix(&old, "a/") || pt_consume_prefix(&old, "/dev/null"));
    self->path = self->had_git_prefix ? path + 2 : path;
    self->is_listed = false;
    return NULL;
}

static pt_error *add_line(parser *self, uint32_t number) {
    pt_diff *diff = self->diff;
    if (!self->is_listed)
        PT_TRY_ALLOC(PT_PUSH(&diff->files, (pt_changed_file){self->path, self->had_git_prefix,
                                                             diff->ranges.count, 0}));
    self->is_listed = true;
    pt_changed_file *file = &diff->files.items[diff->files.count - 1];
    if (file->range_count && diff->ranges.items[diff->ranges.count - 1].last + 1 == number) {
        diff->ranges.items[diff->ranges.count - 1].last = number;
        return NULL;
    }
    PT_TRY_ALLOC(PT_PUSH(&diff->ranges, (pt_line_range){number, number}));
    file->range_count++;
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

static pt_error *read_hunk(parser *self, pt_string header) {
    uint64_t old_start;
    uint64_t old_left;
    uint64_t number;
    uint64_t new_left;
    if (!take_span(&header, "-", &old_start, &old_left) ||
        !take_span(&header, "+", &number, &new_left) || (new_left && !number))
        return malformed(self, "a hunk must start like '@@ -1,2 +1,3 @@'");
    if (!self->path)
        return malformed(self, "a hunk comes before any '+++ FILE' line");

    while (old_left || new_left) {
        pt_string line;
        if (!pt_next_line(&self->lines, &line))
            return pt_error_new(PT_ERROR_TRUNCATED, "truncated: the last hunk lacks lines");
        /* Editors and mail programs strip the space of an empty line. */
        int sign = line.size ? line.data[0] : ' ';
        if (sign == '\\') /* "\ No newline at end of file" */
            continue;
        bool in_old = sign == ' ' || sign == '-';
        bool in_new = sign == ' ' || sign == '+';
        if ((!in_old && !in_new) || (in_old && !old_left) || (in_new && !new_left))
            return malformed(self, "the hunk does not have the lines that its header counts");
        if (!in_old)
            PT_TRY(add_line(self, (uint32_t)number));
        old_left -= in_old;
        new_left -= in_new;
        number += in_new;
    }
    return NULL;
}

pt_error *pt_diff_parse(pt_bytes text, pt_diff *diff) {
    parser self = {.lines = pt_lines_of(text), .diff = diff};
    bool is_blank = true;
    bool has_git_header = false;
    for (pt_string line; pt_next_line(&self.lines, &line);) {
        is_blank &= pt_trim(line).size == 0;
        if (pt_consume_prefix(&line, "--- ")) {
            self.old_name = line;
        } else if (self.old_name.data && pt_consume_prefix(&line, "+++ ")) {
            PT_TRY(start_file(&self, line));
        } else if (pt_consume_prefix(&line, "@@ ")) {
            PT_TRY(read_hunk(&self, line));
        } else if (pt_consume_prefix(&line, "@@@")) {
            return malformed(&self, "a merge's combined diff is not supported; "
                                    "compare with one parent, as in 'git diff HEAD^ HEAD'");
        } else if (pt_consume_prefix(&line, "diff --git ")) {
            /* Git quotes a CR in a name. This is a whole diff, which would seem to add nothing. */
            line = pt_trim(line);
            if (line.size && memchr(line.data, '\r', line.size))
                return malformed(&self, "lines end with CR alone; save the diff with LF or CRLF");
            has_git_header = true; /* renames and changes of mode have nothing more */
        }
    }
    if (is_blank || has_git_header || self.path)
        return NULL;
    return pt_error_new(PT_ERROR_UNSUPPORTED, "not a unified diff; make one in UTF-8 with "
                                              "'git diff --no-color' or 'diff -u'");
}

void pt_diff_free(pt_diff *diff) {
    PT_VECTOR_FREE(&diff->files);
    PT_VECTOR_FREE(&diff->ranges);
    pt_arena_free(&diff->arena);
}
