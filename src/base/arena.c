#include "base/arena.h"

#include <stdio.h>

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK_SIZE = 4 << 10,
};

struct pt_arena_block {
    struct pt_arena_block *previous;
    uint64_t data[];
};

static void *add_block(pt_arena *arena, size_t size) {
    struct pt_arena_block *block = pt_alloc_large(sizeof *block + size);
    if (!block)
        return NULL;
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->total += size;
    return block->data;
}

void *pt_arena_alloc(pt_arena *arena, size_t size) {
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size_t)pt_align_up(size ? size : 1, ALIGNMENT);
    if (size > arena->left) {
        size_t largest = pt_best_block_size() - sizeof(struct pt_arena_block);
        size_t block_size =
            arena->total > largest / 2 ? largest : PT_MAX(arena->total, (size_t)FIRST_BLOCK_SIZE);
        /* A large request gets its own block, so the rest of the current one stays in use. */
        if (size > block_size / 2)
            return add_block(arena, size);
        uint8_t *data = add_block(arena, block_size);
        if (!data)
            return NULL;
        arena->next = data;
        arena->left = block_size;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *pt_arena_zeroed(pt_arena *arena, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        return NULL;
    void *memory = pt_arena_alloc(arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *pt_arena_copy(pt_arena *arena, const void *data, size_t size) {
    void *copy = pt_arena_alloc(arena, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

char *pt_arena_string(pt_arena *arena, pt_string text) {
    char *copy = pt_arena_alloc(arena, text.size + 1);
    if (!copy)
        return NULL;
    if (text.size)
        memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    return copy;
}

bool pt_copy_words(pt_words *list, const pt_words *words, pt_arena *arena) {
    for (size_t i = 0; i < words->count; i++) {
        const char *copy = pt_arena_string(arena, pt_string_of(words->items[i]));
        if (!copy || !PT_PUSH(list, copy))
            return false;
    }
    return true;
}

char *pt_arena_vformat(pt_arena *arena, const char *format, va_list arguments) {
    char start[256];
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(start, sizeof start, format, arguments);
    char *text = size < 0 ? NULL : pt_arena_alloc(arena, (size_t)size + 1);
    if (text && (size_t)size < sizeof start)
        memcpy(text, start, (size_t)size + 1);
    else if (text)
        vsnprintf(text, (size_t)size + 1, format, again);
    va_end(again);
    return text;
}

char *pt_arena_format(pt_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = pt_arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void pt_arena_adopt(pt_arena *arena, pt_arena *donor) {
    struct pt_arena_block **end = &donor->blocks;
    while (*end)
        end = &(*end)->previous;
    *end = arena->blocks;
    arena->blocks = donor->blocks;
    arena->total += donor->total;
    *donor = (pt_arena){0};
}

void pt_arena_reset(pt_arena *arena) {
    size_t total = arena->total;
    if (arena->blocks && arena->blocks->previous) {
        /* One block as large as all of them will do for the next round. */
        pt_arena_free(arena);
        add_block(arena, total);
    }
    arena->next = arena->blocks ? (uint8_t *)arena->blocks->data : NULL;
    arena->left = arena->total;
}

void pt_arena_free(pt_arena *arena) {
    for (struct pt_arena_block *block = arena->blocks, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    *arena = (pt_arena){0};
}
