#include "coverage/select/markers.h"

#include "base/text.h"
#include "coverage/coverage.h"

#include <ctype.h>

#define MARKER "LCOV_EXCL_"

typedef struct {
    uint8_t flag;
    size_t start; /* the line of the open START, or 0 */
} section;

/* Sets `flag` on the lines from `first` up to, but without, `end`. */
static void exclude(uint8_t *flags, uint32_t last_line, size_t first, size_t end, uint8_t flag) {
    for (size_t line = first; line < end && line <= last_line; line++)
        flags[line] |= flag;
}

static bool starts_with_word(pt_string text, const char *word) {
    return pt_consume_prefix(&text, word) &&
           !(text.size && (isalnum((uint8_t)text.data[0]) || text.data[0] == '_'));
}

static size_t count_newlines(const char *from, const char *end) {
    size_t count = 0;
    for (; from < end; from++)
        count += *from == '\n';
    return count;
}

size_t pt_apply_markers(pt_string source, uint8_t *flags, uint32_t last_line) {
    section lines = {PT_EXCLUDE_LINE, 0};
    section branches = {PT_EXCLUDE_BRANCHES, 0};
    size_t line = 1;
    for (pt_string rest = source; rest.size;) {
        const char *found = memmem(rest.data, rest.size, MARKER, strlen(MARKER));
        if (!found)
            break;
        line += count_newlines(rest.data, found);
        const char *after = found + strlen(MARKER);
        rest = (pt_string){after, rest.size - (size_t)(after - rest.data)};

        section *kind = pt_consume_prefix(&rest, "BR_") ? &branches : &lines;
        if (starts_with_word(rest, "LINE")) {
            exclude(flags, last_line, line, line + 1, kind->flag);
        } else if (starts_with_word(rest, "START") && !kind->start) {
            kind->start = line;
        } else if (starts_with_word(rest, "STOP") && kind->start) {
            exclude(flags, last_line, kind->start, PT_MAX(line, kind->start + 1), kind->flag);
            kind->start = 0;
        }
    }
    return lines.start ? lines.start : branches.start;
}
