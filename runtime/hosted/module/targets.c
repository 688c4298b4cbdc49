#include "hosted/module/targets.h"

#include "core/hash.h"
#include "core/write.h"
#include "hosted/module/records.h"
#include "hosted/support/memory.h"

enum { SMALLEST_PAGE = 4096 };

typedef struct {
    uintptr_t address;
    uintptr_t size;
    uintptr_t key;
} outsider;

static pt_status note_target(pt_targets *targets, uintptr_t address, size_t size, uint64_t name,
                             uint64_t *identity) {
    if (!address || address - targets->base < targets->span)
        return PT_OK;
    PT_CHECK(pt_make_room(&targets->outsiders, (targets->outsider_count + 1) * sizeof(outsider)));
    ((outsider *)targets->outsiders.begin)[targets->outsider_count++] =
        (outsider){address, size, targets->next_key};
    targets->next_key += size;
    *identity = pt_hash_word(*identity, name);
    return PT_OK;
}

static bool is_after(const outsider *a, const outsider *b) {
    return a->address != b->address ? a->address > b->address : a->key > b->key;
}

/* Shell's method: qsort would call the host's allocator. */
static void sort_outsiders(outsider *items, size_t count) {
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (size_t i = gap; i < count; i++) {
            outsider item = items[i];
            size_t place = i;
            for (; place >= gap && is_after(&items[place - gap], &item); place -= gap)
                items[place] = items[place - gap];
            items[place] = item;
        }
    }
}

pt_status pt_index_targets(pt_targets *targets, const pt_module *module, const pt_binary *binary,
                           bool has_outsiders, uint64_t *identity) {
    *targets = (pt_targets){
        .base = binary->base, .span = binary->span, .next_key = binary->span + SMALLEST_PAGE};
    for (size_t at = 0; has_outsiders && at < module->records.size; at += module->layout.size) {
        const uint8_t *record = module->records.begin + at;
        PT_CHECK(note_target(targets, *pt_address_at(record, module->layout.function_address), 1,
                             *(const pt_any_u64 *)record, identity));
    }
    for (size_t at = 0; at < module->vtables.size; at += pt_vtable_record_size(sizeof(void *))) {
        const uint8_t *vtable = module->vtables.begin + at;
        size_t size = *(const pt_any_u32 *)(vtable + PT_VTABLE_ADDRESS + sizeof(void *));
        PT_CHECK(note_target(targets, *pt_address_at(vtable, PT_VTABLE_ADDRESS), size,
                             *(const pt_any_u64 *)vtable, identity));
    }
    sort_outsiders((outsider *)targets->outsiders.begin, targets->outsider_count);
    return PT_OK;
}

uintptr_t pt_target_key(const pt_targets *targets, uintptr_t address) {
    if (address > targets->base && address - targets->base < targets->span)
        return address - targets->base;
    const outsider *items = (const outsider *)targets->outsiders.begin;
    size_t below = 0; /* how many start at or before the address */
    for (size_t above = targets->outsider_count; below < above;) {
        size_t middle = below + (above - below) / 2;
        if (items[middle].address <= address)
            below = middle + 1;
        else
            above = middle;
    }
    if (below && address - items[below - 1].address < items[below - 1].size)
        return items[below - 1].key + (address - items[below - 1].address);
    return targets->span + address % SMALLEST_PAGE;
}

static void replace_by_key(const pt_targets *targets, pt_any_address *address) {
    if (*address)
        *address = targets->span ? pt_target_key(targets, *address) : 0;
}

void pt_put_keyed_records(const pt_targets *targets, const pt_module *module, pt_range records,
                          pt_sink *sink) {
    uint8_t batch[1024];
    const pt_record_layout layout = module->layout;
    size_t batch_size = sizeof batch - sizeof batch % layout.size;
    for (size_t at = 0; at < records.size; at += batch_size) {
        size_t size = records.size - at < batch_size ? records.size - at : batch_size;
        memcpy(batch, records.begin + at, size);
        for (uint8_t *record = batch; record < batch + size; record += layout.size) {
            replace_by_key(targets, pt_address_at(record, layout.function_address));
            *pt_address_at(record, layout.values) = 0;
        }
        pt_sink_put(sink, batch, size);
    }
}

pt_status pt_key_vtables(const pt_targets *targets, pt_range vtables, pt_range *keyed) {
    PT_CHECK(pt_duplicate(keyed, vtables));
    for (size_t at = 0; at < keyed->size; at += pt_vtable_record_size(sizeof(void *)))
        replace_by_key(targets, pt_address_at(keyed->begin + at, PT_VTABLE_ADDRESS));
    return PT_OK;
}
