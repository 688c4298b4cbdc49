/*
 * The text form of a raw profile, for serial lines. Freestanding. A dump is a series of frames,
 * one per line, and a log may hold anything between and around them:
 *
 *     @PRF[begin 0000]         dumps before it since the counters were last zero, up to ffff
 *     @PRF[0000 8152666f72...] the frame's number, then data
 *     @PRF[end 1c291ca3]       CRC-32 of the first number (u16, little-endian) and all the data
 *
 * Data is two hex digits per byte, except that the letters g to z stand for 1 to 20 zero bytes.
 * Profiles are mostly zeros, so this is shorter than base64 and takes less code.
 */
#ifndef PT_FORMAT_SERIAL_H
#define PT_FORMAT_SERIAL_H

#include <stddef.h>
#include <stdint.h>

#define PT_SERIAL_OPEN "@PRF["
#define PT_SERIAL_BEGIN "begin "
#define PT_SERIAL_END "end "

enum {
    PT_SERIAL_CLOSE = ']',
    PT_SERIAL_ONE_ZERO = 'g',
    PT_SERIAL_LONGEST_RUN = 20,
    PT_SERIAL_NUMBER_DIGITS = 4,
    PT_SERIAL_CHECKSUM_DIGITS = 8,
    PT_SERIAL_LINE_SIZE = 80, /* the most that a line takes, with its newline and NUL */
};

/* Receives one NUL-terminated line, newline included. */
typedef void pt_serial_print(void *context, const char *line);

typedef struct {
    pt_serial_print *print;
    void *context;
    uint32_t crc;
    unsigned frame;
    unsigned zeros; /* not yet in the line */
    unsigned used;
    char line[PT_SERIAL_LINE_SIZE];
} pt_serial_encoder;

static inline void pt_serial_text(pt_serial_encoder *encoder, const char *text) {
    while (*text)
        encoder->line[encoder->used++] = *text++;
}

static inline void pt_serial_hex(pt_serial_encoder *encoder, uint32_t value, unsigned digits) {
    while (digits--)
        encoder->line[encoder->used++] = "0123456789abcdef"[value >> 4 * digits & 15];
}

static inline void pt_serial_close_frame(pt_serial_encoder *encoder) {
    pt_serial_text(encoder, "]\n");
    encoder->line[encoder->used] = '\0';
    encoder->used = 0;
    encoder->print(encoder->context, encoder->line);
}

/* Bit by bit: a table would cost a kilobyte of flash, and the line is slower than either. */
static inline void pt_serial_checksum(pt_serial_encoder *encoder, uint8_t byte) {
    encoder->crc ^= byte;
    for (int bit = 0; bit < 8; bit++)
        encoder->crc = encoder->crc >> 1 ^ (encoder->crc & 1 ? UINT32_C(0xedb88320) : 0);
}

/* Adds the waiting zeros to the line, and then `byte` unless it is zero. */
static inline void pt_serial_emit(pt_serial_encoder *encoder, uint8_t byte) {
    if (encoder->used == 0) {
        pt_serial_text(encoder, PT_SERIAL_OPEN);
        pt_serial_hex(encoder, encoder->frame++, PT_SERIAL_NUMBER_DIGITS);
        pt_serial_text(encoder, " ");
    }
    if (encoder->zeros)
        encoder->line[encoder->used++] = (char)(PT_SERIAL_ONE_ZERO + encoder->zeros - 1);
    encoder->zeros = 0;
    if (byte)
        pt_serial_hex(encoder, byte, 2);
    if (encoder->used + sizeof "zff]\n" > PT_SERIAL_LINE_SIZE)
        pt_serial_close_frame(encoder);
}

static inline void pt_serial_begin(pt_serial_encoder *encoder, pt_serial_print *print,
                                   void *context, uint16_t earlier_dumps) {
    encoder->print = print;
    encoder->context = context;
    encoder->crc = UINT32_MAX;
    encoder->frame = encoder->zeros = encoder->used = 0;
    pt_serial_checksum(encoder, (uint8_t)earlier_dumps);
    pt_serial_checksum(encoder, (uint8_t)(earlier_dumps >> 8));
    pt_serial_text(encoder, PT_SERIAL_OPEN PT_SERIAL_BEGIN);
    pt_serial_hex(encoder, earlier_dumps, PT_SERIAL_NUMBER_DIGITS);
    pt_serial_close_frame(encoder);
}

static inline void pt_serial_write(pt_serial_encoder *encoder, const void *data, size_t size) {
    for (const uint8_t *at = data; size--; at++) {
        uint8_t byte = *at;
        pt_serial_checksum(encoder, byte);
        if (byte || ++encoder->zeros == PT_SERIAL_LONGEST_RUN)
            pt_serial_emit(encoder, byte);
    }
}

static inline void pt_serial_end(pt_serial_encoder *encoder) {
    if (encoder->zeros)
        pt_serial_emit(encoder, 0);
    if (encoder->used)
        pt_serial_close_frame(encoder);
    pt_serial_text(encoder, PT_SERIAL_OPEN PT_SERIAL_END);
    pt_serial_hex(encoder, ~encoder->crc, PT_SERIAL_CHECKSUM_DIGITS);
    pt_serial_close_frame(encoder);
}

#endif
