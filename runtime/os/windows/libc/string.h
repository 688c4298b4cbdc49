/* See errno.h. */
#ifndef PT_OS_WINDOWS_LIBC_STRING_H
#define PT_OS_WINDOWS_LIBC_STRING_H

#include <stddef.h>

#define memcmp __builtin_memcmp
#define memcpy __builtin_memcpy
#define memset __builtin_memset
#define strcmp __builtin_strcmp
#define strlen __builtin_strlen
#define strncmp __builtin_strncmp

char *_strdup(const char *text);
#define strdup _strdup

#endif
