#include "profile/input/serial_log.h"

#include "base/text.h"
#include "format/serial.h"

#include <libdeflate.h>

typedef struct {
    pt_output *raw;
    size_t line;            /* of the frame being read */
    size_t dump;            /* the number of the current or last dump, from 1 */
    size_t first_line;      /* where it starts */
    size_t start;           /* where its bytes start in `raw` */
    uint16_t earlier_dumps; /* what its first frame says */
    uint16_t next_frame;
    bool open;
} decoder;

static pt_error *damaged(const decoder *state, pt_error_code code, const char *cause) {
    return pt_error_new(code, "profile dump %zu, which starts on line %zu, is damaged: line %zu %s",
                        state->dump, state->first_line, state->line, cause);
}

static int hex_digit(char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

/* Takes exactly `digits` hex digits and then `terminator`. */
static bool take_number(pt_string *text, size_t digits, char terminator, uint32_t *number) {
    if (text->size <= digits || text->data[digits] != terminator)
        return false;
    *number = 0;
    for (size_t i = 0; i < digits; i++) {
        int digit = hex_digit(text->data[i]);
        if (digit < 0)
            return false;
        *number = *number << 4 | (uint32_t)digit;
    }
    text->data += digits + 1;
    text->size -= digits + 1;
    return true;
}

/* Moves `text` past the next frame's opening mark. */
static bool seek_frame(pt_string *text) {
    const size_t mark_size = sizeof PT_SERIAL_OPEN - 1;
    /* Every text profile is searched too, and memchr passes over one far faster than memmem. */
    const char *mark = text->size ? memchr(text->data, PT_SERIAL_OPEN[0], text->size) : NULL;
    if (mark)
        mark = pt_memmem(mark, text->size - (size_t)(mark - text->data), PT_SERIAL_OPEN, mark_size);
    if (!mark)
        return false;
    text->size -= (size_t)(mark - text->data) + mark_size;
    text->data = mark + mark_size;
    return true;
}

static pt_error *read_begin(decoder *state, pt_string text) {
    if (state->open)
        return damaged(state, PT_ERROR_TRUNCATED, "starts another dump before this one has ended");
    state->dump++;
    state->first_line = state->line;
    uint32_t earlier_dumps;
    if (!take_number(&text, PT_SERIAL_NUMBER_DIGITS, PT_SERIAL_CLOSE, &earlier_dumps))
        return damaged(state, PT_ERROR_MALFORMED, "is garbled");

    /* With no reset or reboot in between, this dump's counts include the last one's. */
    if (state->dump > 1 && (earlier_dumps > state->earlier_dumps || earlier_dumps == UINT16_MAX))
        state->raw->size = state->start;
    state->start = state->raw->size;
    state->earlier_dumps = (uint16_t)earlier_dumps;
    state->next_frame = 0;
    state->open = true;
    return NULL;
}

static pt_error *read_data(decoder *state, pt_string text) {
    uint32_t frame;
    if (!take_number(&text, PT_SERIAL_NUMBER_DIGITS, ' ', &frame))
        return damaged(state, PT_ERROR_MALFORMED, "is garbled");
    if (frame != state->next_frame++)
        return damaged(state, PT_ERROR_MALFORMED,
                       "is out of sequence; lines were lost or repeated");
    for (size_t i = 0; i < text.size; i++) {
        char c = text.data[i];
        if (c == PT_SERIAL_CLOSE)
            return NULL;
        if (c >= PT_SERIAL_ONE_ZERO && c < PT_SERIAL_ONE_ZERO + PT_SERIAL_LONGEST_RUN) {
            pt_put_repeated(state->raw, 0, (size_t)(c - PT_SERIAL_ONE_ZERO) + 1);
            continue;
        }
        int high = hex_digit(c), low = ++i < text.size ? hex_digit(text.data[i]) : -1;
        if (high < 0 || low < 0)
            break;
        pt_put_char(state->raw, (char)(high << 4 | low));
    }
    return damaged(state, PT_ERROR_MALFORMED, "is garbled or cut short");
}

static pt_error *read_end(decoder *state, pt_string text) {
    uint32_t stated;
    if (!take_number(&text, PT_SERIAL_CHECKSUM_DIGITS, PT_SERIAL_CLOSE, &stated))
        return damaged(state, PT_ERROR_MALFORMED, "is garbled");
    PT_TRY_ALLOC(!state->raw->error_number);
    size_t size = state->raw->size - state->start;
    if (size == 0)
        return damaged(state, PT_ERROR_TRUNCATED, "ends it before any data");
    uint8_t number[2];
    pt_store16_le(number, state->earlier_dumps);
    uint32_t crc = libdeflate_crc32(0, number, sizeof number);
    if (libdeflate_crc32(crc, state->raw->data + state->start, size) != stated)
        return damaged(state, PT_ERROR_MALFORMED, "has a checksum that does not match the data");
    state->open = false;
    return NULL;
}

static pt_error *read_frame(decoder *state, pt_string text) {
    if (pt_consume_prefix(&text, PT_SERIAL_BEGIN))
        return read_begin(state, text);
    if (!state->open)
        return pt_error_new(PT_ERROR_TRUNCATED,
                            "profile dump %zu is damaged: its start is missing before line %zu",
                            state->dump + 1, state->line);
    return pt_consume_prefix(&text, PT_SERIAL_END) ? read_end(state, text) : read_data(state, text);
}

bool pt_serial_log_detect(pt_bytes log) {
    pt_string text = pt_string_of_bytes(log);
    return seek_frame(&text);
}

pt_error *pt_serial_log_decode(pt_bytes log, pt_output *raw) {
    decoder state = {.raw = raw};
    pt_lines lines = pt_lines_of(log);
    for (pt_string line; pt_next_line(&lines, &line);) {
        /* Consoles that end lines with CR alone leave many frames on one line. */
        while (seek_frame(&line)) {
            state.line = lines.number;
            PT_TRY(read_frame(&state, line));
        }
    }
    return state.open ? damaged(&state, PT_ERROR_TRUNCATED, "is its last, and its end is missing")
                      : NULL;
}
