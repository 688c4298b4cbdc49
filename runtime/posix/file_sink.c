#include "posix/file_sink.h"

#include "posix/system.h"

#include <errno.h>
#include <string.h>

static _Alignas(4096) uint8_t buffer[1 << 15];

static int compare(pt_file_sink *file, const uint8_t *bytes, size_t size) {
    while (size) {
        size_t step = size < sizeof buffer ? size : sizeof buffer;
        int error = pt_read_at(file->descriptor, buffer, step, file->offset);
        if (error || memcmp(buffer, bytes, step) != 0)
            return error ? error : EILSEQ;
        file->offset += step;
        bytes += step;
        size -= step;
    }
    return 0;
}

static int write_through(pt_file_sink *file, const void *bytes, size_t size) {
    file->offset += size;
    return pt_write_at(file->descriptor, bytes, size, file->offset - size);
}

int pt_file_sink_flush(pt_file_sink *file) {
    if (!file->sink.status)
        file->sink.status = write_through(file, buffer, file->buffered);
    file->buffered = 0;
    return file->sink.status;
}

static int put(void *context, const void *bytes, size_t size) {
    pt_file_sink *file = context;
    if (file->compares)
        return compare(file, bytes, size);
    if (size > sizeof buffer - file->buffered && pt_file_sink_flush(file))
        return file->sink.status;
    if (size > sizeof buffer)
        return write_through(file, bytes, size);
    memcpy(buffer + file->buffered, bytes, size);
    file->buffered += size;
    return 0;
}

void pt_file_sink_start(pt_file_sink *file, int descriptor, size_t offset, bool compares) {
    *file = (pt_file_sink){.sink = {.put = put, .context = file},
                           .descriptor = descriptor,
                           .compares = compares,
                           .offset = offset};
}

void pt_file_sink_fill(pt_file_sink *file, size_t offset, uint8_t byte) {
    while (file->offset + file->buffered < offset && !file->sink.status) {
        size_t left = offset - file->offset - file->buffered;
        size_t step = left < sizeof buffer - file->buffered ? left : sizeof buffer - file->buffered;
        memset(buffer + file->buffered, byte, step);
        file->buffered += step;
        if (file->buffered == sizeof buffer)
            pt_file_sink_flush(file);
    }
}

void pt_file_sink_seek(pt_file_sink *file, size_t offset) {
    if (offset != file->offset + file->buffered) {
        pt_file_sink_flush(file);
        file->offset = offset;
    }
}
