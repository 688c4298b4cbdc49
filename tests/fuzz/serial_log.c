#include "profile/input/serial_log.h"
#include "format/serial.h"
#include "support/fuzz.h"

static void print_line(void *log, const char *line) { pt_put(log, line); }

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pt_bytes input = {data, size};
    pt_output raw = {0}, log = {0};
    pt_error *error = pt_serial_log_decode(input, &raw);
    if ((error || raw.size) && !pt_serial_log_detect(input))
        abort();
    pt_error_free(error);
    pt_output_free(&raw);
    if (size == 0)
        return 0;

    /* Whatever the bytes are, they survive a round trip. */
    pt_serial_encoder encoder;
    pt_serial_begin(&encoder, print_line, &log, 0);
    pt_serial_write(&encoder, data, size);
    pt_serial_end(&encoder);
    if (pt_serial_log_decode((pt_bytes){(const uint8_t *)log.data, log.size}, &raw) ||
        !pt_bytes_equal(input, (pt_bytes){(const uint8_t *)raw.data, raw.size}))
        abort();
    pt_output_free(&raw);
    pt_output_free(&log);
    return 0;
}
