#include "hosted/file/file_sink.h"

#include <string.h>

enum { STAGING_SIZE = 1 << 15, HALF = STAGING_SIZE / 2, ALIGNMENT = 4096 };

/*
 * The kernel copies several times faster to an address that is aligned like the file. If the link
 * aligned it, all the small zeroed variables would move to a page of their own, and cost a fault.
 */
static uint8_t *staging(void) {
    PT_LARGE static uint8_t room[STAGING_SIZE + ALIGNMENT];
    return room + pt_padding((uintptr_t)room, ALIGNMENT);
}

pt_range pt_file_buffer(void) { return (pt_range){staging(), STAGING_SIZE}; }

/* When comparing, the file's bytes go in the second half. */
static size_t capacity(const pt_file_sink *output) {
    return output->compares ? HALF : STAGING_SIZE;
}

static pt_status write_out(pt_file_sink *output, const uint8_t *bytes, size_t size) {
    size_t offset = output->offset;
    output->offset += size;
    if (!output->compares)
        return pt_os_write(output->file, bytes, size, offset);
    uint8_t *found = size <= 2048 && bytes == staging() ? staging() + 2048 : staging() + HALF;
    for (size_t done = 0; done < size; done += HALF) {
        size_t step = size - done < HALF ? size - done : HALF;
        PT_CHECK(pt_os_read(output->file, found, step, offset + done));
        if (memcmp(found, bytes + done, step) != 0)
            return EILSEQ;
    }
    return PT_OK;
}

pt_status pt_file_sink_flush(pt_file_sink *output) {
    if (!output->sink.status)
        output->sink.status = write_out(output, staging(), output->buffered);
    output->buffered = 0;
    return output->sink.status;
}

static int put(void *context, const void *bytes, size_t size) {
    pt_file_sink *output = context;
    if (size > capacity(output) - output->buffered)
        PT_CHECK(pt_file_sink_flush(output));
    if (size > capacity(output))
        return write_out(output, bytes, size);
    memcpy(staging() + output->buffered, bytes, size);
    output->buffered += size;
    return PT_OK;
}

void pt_file_sink_start(pt_file_sink *output, pt_os_file file, size_t offset, bool compares) {
    *output = (pt_file_sink){.sink = {.put = put, .context = output},
                             .file = file,
                             .compares = compares,
                             .offset = offset};
}

void pt_file_sink_fill(pt_file_sink *output, size_t offset, uint8_t byte) {
    while (output->offset + output->buffered < offset && !output->sink.status) {
        size_t left = offset - output->offset - output->buffered;
        size_t room = capacity(output) - output->buffered;
        size_t step = left < room ? left : room;
        memset(staging() + output->buffered, byte, step);
        output->buffered += step;
        if (step == room)
            pt_file_sink_flush(output);
    }
}

void pt_file_sink_seek(pt_file_sink *output, size_t offset) {
    if (offset != output->offset + output->buffered) {
        pt_file_sink_flush(output);
        output->offset = offset;
    }
}
