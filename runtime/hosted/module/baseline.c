#include "hosted/module/baseline.h"

#include "hosted/support/memory.h"

typedef struct __attribute__((packed)) {
    uint32_t index;
    uint64_t word;
} baseline_entry;

enum { STRIDE = 8 };

/* How two words of a part are added. */
typedef enum { NUMBERS, CLEARED_BYTES, SET_BITS } word_kind;

static word_kind kind_of(const pt_module *module, pt_part part) {
    return part == PT_BITMAPS ? SET_BITS : pt_counter_size(module) == 1 ? CLEARED_BYTES : NUMBERS;
}

static uint64_t blank_of(word_kind kind) { return kind == CLEARED_BYTES ? UINT64_MAX : 0; }

static size_t word_count(pt_range range) { return pt_round_up(range.size, 8) / 8; }

/* Only a range of whole words is sure to be aligned. Past its end, the last word reads as blank. */
static inline uint64_t word_at(pt_range range, size_t index, word_kind kind) {
    if (kind == NUMBERS)
        return pt_load_word(range.begin + 8 * index);
    uint64_t word = blank_of(kind);
    if (range.size - 8 * index >= 8)
        return *(const pt_any_u64 *)(range.begin + 8 * index);
    for (size_t i = 0; 8 * index + i < range.size; i++)
        ((uint8_t *)&word)[i] = range.begin[8 * index + i];
    return word;
}

static void add_word(pt_range range, size_t index, word_kind kind, uint64_t word) {
    if (kind == NUMBERS)
        pt_add_to_word(range.begin + 8 * index, word);
    for (size_t i = 0; kind != NUMBERS && i < 8 && 8 * index + i < range.size; i++)
        if (kind == SET_BITS)
            __atomic_fetch_or(&range.begin[8 * index + i], ((uint8_t *)&word)[i], __ATOMIC_RELAXED);
        else
            __atomic_fetch_and(&range.begin[8 * index + i], ((uint8_t *)&word)[i],
                               __ATOMIC_RELAXED);
}

/* Most groups are all blank. In the others every word is stored, and kept if it is not. */
static size_t list_group(baseline_entry *entries, const pt_any_u64 *words, size_t first,
                         uint64_t blank) {
    size_t count = 0;
    for (size_t i = 0; i < STRIDE; i++) {
        entries[count] = (baseline_entry){(uint32_t)(first + i), words[i]};
        count += words[i] != blank;
    }
    return count;
}

pt_status pt_baseline_add(pt_baseline_builder *builder, const pt_module *module, pt_part part,
                          pt_range piece) {
    const word_kind kind = kind_of(module, part);
    const uint64_t blank = blank_of(kind);
    for (size_t first = 0; first < word_count(piece); first += STRIDE) {
        const pt_any_u64 *words = (const pt_any_u64 *)piece.begin + first;
        uint64_t last[STRIDE];
        if (8 * (first + STRIDE) > piece.size) {
            for (size_t i = 0; i < STRIDE; i++)
                last[i] = first + i < word_count(piece) ? word_at(piece, first + i, kind) : blank;
            words = last;
        }
        uint64_t differences = 0;
        for (size_t i = 0; i < STRIDE; i++)
            differences |= words[i] ^ blank;
        if (!differences)
            continue;
        size_t index = builder->done / 8 + first;
        if (!builder->list->size)
            PT_CHECK(pt_os_allocate(builder->list, (builder->whole_size / 8 - index + STRIDE + 1) *
                                                       sizeof(baseline_entry)));
        builder->count += list_group((baseline_entry *)builder->list->begin + builder->count, words,
                                     index, blank);
    }
    builder->done += piece.size;
    if (builder->done == builder->whole_size)
        pt_os_shrink(builder->list, builder->count * sizeof(baseline_entry));
    return PT_OK;
}

static pt_range part_of(const pt_module *module, pt_part part) {
    return part == PT_COUNTERS ? module->counters : module->bitmaps;
}

pt_status pt_baseline_take(pt_baseline *baseline, const pt_counts *counts) {
    *baseline = (pt_baseline){0};
    pt_status status = pt_duplicate(&baseline->values, counts->values);
    for (pt_part part = 0; part < PT_VALUES && !status; part++) {
        pt_range whole = part_of(&counts->module, part);
        pt_baseline_builder builder = {.list = &baseline->words[part], .whole_size = whole.size};
        status = pt_baseline_add(&builder, &counts->module, part, whole);
    }
    if (status)
        pt_baseline_free(baseline);
    return status;
}

void pt_baseline_free(pt_baseline *baseline) {
    pt_os_release(&baseline->words[PT_COUNTERS]);
    pt_os_release(&baseline->words[PT_BITMAPS]);
    pt_os_release(&baseline->values);
}

static pt_status subtract_values(pt_range *values, const pt_baseline *baseline) {
    pt_range rest;
    PT_CHECK(
        pt_pack_values(&rest, *values, PT_SUBTRACT, baseline->values, PT_VALUES_PER_SITE_LIMIT));
    pt_os_release(values);
    *values = rest;
    return PT_OK;
}

static uint64_t excess(uint64_t count, uint64_t base) { return count > base ? count - base : 0; }

pt_status pt_baseline_subtract(const pt_baseline *baseline, pt_counts *snapshot) {
    PT_CHECK(subtract_values(&snapshot->values, baseline));
    const baseline_entry *entries = (const baseline_entry *)baseline->words[PT_COUNTERS].begin;
    size_t count = baseline->words[PT_COUNTERS].size / sizeof(baseline_entry);
    uint64_t *counters = (uint64_t *)snapshot->module.counters.begin;
    for (size_t i = 0; kind_of(&snapshot->module, PT_COUNTERS) == NUMBERS && i < count; i++)
        counters[entries[i].index] = excess(counters[entries[i].index], entries[i].word);
    return PT_OK;
}

/* Takes `word`, which was read there, back to `base`. What others count meanwhile is kept. */
static void move_word(pt_range from, const pt_range *to, size_t index, word_kind kind,
                      uint64_t word, uint64_t base) {
    if (to)
        add_word(*to, index, kind, kind == NUMBERS ? excess(word, base) : word);
    if (kind == NUMBERS) {
        uint64_t last =
            __atomic_exchange_n((pt_aligned_u64 *)from.begin + index, base, __ATOMIC_RELAXED);
        if (to && last > word)
            add_word(*to, index, kind, last - word);
        return;
    }
    uint64_t changes = word ^ base;
    for (size_t i = 0; i < 8; i++)
        if (((uint8_t *)&changes)[i])
            __atomic_fetch_xor(&from.begin[8 * index + i], ((uint8_t *)&changes)[i],
                               __ATOMIC_RELAXED);
}

static void move_words(pt_range list, word_kind kind, pt_range from, const pt_range *to) {
    const baseline_entry *next = (const baseline_entry *)list.begin;
    size_t left = list.size / sizeof(baseline_entry);
    for (size_t i = 0; i < word_count(from); i++) {
        uint64_t base = blank_of(kind);
        if (left && next->index == i) {
            base = next++->word;
            left--;
        }
        uint64_t word = word_at(from, i, kind);
        if (word != base)
            move_word(from, to, i, kind, word, base);
    }
}

pt_status pt_move_counts(const pt_description *module, const pt_baseline *baseline,
                         const pt_parts *from, const pt_parts *to) {
    pt_range values = {0};
    pt_status status =
        to ? pt_read_slots(&values, module->slots, from->of[PT_VALUES].begin) : PT_OK;
    status = status ? status : subtract_values(&values, to ? baseline : &(pt_baseline){0});
    if (!status) {
        if (to) {
            pt_counts target = pt_counts_in(module, to);
            pt_counts source = pt_counts_in(module, from);
            pt_settle_timestamps(&target.module, &source.module);
            pt_add_to_slots(module->slots, to->of[PT_VALUES].begin, values);
            pt_take_from_slots(module->slots, from->of[PT_VALUES].begin, values);
        } else {
            pt_restore_slots(module->slots, from->of[PT_VALUES].begin, baseline->values);
        }
        for (pt_part part = 0; part < PT_VALUES; part++)
            move_words(baseline->words[part], kind_of(&module->blank.module, part), from->of[part],
                       to ? &to->of[part] : NULL);
    }
    pt_os_release(&values);
    return status;
}

void pt_collect_bypassed(const pt_description *module, const pt_parts *to) {
    pt_counts source = pt_counts_in(module, &module->bypassed);
    if (pt_counts_are_blank(&source))
        return;
    pt_counts target = pt_counts_in(module, to);
    pt_settle_timestamps(&target.module, &source.module);
    for (pt_part part = 0; part < PT_VALUES; part++)
        move_words((pt_range){0}, kind_of(&source.module, part), module->bypassed.of[part],
                   &to->of[part]);
}

pt_status pt_add_to_live(const pt_description *module, const pt_parts *live,
                         const pt_counts *more) {
    if (!pt_counts_exist(more))
        return PT_OK;
    pt_counts copy; /* which is aligned, and can be used up */
    PT_CHECK(pt_counts_copy(&copy, more));
    pt_counts target = pt_counts_in(module, live);
    pt_settle_timestamps(&target.module, &copy.module);
    pt_add_to_slots(module->slots, live->of[PT_VALUES].begin, copy.values);
    for (pt_part part = 0; part < PT_VALUES; part++)
        move_words((pt_range){0}, kind_of(&copy.module, part), part_of(&copy.module, part),
                   &live->of[part]);
    pt_counts_free(&copy);
    return PT_OK;
}
