#include "profile/uniformity.h"

#include "profile/profile.h"

enum { ALL_UNIFORM = 0xff };

static bool add_runs(pt_uniformity *sum, const pt_uniformity *addend, uint32_t counter_count,
                     uint64_t weight, pt_arena *arena) {
    if (!sum->all_runs) {
        sum->uniform_runs = PT_ARENA_NEW(arena, uint64_t, counter_count);
        sum->all_runs = sum->uniform_runs ? PT_ARENA_NEW(arena, uint64_t, counter_count) : NULL;
        if (!sum->all_runs)
            return false;
    }
    for (uint32_t i = 0; i < counter_count; i++) {
        pt_add_weighted(&sum->all_runs[i], addend->all_runs[i], weight, PT_COUNT_MAX);
        pt_add_weighted(&sum->uniform_runs[i], addend->uniform_runs[i], weight, PT_COUNT_MAX);
    }
    return true;
}

static uint8_t stored_byte(pt_bytes bits, size_t index) {
    return index < bits.size ? bits.data[index] : ALL_UNIFORM;
}

static bool intersect_bits(pt_bytes *sum, pt_bytes addend, pt_arena *arena) {
    size_t size = PT_MAX(sum->size, addend.size);
    /* The sum's bits are always the arena's own, so they may be written. */
    uint8_t *bits = size > sum->size ? pt_arena_alloc(arena, size) : (uint8_t *)sum->data;
    if (!bits)
        return false;
    for (size_t i = 0; i < size; i++)
        bits[i] = stored_byte(*sum, i) & stored_byte(addend, i);
    *sum = (pt_bytes){bits, size};
    return true;
}

bool pt_uniformity_add(pt_function *function, const pt_uniformity *addend, uint64_t weight,
                       pt_arena *arena) {
    if (!function->uniformity)
        function->uniformity = PT_ARENA_NEW(arena, pt_uniformity, 1);
    pt_uniformity *sum = function->uniformity;
    return sum &&
           (!addend->all_runs || add_runs(sum, addend, function->counter_count, weight, arena)) &&
           (!addend->bits.size || intersect_bits(&sum->bits, addend->bits, arena));
}

size_t pt_uniformity_size(const pt_function *function) {
    const pt_uniformity *uniformity = function->uniformity;
    if (!uniformity)
        return 0;
    size_t from_runs = uniformity->all_runs ? ((size_t)function->counter_count + 7) / 8 : 0;
    return PT_MAX(from_runs, uniformity->bits.size);
}

uint8_t pt_uniformity_byte(const pt_function *function, size_t index) {
    const pt_uniformity *uniformity = function->uniformity;
    unsigned byte = stored_byte(uniformity->bits, index);
    size_t end = uniformity->all_runs ? PT_MIN(index * 8 + 8, (size_t)function->counter_count) : 0;
    for (size_t i = index * 8; i < end; i++)
        if (uniformity->uniform_runs[i] < uniformity->all_runs[i] - uniformity->all_runs[i] / 10)
            byte &= ~(1U << i % 8);
    return (uint8_t)byte;
}
