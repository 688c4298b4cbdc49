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

typedef int8_t chunk __attribute__((vector_size(16)));

/* Each format gets its own copy of these, which tests only for its own characters. */
#define FOR_EACH_FORMAT __attribute__((always_inline)) static inline

FOR_EACH_FORMAT chunk find_if_spelled(chunk bytes, char c, const char *const spellings[128]) {
    return spellings[(uint8_t)c] ? bytes == (int8_t)c : (chunk){0};
}

/* Copies 16 bytes, and marks those that may need escaping. */
FOR_EACH_FORMAT chunk copy_chunk(char *to, const char *from, const char *const spellings[128]) {
    chunk bytes;
    memcpy(&bytes, from, sizeof bytes);
    memcpy(to, &bytes, sizeof bytes);
    /* Bytes beyond ASCII are negative. */
    return ((bytes < ' ') & (bytes != (int8_t)(spellings['\t'] ? ' ' : '\t'))) |
           find_if_spelled(bytes, '\\', spellings) | find_if_spelled(bytes, '&', spellings) |
           find_if_spelled(bytes, '<', spellings) | find_if_spelled(bytes, '>', spellings) |
           find_if_spelled(bytes, '"', spellings) | find_if_spelled(bytes, '\'', spellings);
}

static inline size_t count_before_mark(chunk marks) {
    uint64_t low = pt_load64(&marks, false), high = pt_load64((const char *)&marks + 8, false);
    if (!(low | high))
        return sizeof marks;
    return (size_t)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high)) / 8;
}

/* Copies a run of plain bytes in chunks, and returns how many there were. */
FOR_EACH_FORMAT size_t copy_plain_run(char *to, pt_string text, const char *const spellings[128]) {
    size_t done = 0;
    while (text.size >= sizeof(chunk) && done < text.size) {
        size_t offset = PT_MIN(done, text.size - sizeof(chunk)); /* the last one overlaps */
        size_t plain = count_before_mark(copy_chunk(to + offset, text.data + offset, spellings));
        done = offset + plain;
        if (plain < sizeof(chunk))
            break;
    }
    for (; done < text.size; done++) {
        uint8_t byte = (uint8_t)text.data[done];
        if (byte >= 0x80 || spellings[byte])
            break;
        to[done] = (char)byte;
    }
    return done;
}

/* Copies `text`, replacing each ASCII character that has an entry in `spellings`. */
FOR_EACH_FORMAT void put_escaped(pt_output *output, pt_string text,
                                 const char *const spellings[128]) {
    enum { STEP = 512, LONGEST_SPELLING = 6 };
    while (text.size) {
        pt_string step = {text.data, PT_MIN(text.size, STEP)};
        char *to = pt_output_room(output, step.size + LONGEST_SPELLING);
        if (!to)
            return;
        size_t taken = copy_plain_run(to, step, spellings);
        to += taken;
        if (taken < step.size) {
            uint8_t byte = (uint8_t)text.data[taken];
            size_t length =
                byte < 0x80 ? 0 : pt_utf8_length((pt_string){text.data + taken, text.size - taken});
            const char *spelling = byte < 0x80 ? spellings[byte]
                                   : length    ? ""
                                               : REPLACEMENT_CHARACTER;
            while (*spelling)
                *to++ = *spelling++;
            for (size_t i = 0; i < length; i++)
                *to++ = text.data[taken + i];
            taken += PT_MAX(length, 1);
        }
        output->size = (size_t)(to - output->data);
        text = (pt_string){text.data + taken, text.size - taken};
    }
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
    put_escaped(output, text, spellings);
}

__extension__ static const char *const html_spellings[128] = {
    [0 ... '\t' - 1] = REPLACEMENT_CHARACTER,
    ['\v' ... '\f'] = REPLACEMENT_CHARACTER,
    ['\r' + 1 ... ' ' - 1] = REPLACEMENT_CHARACTER,
    ['&'] = "&amp;",
    ['<'] = "&lt;",
};

__attribute__((noinline)) static void put_any_html_text(pt_output *output, pt_string text) {
    put_escaped(output, text, html_spellings);
}

/* Most lines of code are short and plain. They take one path, which the processor can predict. */
void pt_put_html_text(pt_output *output, pt_string text, const char *buffer_end) {
    enum { SHORT = 80 };
    bool is_short = text.size <= SHORT && buffer_end - text.data >= SHORT;
    if (is_short && output->capacity - output->size >= SHORT) {
        char *to = output->data + output->size;
        chunk marks = {0}, places = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#pragma GCC unroll 5
        for (size_t at = 0; at < SHORT; at += sizeof(chunk), places += (int8_t)sizeof(chunk))
            marks |=
                copy_chunk(to + at, text.data + at, html_spellings) & (places < (int8_t)text.size);
        if (count_before_mark(marks) == sizeof marks) {
            output->size += text.size;
            return;
        }
    }
    put_any_html_text(output, text);
}

void pt_put_html_attribute(pt_output *output, pt_string text) {
    __extension__ static const char *const spellings[128] = {
        [0 ... ' ' - 1] = REPLACEMENT_CHARACTER, ['&'] = "&amp;", ['"'] = "&quot;"};
    put_escaped(output, text, spellings);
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

void pt_put_printable(pt_output *output, pt_string text) {
    for (size_t i = 0, length = 0; i < text.size; i += PT_MAX(length, 1)) {
        const uint8_t *at = (const uint8_t *)text.data + i;
        length = pt_utf8_length((pt_string){text.data + i, text.size - i});
        bool is_control = *at < ' ' || *at == 0x7f || (length == 2 && *at == 0xc2 && at[1] < 0xa0);
        pt_put_string(output, length && !is_control ? (pt_string){text.data + i, length}
                                                    : pt_string_of("?"));
    }
}
