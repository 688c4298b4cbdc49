#include "base/error.h"

#include "base/bytes.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Shared between threads, so never written or freed. */
static pt_error no_memory = {
    .code = PT_ERROR_NO_MEMORY, .cause = "out of memory", .offset = PT_NO_OFFSET};

pt_error *pt_error_no_memory(void) { return &no_memory; }

__attribute__((format(printf, 3, 0))) static pt_error *
format_error(pt_error_code code, uint64_t offset, const char *format, va_list arguments) {
    va_list for_measuring;
    va_copy(for_measuring, arguments);
    int length = vsnprintf(NULL, 0, format, for_measuring);
    va_end(for_measuring);

    pt_error *error = length < 0 ? NULL : malloc(sizeof *error + (size_t)length + 1);
    if (!error)
        return &no_memory;
    char *cause = (char *)(error + 1);
    vsnprintf(cause, (size_t)length + 1, format, arguments);
    *error = (pt_error){.code = code, .cause = cause, .offset = offset};
    return error;
}

pt_error *pt_error_new(pt_error_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pt_error *error = format_error(code, PT_NO_OFFSET, format, arguments);
    va_end(arguments);
    return error;
}

pt_error *pt_error_at(pt_error_code code, uint64_t offset, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    pt_error *error = format_error(code, offset, format, arguments);
    va_end(arguments);
    return error;
}

pt_error *pt_error_system(int error_number, const char *path) {
    if (error_number == ENOMEM)
        return &no_memory;
    char buffer[128];
    pt_error *error =
        pt_error_new(PT_ERROR_SYSTEM, "%s", pt_error_text(error_number, buffer, sizeof buffer));
    if (error != &no_memory)
        error->error_number = error_number;
    pt_error_in_file(error, path);
    return error;
}

pt_error *pt_error_in_file(pt_error *error, const char *path) {
    if (error && error != &no_memory && !error->path && path)
        error->path = pt_strdup(path);
    return error;
}

pt_error *pt_error_append(pt_error *error, pt_error *more) {
    pt_error **end = &error;
    while (*end && *end != &no_memory)
        end = &(*end)->next;
    if (*end)
        pt_error_free(more);
    else
        *end = more;
    return error;
}

pt_error *pt_error_advise(pt_error *error, const char *format, ...) {
    if (!error)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    pt_error *advice = format_error(PT_ERROR_ADVICE, PT_NO_OFFSET, format, arguments);
    va_end(arguments);
    return pt_error_append(error, advice);
}

void pt_error_free(pt_error *error) {
    while (error && error != &no_memory) {
        pt_error *next = error->next;
        free(error->path);
        free(error);
        error = next;
    }
}
