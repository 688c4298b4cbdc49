/* The system's conventions, and its clocks, processors and memory. */
#ifndef PT_OS_SYSTEM_MACHINE_H
#define PT_OS_SYSTEM_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    bool is_windows; /* paths have drives, take either slash and ignore case, as variables do */
    bool is_linux;
    char list_separator;        /* between the folders in PATH */
    const char *program_suffix; /* ".exe" or "" */
    const char *null_device;
    const char *cache_folder; /* ours, below the home folder or LOCALAPPDATA */
} pt_conventions;

extern const pt_conventions pt_system;

/* The processor as target triples spell it, such as "x86_64". */
const char *pt_machine_name(void);

/* On a clock that never goes back. */
int64_t pt_nanoseconds_now(void);
void pt_sleep_microseconds(unsigned count);
bool pt_calendar_time(time_t seconds, bool is_local, struct tm *parts);

/* Sets errno on failure. At most 256 bytes. */
bool pt_fill_randomly(void *bytes, size_t size);

/* Those that the machine has, and those that this process may run on. */
unsigned pt_online_processors(void);
unsigned pt_usable_processors(void);

/* Thread-safe. The result may or may not be in `buffer`. */
const char *pt_error_text(int error_number, char *buffer, size_t size);
const char *pt_signal_text(int signal);

/* NULL if it is missing, or if this program cannot load any. A library is never unloaded. */
void *pt_load_library(const char *name);
void *pt_find_symbol(void *library, const char *name);

/* Sets malloc up for a short run that allocates much. Call it first in main. */
void pt_tune_heap(void);

/*
 * malloc for buffers of a megabyte or more; release with free. First touching memory costs more
 * than reading a cached file into it, and huge pages remove most of that.
 */
void *pt_alloc_large(size_t size);

/* malloc, aligned only where that is faster. `size` is a multiple of `alignment`. */
void *pt_alloc_aligned(size_t alignment, size_t size);

/* The size in which to ask for memory that will be divided up. */
size_t pt_best_block_size(void);

#endif
