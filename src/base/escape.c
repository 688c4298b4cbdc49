#include "base/escape.h"

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"

size_t pt_utf8_length(pt_string text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    if (text.size == 0)
        return 0;
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length > text.size)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

/* Copies `text`, replacing each ASCII character that has an entry in `spellings`. */
static void put_escaped(pt_output *output, pt_string text, const char *const spellings[128]) {
    size_t plain_start = 0;
    for (size_t i = 0; i < text.size;) {
        uint8_t byte = (uint8_t)text.data[i];
        size_t length = byte < 0x80 ? !spellings[byte]
                                    : pt_utf8_length((pt_string){text.data + i, text.size - i});
        if (length) {
            i += length;
            continue;
        }
        pt_put_bytes(output, text.data + plain_start, i - plain_start);
        pt_put(output, byte < 0x80 ? spellings[byte] : REPLACEMENT_CHARACTER);
        plain_start = ++i;
    }
    if (plain_start < text.size)
        pt_put_bytes(output, text.data + plain_start, text.size - plain_start);
}

void pt_put_json_string(pt_output *output, pt_string text) {
    static const char *const spellings[128] = {
        "\\u0000", "\\u0001", "\\u0002", "\\u0003", "\\u0004",      "\\u0005",       "\\u0006",
        "\\u0007", "\\u0008", "\\t",     "\\n",     "\\u000b",      "\\u000c",       "\\r",
        "\\u000e", "\\u000f", "\\u0010", "\\u0011", "\\u0012",      "\\u0013",       "\\u0014",
        "\\u0015", "\\u0016", "\\u0017", "\\u0018", "\\u0019",      "\\u001a",       "\\u001b",
        "\\u001c", "\\u001d", "\\u001e", "\\u001f", ['"'] = "\\\"", ['\\'] = "\\\\",
    };
    pt_put_char(output, '"');
    put_escaped(output, text, spellings);
    pt_put_char(output, '"');
}

typedef int8_t chunk __attribute__((vector_size(16)));

/* Copies the 16 bytes at `offset`, and says whether markup can have them as they are. */
static bool copy_chunk(char *to, const char *from, size_t offset) {
    chunk bytes;
    memcpy(&bytes, from + offset, sizeof bytes);
    memcpy(to + offset, &bytes, sizeof bytes);
    /* Bytes beyond ASCII are negative. */
    chunk special = ((bytes < ' ') & (bytes != '\t')) | (bytes == '&') | (bytes == '<') |
                    (bytes == '>') | (bytes == '"') | (bytes == '\'');
    uint64_t halves[2];
    memcpy(halves, &special, sizeof halves);
    return !(halves[0] | halves[1]);
}

/* Most lines of source code need no escape. Writes as many whole chunks as need none. */
static size_t put_plain_start(pt_output *output, pt_string text) {
    enum { LONG_TEXT = 4096 };
    if (text.size < sizeof(chunk) || text.size > LONG_TEXT)
        return 0;
    char *to = pt_output_room(output, text.size);
    size_t done = 0;
    while (to && done < text.size) {
        size_t offset = PT_MIN(done, text.size - sizeof(chunk)); /* the last overlaps */
        if (!copy_chunk(to, text.data, offset))
            break;
        done = offset + sizeof(chunk);
    }
    output->size += done;
    return done;
}

void pt_put_markup_text(pt_output *output, pt_string text) {
    /* XML has no way to spell control characters other than tab, LF and CR. */
    __extension__ static const char *const spellings[128] = {
        [0 ... '\t' - 1] = REPLACEMENT_CHARACTER,
        ['\v' ... '\f'] = REPLACEMENT_CHARACTER,
        ['\r' + 1 ... ' ' - 1] = REPLACEMENT_CHARACTER,
        ['&'] = "&amp;",
        ['<'] = "&lt;",
        ['>'] = "&gt;",
        ['"'] = "&quot;",
        ['\''] = "&#39;",
    };
    size_t done = put_plain_start(output, text);
    if (done < text.size)
        put_escaped(output, (pt_string){text.data + done, text.size - done}, spellings);
}

static bool is_plain_in_shell(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           (uint8_t)c >= 0x80 || (c && strchr("%+,-./:=@_", c));
}

void pt_put_shell_word(pt_output *output, pt_string text) {
    bool plain = text.size > 0;
    for (size_t i = 0; i < text.size; i++)
        plain &= is_plain_in_shell(text.data[i]);
    if (plain) {
        pt_put_string(output, text);
        return;
    }
    pt_put_char(output, '\'');
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '\'')
            pt_put(output, "'\\''");
        else
            pt_put_char(output, text.data[i]);
    }
    pt_put_char(output, '\'');
}
