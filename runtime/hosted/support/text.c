#include "hosted/support/text.h"

#include "core/write.h"

#include <string.h>

void pt_put_text(pt_sink *sink, const char *text) { pt_sink_put(sink, text, strlen(text)); }

void pt_put_number(pt_sink *sink, uint64_t number, unsigned radix, unsigned least_digits) {
    char digits[20];
    size_t size = 0;
    for (; number || size < least_digits; number /= radix)
        digits[sizeof digits - ++size] = "0123456789abcdef"[number % radix];
    pt_sink_put(sink, digits + sizeof digits - size, size);
}

static void put_formatted(pt_sink *sink, const char *format, va_list arguments) {
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            pt_sink_put(sink, at, 1);
        } else if (*++at == 's') {
            pt_put_text(sink, va_arg(arguments, const char *));
        } else if (*at == '.') {
            size_t size = (size_t)va_arg(arguments, int);
            pt_sink_put(sink, va_arg(arguments, const char *), size);
            at += 2;
        } else if (*at == 'd') {
            int64_t number = va_arg(arguments, int);
            pt_put_text(sink, number < 0 ? "-" : "");
            pt_put_number(sink, (uint64_t)(number < 0 ? -number : number), 10, 1);
        } else if (*at == 'u') {
            pt_put_number(sink, va_arg(arguments, unsigned), 10, 1);
        } else {
            PT_ASSERT(at[0] == 'l' && at[1] == 'u');
            pt_put_number(sink, va_arg(arguments, unsigned long), 10, 1);
            at++;
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the sink writes there
pt_status pt_format_path(char *path, const char *format, ...) {
    pt_range room = {(uint8_t *)path, PT_PATH_SIZE - 1};
    pt_sink sink = {.put = pt_put_in_range, .context = &room};
    va_list arguments;
    va_start(arguments, format);
    put_formatted(&sink, format, arguments);
    va_end(arguments);
    *room.begin = '\0';
    return sink.status ? ENAMETOOLONG : PT_OK;
}

uint64_t pt_take_number(const char **text) {
    uint64_t number = 0;
    for (; **text >= '0' && **text <= '9'; ++*text)
        number = number > UINT32_MAX ? number : 10 * number + (uint64_t)(**text - '0');
    return number;
}

size_t pt_file_name_at(const char *path) {
    size_t at = strlen(path);
    while (at && !pt_os_is_separator(path[at - 1]))
        at--;
    return at;
}

const char *pt_describe(pt_status status) {
    static const struct {
        pt_status status;
        char text[36];
    } known[] = {
        {EACCES, "Permission denied"},
        {EAGAIN, "Resource temporarily unavailable"},
        {EBADF, "Bad file descriptor"},
        {EBUSY, "A debugger has a breakpoint there"},
        {EDQUOT, "Disk quota exceeded"},
        {EEXIST, "File exists"},
        {EFBIG, "File too large"},
        {EILSEQ, "Not a valid profile"},
        {EINVAL, "Invalid argument"},
        {EIO, "Input/output error"},
        {EISDIR, "Is a directory"},
        {ELOOP, "Too many levels of symbolic links"},
        {EMFILE, "Too many open files"},
        {ENAMETOOLONG, "File name too long"},
        {ENFILE, "Too many open files in system"},
        {ENODATA, "File is cut short"},
        {ENODEV, "No such device"},
        {ENOENT, "No such file or directory"},
        {ENOLCK, "No locks available"},
        {ENOMEM, "Cannot allocate memory"},
        {ENOSPC, "No space left on device"},
        {ENOSYS, "Function not implemented"},
        {ENOTDIR, "Not a directory"},
        {ENOTSUP, "Operation not supported"},
        {ENXIO, "No such device or address"},
        {EPERM, "Operation not permitted"},
        {EPIPE, "Broken pipe"},
        {EROFS, "Read-only file system"},
        {ESTALE, "Stale file handle"},
        {ETIMEDOUT, "Timed out"},
    };
    for (size_t i = 0; i < sizeof known / sizeof known[0]; i++)
        if (known[i].status == status)
            return known[i].text;
    return "Unexpected system error";
}

/* Small, since the host's stack may be. Only a very long line goes out in pieces. */
typedef struct {
    char text[512];
    size_t size;
} line_buffer;

static int put_in_line(void *context, const void *bytes, size_t size) {
    line_buffer *line = context;
    for (size_t i = 0; i < size; i++) {
        if (line->size == sizeof line->text) {
            pt_os_print_error(line->text, line->size);
            line->size = 0;
        }
        line->text[line->size++] = ((const char *)bytes)[i];
    }
    return 0;
}

static pt_host *listener;

void pt_speak_in(pt_host *host) { listener = host; }

void pt_say_list(const char *format, va_list arguments) {
    if (listener && !pt_os_has_standard_error(listener))
        return;
    line_buffer line = {0};
    pt_sink sink = {.put = put_in_line, .context = &line};
    pt_put_text(&sink, "proftally: ");
    put_formatted(&sink, format, arguments);
    pt_put_text(&sink, "\n");
    pt_os_print_error(line.text, line.size);
}

void pt_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pt_say_list(format, arguments);
    va_end(arguments);
}
