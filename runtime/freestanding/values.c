/* The compiler's value-profile hooks, on the core's pool. */
#include "core/pool.h"
#include "freestanding/program.h"

_Static_assert(PROFTALLY_VALUES_PER_SITE >= 1 &&
                   PROFTALLY_VALUES_PER_SITE <= PT_VALUES_PER_SITE_LIMIT,
               "a site holds from 1 to 255 values");

static pt_value_node static_nodes[PROFTALLY_VALUE_NODES];
static pt_value_pool value_pool;

/*
 * Compilers that register their records give them no lists of values, and a record in flash
 * cannot be given one later. Such a record gets a twin in the pool, which has the lists.
 */
typedef struct twin {
    const uint8_t *original;
    struct twin *next;
    uint8_t record[]; /* the list heads follow */
} twin;

enum { TWIN_CHAINS = 16 };
static twin *twins[TWIN_CHAINS];

static twin **chain_of(const uint8_t *record) {
    uint8_t name_hash_byte = record[PT_RECORD_NAME_MD5];
    return &twins[name_hash_byte % TWIN_CHAINS];
}

static bool has_lists(const pt_module *format, const uint8_t *record) {
    return *(const pt_any_address *)(record + format->layout.values) != 0;
}

/* The record's twin if it has one, or else the record. */
static const uint8_t *with_lists(const pt_module *format, const uint8_t *record) {
    if (!has_lists(format, record))
        for (const twin *known = *chain_of(record); known; known = known->next)
            if (known->original == record)
                return known->record;
    return record;
}

static unsigned count_sites(const pt_module *format, const uint8_t *record) {
    unsigned sites = 0;
    for (unsigned kind = 0; kind < format->format->value_kinds; kind++)
        sites += pt_site_count(format, record, kind);
    return sites;
}

/* Returns the twin's record, or `record` if the pool has no room. */
static const uint8_t *make_twin(const pt_module *format, const uint8_t *record) {
    size_t size = sizeof(twin) + format->layout.size + count_sites(format, record) * sizeof(void *);
    pt_value_node *end = value_pool.next_free;
    for (size_t taken = 0; taken < size; taken += sizeof *end, end++)
        if (end == value_pool.end)
            return record;
    twin *made = (twin *)value_pool.next_free;
    value_pool.next_free = end;
    pt_firmware_copy(made->record, record, format->layout.size);
    *(pt_any_address *)(made->record + format->layout.values) =
        (uintptr_t)(made->record + format->layout.size);
    made->original = record;
    made->next = *chain_of(record);
    *chain_of(record) = made;
    return made->record;
}

static void write_part_values(const pt_module *part, pt_sink *sink) {
    PT_FOR_EACH_RECORD(record, part) { pt_pool_write_record(part, with_lists(part, record), sink); }
}

static void reset_part_values(const pt_module *part) {
    PT_FOR_EACH_RECORD(record, part) { pt_pool_reset_record(part, with_lists(part, record)); }
}

/* Starts with the static nodes, and goes on to those that the compiler reserved. */
static void refill_pool(pt_module *format) {
    if (!value_pool.end) {
        value_pool.next_free = static_nodes;
        value_pool.end = static_nodes + PROFTALLY_VALUE_NODES;
        value_pool.values_per_site = PROFTALLY_VALUES_PER_SITE;
        format->write_values = write_part_values;
        pt_firmware.reset_values = reset_part_values;
    } else if (value_pool.end == static_nodes + PROFTALLY_VALUE_NODES) {
        pt_range reserved = pt_firmware_reserved_nodes();
        if (reserved.size) {
            value_pool.next_free = (pt_value_node *)reserved.begin;
            value_pool.end = (pt_value_node *)(reserved.begin + reserved.size);
        }
    }
}

/* A hook that interrupts another, or a dump, drops its value rather than damage a list. */
void __llvm_profile_instrument_target_value(uint64_t value, void *data, uint32_t site,
                                            uint64_t count) {
    if (pt_firmware.values_busy)
        return;
    pt_firmware.values_busy = true;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    pt_module *format = pt_firmware_format();
    if (value_pool.next_free == value_pool.end)
        refill_pool(format);
    const uint8_t *record = with_lists(format, data);
    if (!has_lists(format, record))
        record = make_twin(format, record);
    pt_pool_count(&value_pool, format, record, site, value, count);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    pt_firmware.values_busy = false;
}

void __llvm_profile_instrument_target(uint64_t value, void *data, uint32_t site) {
    __llvm_profile_instrument_target_value(value, data, site, 1);
}

void __llvm_profile_instrument_memop(uint64_t size, void *data, uint32_t site) {
    __llvm_profile_instrument_target(pt_size_class_name(pt_size_class(size)), data, site);
}

void pt_firmware_merge_values(pt_range values) {
    pt_site_cursor cursor;
    pt_site_cursor_start(&cursor, values);
    PT_FOR_EACH_PART(part) {
        PT_FOR_EACH_RECORD(record, part) {
            unsigned sites = count_sites(part, record);
            for (unsigned site = 0; site < sites && pt_next_site(&cursor); site++)
                for (const pt_value_count *at = cursor.tallies; at < cursor.tallies + cursor.size;
                     at++)
                    __llvm_profile_instrument_target_value(at->value, record, site, at->count);
        }
    }
}
