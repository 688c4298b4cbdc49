#include "base/output.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

enum {
    FLUSH_SIZE = 128 << 10, /* small enough to stay in the processor's cache */
    FIRST_CAPACITY = 256,

};

static void write_all(pt_output *output, const char *data, size_t size) {
    output->flushed += size;
    if (size && !output->error_number)
        output->error_number = output->target->write(output->target, data, size);
}

void pt_output_flush(pt_output *output) {
    if (!output->target)
        return;
    write_all(output, output->data, output->size);
    output->size = 0;
}

pt_error *pt_output_finish(pt_output *output) {
    pt_output_target *target = output->target;
    pt_output_flush(output);
    if (target && !output->error_number)
        output->error_number = target->commit(target);

    return output->error_number
               ? pt_error_system(output->error_number, target ? target->name : NULL)
               : NULL;
}

void pt_output_free(pt_output *output) {
    if (output->target)
        output->target->release(output->target);
    free(output->data);
    *output = (pt_output){0};
}

bool pt_output_make_room(pt_output *output, size_t size) {
    if (output->capacity >= FLUSH_SIZE)
        pt_output_flush(output);
    if (output->error_number)
        return false;
    if (size < output->capacity - output->size)
        return true;

    size_t capacity = PT_MAX(output->capacity * 2, output->target ? FLUSH_SIZE : FIRST_CAPACITY);
    capacity = PT_MAX(capacity, output->size + size + 1);
    char *data = size < SIZE_MAX / 2 ? realloc(output->data, capacity) : NULL;
    if (!data) {
        output->error_number = ENOMEM;
        return false;
    }
    output->data = data;
    output->capacity = capacity;
    return true;
}

void pt_output_spill(pt_output *output, const void *data, size_t size) {
    if (output->target && size >= FLUSH_SIZE / 4) {
        pt_output_flush(output);
        write_all(output, data, size);
    } else if (pt_output_make_room(output, size)) {
        memcpy(output->data + output->size, data, size);
        output->size += size;
    }
}

char *pt_format_u64(char *at, uint64_t value) {
    size_t length = 1;
    for (uint64_t bound = 10; length < PT_U64_DIGITS && value >= bound; bound *= 10)
        length++;
    char *digit = at + length;
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--digit = (char)('0' + pair % 10);
        *--digit = (char)('0' + pair / 10);
    }
    *--digit = (char)('0' + value % 10);
    if (value >= 10)
        *--digit = (char)('0' + value / 10);
    return at + length;
}

void pt_put_repeated(pt_output *output, char c, size_t count) {
    char *at = pt_output_room(output, count);
    if (!at)
        return;
    memset(at, c, count);
    output->size += count;
}

void pt_put_hex(pt_output *output, pt_bytes bytes) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.size; i++) {
        pt_put_char(output, digits[bytes.data[i] >> 4]);
        pt_put_char(output, digits[bytes.data[i] & 15]);
    }
}

void pt_putf(pt_output *output, const char *format, ...) {
    for (size_t needed = 0; pt_output_room(output, needed);) {
        size_t room = output->capacity - output->size;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(output->data + output->size, room, format, arguments);
        va_end(arguments);
        if (length < 0) {
            output->error_number = errno;
            return;
        }
        if ((size_t)length < room) {
            output->size += (size_t)length;
            return;
        }
        needed = (size_t)length;
    }
}
