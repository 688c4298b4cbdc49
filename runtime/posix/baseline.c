#include "posix/baseline.h"

#include "posix/self.h"
#include "posix/system.h"
#include "posix/values.h"

#include <errno.h>

enum { LONGEST_NUMBER = 10, GROUP = 8 };

/* Seven bits to a byte, the lowest first. */
static uint8_t *put_number(uint8_t *at, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

static uint64_t take_number(const uint8_t **at) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static size_t word_count(pt_range range) { return pt_round_up(range.size, 8) / 8; }

static uint64_t blank_word(const pt_module *module) {
    return pt_blank_counter_byte(module) ? UINT64_MAX : 0;
}

typedef struct {
    uint8_t *at;
    size_t index; /* of the next word, counting through the counters and then the bitmaps */
    size_t last;
} encoder;

static void put_words(encoder *output, const uint64_t *words, size_t count, uint64_t blank) {
    encoder local = *output;
    for (size_t group = 0; group < count; group += GROUP) {
        size_t end = count - group < GROUP ? count : group + GROUP;
        uint64_t any = 0;
        for (size_t i = 0; i < GROUP; i++) /* the buffer holds whole groups */
            any |= words[group + i] ^ blank;
        for (size_t i = group; any && i < end; i++)
            if (words[i] != blank) {
                local.at = put_number(local.at, local.index + i - local.last);
                local.at = put_number(local.at, words[i] ^ blank);
                local.last = local.index + i;
            }
    }
    local.index += count;
    *output = local;
}

static int put_part(encoder *output, int descriptor, size_t offset, size_t count, uint64_t blank) {
    /* Reading is several times faster into a buffer that is aligned like the file. */
    static _Alignas(4096) uint64_t words[4096];
    const size_t capacity = sizeof words / sizeof words[0];
    for (size_t done = 0; done < count; done += capacity) {
        size_t step = count - done < capacity ? count - done : capacity;
        int error = pt_read_at(descriptor, words, 8 * step, offset + 8 * done);
        if (error)
            return error;
        put_words(output, words, step, blank);
    }
    return 0;
}

int pt_baseline_read(pt_baseline *baseline, const pt_claim *claim, const pt_counts *pages) {
    const pt_module *module = &pages->module;
    size_t counters = word_count(module->counters);
    size_t bitmaps = word_count(module->bitmaps);
    *baseline = (pt_baseline){0};
    if (!pt_allocate(&baseline->words, (counters + bitmaps) * 2 * LONGEST_NUMBER))
        return ENOMEM;
    encoder output = {.at = baseline->words.begin};
    int error = put_part(&output, claim->descriptor, claim->segment.counters_at, counters,
                         blank_word(module));
    if (!error)
        error = put_part(&output, claim->descriptor, claim->segment.bitmaps_at, bitmaps, 0);
    pt_shrink(&baseline->words, (size_t)(output.at - baseline->words.begin));
    if (!error && !pt_pack_values(&baseline->values, pages->values, PT_ADD, (pt_range){0},
                                  PT_VALUES_PER_SITE_LIMIT))
        error = ENOMEM;
    if (error)
        pt_baseline_free(baseline);
    return error;
}

bool pt_baseline_expand(pt_baseline *baseline, pt_counts *snapshot) {
    if (!pt_counts_make_blank(snapshot, &pt_self.sections, (pt_range){0}))
        return false;
    const pt_module *module = &snapshot->module;
    size_t counters = word_count(module->counters);
    size_t index = 0;
    for (const uint8_t *at = baseline->words.begin;
         (size_t)(at - baseline->words.begin) < baseline->words.size;) {
        index += (size_t)take_number(&at);
        uint64_t word = take_number(&at);
        if (index < counters)
            ((uint64_t *)module->counters.begin)[index] = word ^ blank_word(module);
        else
            ((uint64_t *)module->bitmaps.begin)[index - counters] = word;
    }
    snapshot->values = baseline->values;
    baseline->values = (pt_range){0};
    pt_baseline_free(baseline);
    return true;
}

void pt_baseline_free(pt_baseline *baseline) {
    pt_release(&baseline->words);
    pt_release(&baseline->values);
}
