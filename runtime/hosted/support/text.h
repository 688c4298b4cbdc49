/* Text and messages, without libc's formatting, which may allocate and take locks. */
#ifndef PT_HOSTED_SUPPORT_TEXT_H
#define PT_HOSTED_SUPPORT_TEXT_H

#include "os/host.h"

#include <stdarg.h>

/* The formats are printf's, but only %s, %.*s, %d, %u and %lu. */
#define PT_FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

PT_INTERNAL void pt_put_text(pt_sink *sink, const char *text);
PT_INTERNAL void pt_put_number(pt_sink *sink, uint64_t number, unsigned radix,
                               unsigned least_digits);

/* Fills PT_PATH_SIZE bytes at most. */
PT_INTERNAL PT_FORMAT(2) pt_status pt_format_path(char *path, const char *format, ...);

/* Reads the digits at `*text` and steps over them. A huge number stays huge. */
PT_INTERNAL uint64_t pt_take_number(const char **text);

/* Where the last part of a path starts. */
PT_INTERNAL size_t pt_file_name_at(const char *path);

PT_INTERNAL const char *pt_describe(pt_status status);

/* Prints "proftally: " and one line on standard error. Signals must be held. */
PT_INTERNAL PT_FORMAT(1) void pt_say(const char *format, ...);
PT_INTERNAL void pt_say_list(const char *format, va_list arguments);

/* From now on, those print only while this host has a standard error. */
PT_INTERNAL void pt_speak_in(pt_host *host);

static inline bool pt_is_verbose(void) { return pt_os_variable("LLVM_PROFILE_VERBOSE"); }

#endif
