/*
 * A merge sort. The libraries' qsort is stable on some systems only, and their qsort_r takes its
 * arguments in three different orders.
 */
#include "os/system/libc.h"

#include <stdbool.h>

typedef struct {
    size_t size;
    int (*compare)(const void *, const void *);
    int (*compare_with)(const void *, const void *, void *); /* if `compare` is NULL */
    void *context;
    char *spare; /* room for half of the items, or NULL */
} sorter;

static inline bool is_after(const sorter *self, const char *a, const char *b) {
    return (self->compare ? self->compare(a, b) : self->compare_with(a, b, self->context)) > 0;
}

static inline void copy_item(char *to, const char *from, size_t size) {
    if (size % 8)
        memcpy(to, from, size);
    else
        for (size_t i = 0; i < size; i += 8)
            memcpy(to + i, from + i, 8);
}

static void merge(const sorter *self, char *to, const char *right, const char *end) {
    size_t size = self->size;
    const char *left = self->spare;
    const char *left_end = pt_mempcpy(self->spare, to, (size_t)(right - to));
    for (; left < left_end && right < end; to += size) {
        bool takes_right = is_after(self, left, right);
        copy_item(to, takes_right ? right : left, size);
        right += takes_right ? size : 0;
        left += takes_right ? 0 : size;
    }
    memcpy(to, left, (size_t)(left_end - left));
}

static void reverse(char *start, char *end) {
    while (start < end && start < --end) {
        char byte = *start;
        *start++ = *end;
        *end = byte;
    }
}

/* For want of memory. The middles of the two runs change places, which leaves two smaller merges.
 */
static void merge_in_place(const sorter *self, char *start, char *middle, char *end) {
    if (start == middle || middle == end || !is_after(self, middle - self->size, middle))
        return;
    char *left = start + (size_t)(middle - start) / self->size / 2 * self->size;
    char *right = middle;
    while (right < end && is_after(self, left, right))
        right += self->size;
    reverse(left, middle);
    reverse(middle, right);
    reverse(left, right);
    char *pivot = left + (right - middle);
    merge_in_place(self, start, left, pivot);
    merge_in_place(self, pivot + self->size, right, end);
}

static void sort_range(const sorter *self, char *items, size_t count) {
    char *middle = items + count / 2 * self->size;
    if (count / 2 > 1)
        sort_range(self, items, count / 2);
    if (count - count / 2 > 1)
        sort_range(self, middle, count - count / 2);
    if (!self->spare)
        merge_in_place(self, items, middle, items + count * self->size);
    else if (count < 8 || is_after(self, middle - self->size, middle))
        merge(self, items, middle, items + count * self->size);
}

static void sort(sorter self, void *items, size_t count) {
    if (count < 2)
        return;
    _Alignas(max_align_t) char small[2048];
    size_t needed = count / 2 * self.size;
    char *large = needed > sizeof small ? malloc(needed) : NULL;
    self.spare = needed > sizeof small ? large : small;
    sort_range(&self, items, count);
    free(large);
}

void pt_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    sort((sorter){size, .compare = compare}, items, count);
}

void pt_qsort_r(void *items, size_t count, size_t size,
                int (*compare)(const void *, const void *, void *), void *context) {
    sort((sorter){size, .compare_with = compare, .context = context}, items, count);
}
