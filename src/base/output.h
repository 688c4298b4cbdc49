/*
 * Buffered writing to memory, a stream or a file. The first failure is remembered and later writes
 * are dropped, so formatting code checks nothing until pt_output_finish.
 *
 * A zeroed pt_output collects its bytes in memory, in `data` and `size`.
 */
#ifndef PT_BASE_OUTPUT_H
#define PT_BASE_OUTPUT_H

#include "base/bytes.h"
#include "base/error.h"
#include "format/uleb128.h"

/* Where the bytes go: see os/output_file.h. `write` and `commit` return 0 or an error number. */
typedef struct pt_output_target {
    const char *name; /* for errors */
    int (*write)(struct pt_output_target *self, const char *data, size_t size);
    int (*commit)(struct pt_output_target *self);
    void (*release)(struct pt_output_target *self);
} pt_output_target;

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
    uint64_t flushed;         /* bytes that have left the buffer */
    int error_number;         /* the first failure */
    pt_output_target *target; /* NULL for memory */
} pt_output;

/* Flushes, and moves a file into place. Memory stays readable. Call pt_output_free afterwards. */
PT_MUST_USE pt_error *pt_output_finish(pt_output *output);

/* Releases everything; an unfinished file is discarded. Leaves a zeroed pt_output. */
void pt_output_free(pt_output *output);

/* What an output in memory holds so far. */
static inline pt_string pt_output_text(const pt_output *output) {
    return (pt_string){output->data, output->size};
}

/* Sends buffered bytes on; does nothing for memory. */
void pt_output_flush(pt_output *output);

/* The slow halves of the inline functions below. */
bool pt_output_make_room(pt_output *output, size_t size);
void pt_output_spill(pt_output *output, const void *data, size_t size);

/* Space for `size` more bytes, or NULL on failure. Add what you used to `output->size`. */
static inline char *pt_output_room(pt_output *output, size_t size) {
    if (size >= output->capacity - output->size && !pt_output_make_room(output, size))
        return NULL;
    return output->data + output->size;
}

static inline void pt_put_bytes(pt_output *output, const void *data, size_t size) {
    if (size > output->capacity - output->size) {
        pt_output_spill(output, data, size);
    } else if (size) {
        memcpy(output->data + output->size, data, size);
        output->size += size;
    }
}

static inline void pt_put_char(pt_output *output, char c) { pt_put_bytes(output, &c, 1); }

static inline void pt_put(pt_output *output, const char *text) {
    pt_put_bytes(output, text, strlen(text));
}

static inline void pt_put_string(pt_output *output, pt_string text) {
    pt_put_bytes(output, text.data, text.size);
}

enum { PT_U64_DIGITS = 20 };

/* Writes `value` in decimal at `at`, which has room for PT_U64_DIGITS. Returns the end. */
char *pt_format_u64(char *at, uint64_t value);

static inline void pt_put_u64(pt_output *output, uint64_t value) {
    char *at = pt_output_room(output, PT_U64_DIGITS);
    if (!at)
        return;
    if (value < 10) {
        *at = (char)('0' + value);
        output->size++;
    } else {
        output->size += (size_t)(pt_format_u64(at, value) - at);
    }
}

/* Eight bytes, little-endian. */
static inline void pt_put_word(pt_output *output, uint64_t value) {
    uint8_t bytes[8];
    pt_store64_le(bytes, value);
    pt_put_bytes(output, bytes, sizeof bytes);
}

static inline void pt_put_words(pt_output *output, const uint64_t *words, size_t count) {
    if (!PT_HOST_IS_BIG_ENDIAN)
        pt_put_bytes(output, words, count * sizeof *words);
    for (size_t i = 0; PT_HOST_IS_BIG_ENDIAN && i < count; i++)
        pt_put_word(output, words[i]);
}

static inline void pt_put_uleb128(pt_output *output, uint64_t number) {
    uint8_t *at = (uint8_t *)pt_output_room(output, PT_ULEB128_LONGEST);
    if (at)
        output->size += (size_t)(pt_encode_uleb128(at, number) - at);
}

void pt_put_repeated(pt_output *output, char c, size_t count);

/* Two lower-case digits per byte. */
void pt_put_hex(pt_output *output, pt_bytes bytes);

/* Convenient but slow: keep it out of loops over regions or counters. */
PT_PRINTF(2) void pt_putf(pt_output *output, const char *format, ...);

#endif
