#include "profile/values.h"

#include "base/sort.h"
#include "profile/profile.h"

#include <assert.h>

enum { BLOCK_HEADER_SIZE = 8, KIND_HEADER_SIZE = 8, SHORT_SITE = 16 };

static bool read_kinds(pt_cursor *body, uint32_t kind_count, pt_value_block *block) {
    for (uint32_t i = 0; i < kind_count; i++) {
        uint32_t kind = pt_cursor_u32(body);
        pt_bytes lengths = pt_cursor_bytes(body, pt_cursor_u32(body));
        pt_cursor_align(body, 8);
        uint64_t value_count = 0;
        for (size_t site = 0; site < lengths.size; site++)
            value_count += lengths.data[site];
        pt_bytes values = pt_cursor_array(body, value_count, PT_ENCODED_VALUE_SIZE);
        if (body->overrun || kind >= PT_VALUE_KIND_COUNT || block->site_lengths[kind].size)
            return false;
        block->site_lengths[kind] = lengths;
        block->values[kind] = pt_cursor_on(values, body->big_endian);
    }
    return true;
}

pt_error *pt_read_value_block(pt_cursor *cursor, pt_value_block *block) {
    size_t start = cursor->position;
    uint32_t size = pt_cursor_u32(cursor);
    uint32_t kind_count = pt_cursor_u32(cursor);
    PT_TRY(pt_cursor_check(cursor, "the value data"));
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        block->site_lengths[kind].size = 0;

    if (size >= BLOCK_HEADER_SIZE && size % 8 == 0 && kind_count <= PT_VALUE_KIND_COUNT) {
        pt_cursor body =
            pt_cursor_on(pt_cursor_bytes(cursor, size - BLOCK_HEADER_SIZE), cursor->big_endian);
        PT_TRY(pt_cursor_check(cursor, "the value data"));
        if (read_kinds(&body, kind_count, block))
            return NULL;
    }
    return pt_error_at(PT_ERROR_MALFORMED, start, "malformed value data");
}

bool pt_decode_site(pt_cursor *values, uint32_t length, pt_arena *arena, pt_value_site *site) {
    *site = (pt_value_site){0};
    if (length == 0)
        return true;
    site->values = pt_arena_alloc(arena, length * sizeof(pt_value));
    if (!site->values)
        return false;
    site->count = site->capacity = length;
    for (uint32_t i = 0; i < length; i++) {
        site->values[i].value = pt_cursor_u64(values);
        site->values[i].count = pt_cursor_u64(values);
    }
    return true;
}

static uint32_t written_site_count(const pt_function *function, unsigned kind, bool with_vtables) {
    return kind == PT_VALUE_VTABLE && !with_vtables ? 0 : function->site_counts[kind];
}

uint64_t pt_value_block_size(const pt_function *function, bool with_vtables) {
    uint64_t size = BLOCK_HEADER_SIZE;
    for (unsigned kind = 0; function->sites && kind < PT_VALUE_KIND_COUNT; kind++) {
        uint32_t site_count = written_site_count(function, kind, with_vtables);
        const pt_value_site *sites = pt_function_sites(function, kind);
        if (site_count)
            size += KIND_HEADER_SIZE + pt_align_up(site_count, 8);
        for (uint32_t i = 0; i < site_count; i++)
            size += (uint64_t)pt_stored_value_count(&sites[i]) * PT_ENCODED_VALUE_SIZE;
    }
    return size;
}

static void put_two_u32(pt_output *output, uint64_t first, uint64_t second) {
    pt_put_word(output, first | second << 32);
}

void pt_write_value_block(const pt_function *function, bool with_vtables, pt_output *output) {
    unsigned kind_count = 0;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        kind_count += written_site_count(function, kind, with_vtables) > 0;
    put_two_u32(output, pt_value_block_size(function, with_vtables), kind_count);

    for (unsigned kind = 0; kind_count && kind < PT_VALUE_KIND_COUNT; kind++) {
        uint32_t site_count = written_site_count(function, kind, with_vtables);
        if (site_count == 0)
            continue;
        const pt_value_site *sites = pt_function_sites(function, kind);
        put_two_u32(output, kind, site_count);
        for (uint32_t i = 0; i < site_count; i++)
            pt_put_char(output, (char)pt_stored_value_count(&sites[i]));
        pt_put_repeated(output, 0, (size_t)(pt_align_up(site_count, 8) - site_count));
        for (uint32_t i = 0; i < site_count; i++) {
            for (uint32_t j = 0; j < pt_stored_value_count(&sites[i]); j++) {
                pt_put_word(output, sites[i].values[j].value);
                pt_put_word(output, sites[i].values[j].count);
            }
        }
    }
}

/*
 * A value can repeat in a site: every target outside the program is 0. Repeats are ordered by
 * count and added rank by rank, which keeps them apart and ignores the order of inputs.
 */
static int compare_by_value(const void *left, const void *right) {
    const pt_value *a = left;
    const pt_value *b = right;
    return a->value != b->value ? PT_COMPARE(a->value, b->value) : PT_COMPARE(b->count, a->count);
}

static void sort_by_value(pt_value *values, uint32_t count) {
    if (count > SHORT_SITE) {
        pt_qsort(values, count, sizeof *values, compare_by_value);
        return;
    }
    for (uint32_t i = 1; i < count; i++) {
        pt_value value = values[i];
        uint32_t place = i;
        for (; place > 0 && compare_by_value(&values[place - 1], &value) > 0; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

void pt_sort_sites_by_value(pt_function *function) {
    size_t site_count = function->sites_by_value ? 0 : pt_function_site_total(function);
    for (size_t i = 0; i < site_count; i++)
        sort_by_value(function->sites[i].values, function->sites[i].count);
    function->sites_by_value = true;
}

bool pt_site_copy(pt_value_site *copy, const pt_value_site *site, uint64_t weight, pt_arena *arena,
                  bool *overflow) {
    *copy = (pt_value_site){0};
    if (site->count == 0)
        return true;
    pt_value *values = PT_ARENA_NEW(arena, pt_value, site->count);
    if (!values)
        return false;
    for (uint32_t i = 0; i < site->count; i++) {
        values[i].value = site->values[i].value;
        *overflow |= pt_add_weighted(&values[i].count, site->values[i].count, weight, UINT64_MAX);
    }
    *copy = (pt_value_site){values, site->count, site->count};
    return true;
}

/* Adds to the values that `sum` has, and returns how many it lacks, moved to the front. */
static uint32_t add_known_values(pt_value_site *sum, pt_value *values, uint32_t count,
                                 uint64_t weight, bool *overflow) {
    uint32_t unknown_count = 0;
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t high = sum->count; low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (sum->values[middle].value < values[i].value)
                low = middle + 1;
            else
                high = middle;
        }
        if (low < sum->count && sum->values[low].value == values[i].value)
            *overflow |=
                pt_add_weighted(&sum->values[low++].count, values[i].count, weight, UINT64_MAX);
        else
            values[unknown_count++] = values[i];
    }
    return unknown_count;
}

static bool insert_values(pt_value_site *sum, const pt_value *values, uint32_t count,
                          uint64_t weight, pt_arena *arena, bool *overflow) {
    uint64_t total = (uint64_t)sum->count + count;
    if (total > sum->capacity) {
        pt_value *grown = total < UINT32_MAX / 2 ? PT_ARENA_NEW(arena, pt_value, total * 2) : NULL;
        if (!grown)
            return false;
        if (sum->count)
            memcpy(grown, sum->values, sum->count * sizeof *grown);
        *sum = (pt_value_site){grown, sum->count, (uint32_t)total * 2};
    }
    /* Merging from the back moves each old value once. */
    assert(total <= sum->capacity);
    for (uint32_t old = sum->count; count > 0;) {
        pt_value *place = &sum->values[old + count - 1];
        if (old > 0 && sum->values[old - 1].value > values[count - 1].value) {
            *place = sum->values[--old];
        } else {
            *place = (pt_value){values[--count].value, 0};
            *overflow |= pt_add_weighted(&place->count, values[count].count, weight, UINT64_MAX);
        }
    }
    sum->count = (uint32_t)total;
    return true;
}

bool pt_site_add(pt_value_site *sum, const pt_value_site *addend, uint64_t weight, pt_arena *arena,
                 bool *overflow) {
    if (addend->count == 0)
        return true;
    pt_value usual[PT_VALUES_PER_SITE_LIMIT];
    size_t size = addend->count * sizeof(pt_value);
    PT_SCOPED(pt_free_pointer) pt_value *large = size > sizeof usual ? malloc(size) : NULL;
    pt_value *values = size > sizeof usual ? large : usual;
    if (!values)
        return false;
    memcpy(values, addend->values, size);
    sort_by_value(values, addend->count);
    uint32_t unknown_count = add_known_values(sum, values, addend->count, weight, overflow);
    return insert_values(sum, values, unknown_count, weight, arena, overflow);
}

bool pt_sort_sites_by_count(pt_function *function) {
    PT_SCOPED(pt_vector_release) PT_VECTOR(pt_keyed) keyed = {0};
    for (size_t i = 0, site_count = pt_function_site_total(function); i < site_count; i++) {
        pt_value_site *site = &function->sites[i];
        if (site->count < 2)
            continue;
        if (!PT_RESERVE(&keyed, site->count))
            return false;
        for (uint32_t j = 0; j < site->count; j++)
            keyed.items[j] = (pt_keyed){~site->values[j].count, site->values[j].value};
        if (!pt_sort_keyed(keyed.items, site->count))
            return false;
        for (uint32_t j = 0; j < site->count; j++)
            site->values[j] = (pt_value){keyed.items[j].value, ~keyed.items[j].key};
    }
    function->sites_by_value = false;
    return true;
}
