/* Dumps that need no buffer. */
#include "format/serial.h"
#include "freestanding/program.h"
#include "proftally/firmware.h"

/*
 * A chunk is a copy and holds whole counters, so none is torn when the user's function, which may
 * be instrumented, runs between two chunks.
 */
typedef struct {
    int (*put)(void *context, const void *bytes, size_t size);
    void *context;
    size_t used;
    uint8_t bytes[PROFTALLY_CHUNK_SIZE];
} chunker;

static int fill_chunks(void *context, const void *bytes, size_t size) {
    chunker *chunk = context;
    for (const uint8_t *at = bytes; size--; at++) {
        chunk->bytes[chunk->used++] = *at;
        if (chunk->used == sizeof chunk->bytes) {
            chunk->used = 0;
            int status = chunk->put(chunk->context, chunk->bytes, sizeof chunk->bytes);
            if (status)
                return status;
        }
    }
    return 0;
}

int proftally_write(int (*put)(void *context, const void *bytes, size_t size), void *context) {
    chunker chunk;
    chunk.put = put;
    chunk.context = context;
    chunk.used = 0;
    pt_sink sink = {fill_chunks, &chunk, 0, 0};
    if (!pt_firmware_write(&sink))
        return PROFTALLY_NO_SECTIONS;
    return sink.status || !chunk.used ? sink.status : put(context, chunk.bytes, chunk.used);
}

static int encode_chunk(void *encoder, const void *bytes, size_t size) {
    pt_serial_write(encoder, bytes, size);
    return 0;
}

int proftally_print(void (*print)(void *context, const char *line), void *context) {
    if (!pt_firmware_first_part()) {
        print(context, "proftally: no sections\n");
        return PROFTALLY_NO_SECTIONS;
    }
    pt_serial_encoder encoder;
    pt_serial_begin(&encoder, print, context, pt_firmware.dumps);
    if (pt_firmware.dumps < UINT16_MAX)
        pt_firmware.dumps++;
    proftally_write(encode_chunk, &encoder);
    pt_serial_end(&encoder);
    return 0;
}
