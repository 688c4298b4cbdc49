/* Many small allocations that are freed together. Zero-initialise to start. Not thread-safe. */
#ifndef PT_BASE_ARENA_H
#define PT_BASE_ARENA_H

#include "base/vector.h"

#include <stdarg.h>

typedef struct {
    struct pt_arena_block *blocks;
    uint8_t *next;
    size_t left;
    size_t total; /* bytes in all blocks */
} pt_arena;

/* `count` zeroed items, aligned to 8 bytes. NULL only if out of memory. */
#define PT_ARENA_NEW(arena, type, count) ((type *)pt_arena_zeroed(arena, count, sizeof(type)))

void *pt_arena_zeroed(pt_arena *arena, size_t count, size_t item_size);
void *pt_arena_alloc(pt_arena *arena, size_t size); /* not zeroed */
void *pt_arena_copy(pt_arena *arena, const void *data, size_t size);

/* A NUL-terminated copy. */
char *pt_arena_string(pt_arena *arena, pt_string text);

/* Appends copies of `words` to `list`. False if out of memory. */
bool pt_copy_words(pt_words *list, const pt_words *words, pt_arena *arena);

/* These format as printf does. */
__attribute__((format(printf, 2, 3))) char *pt_arena_format(pt_arena *arena, const char *format,
                                                            ...);
__attribute__((format(printf, 2, 0))) char *pt_arena_vformat(pt_arena *arena, const char *format,
                                                             va_list arguments);

/* Moves everything that `donor` holds into `arena`. */
void pt_arena_adopt(pt_arena *arena, pt_arena *donor);

/* Forgets every allocation but keeps the memory, for a loop that would allocate it again. */
void pt_arena_reset(pt_arena *arena);

/* Leaves the arena empty and usable. */
void pt_arena_free(pt_arena *arena);

#endif
