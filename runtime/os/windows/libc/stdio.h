/* See errno.h. These are called only for a FILE that the program has handed over. */
#ifndef PT_OS_WINDOWS_LIBC_STDIO_H
#define PT_OS_WINDOWS_LIBC_STDIO_H

#include <stddef.h>
#include <stdint.h>

typedef struct _iobuf FILE;
enum { SEEK_SET = 0, SEEK_END = 2 };

size_t fread(void *bytes, size_t size, size_t count, FILE *file);
size_t fwrite(const void *bytes, size_t size, size_t count, FILE *file);
int fflush(FILE *file);
int fseek(FILE *file, long offset, int origin);
long ftell(FILE *file);

void _lock_file(FILE *file);
void _unlock_file(FILE *file);
#define flockfile _lock_file
#define funlockfile _unlock_file

/* The runtime's files are the system's handles. */
int _fileno(FILE *file);
intptr_t _get_osfhandle(int descriptor);
#define fileno(file) ((int)_get_osfhandle(_fileno(file)))

#endif
