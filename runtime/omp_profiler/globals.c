#include "globals.h"

#include "model/session.h"
#include "model/waste.h"
#include "support/real.h"

#include <string.h>

typedef struct {
    const pt_omp_library *library;
    const pt_variable *variable;
    uintptr_t host;
    uint64_t size;
} global;

static global *globals;
static size_t global_count, global_capacity;
static uint64_t generation; /* advances with each library; devices catch up when they are used */
static uint64_t all_requirements;

/* Each reads an entry of one layout into the newer form, or returns false if it is not one. */
typedef bool entry_reader(const char *at, pt_omp_long_entry *entry);

static bool read_long_entry(const char *at, pt_omp_long_entry *entry) {
    memcpy(entry, at, sizeof *entry);
    return entry->zero == 0 && entry->version == PT_ENTRY_VERSION;
}

static bool read_short_entry(const char *at, pt_omp_long_entry *entry) {
    pt_omp_short_entry old;
    memcpy(&old, at, sizeof old);
    *entry = (pt_omp_long_entry){.language = PT_ENTRY_LANGUAGE_OPENMP,
                                 .flags = old.flags,
                                 .address = old.address,
                                 .name = old.name,
                                 .size = old.size,
                                 .data = old.data};
    enum { LOWEST_ADDRESS = 4096, KNOWN_FLAGS = 0xff };
    if (old.flags == PT_ENTRY_REQUIREMENTS)
        return !old.size;
    return (uintptr_t)old.address >= LOWEST_ADDRESS && (uintptr_t)old.name >= LOWEST_ADDRESS &&
           old.flags <= KNOWN_FLAGS && !old.data;
}

typedef struct {
    size_t size;
    entry_reader *read;
} entry_layout;

/* The layout that every entry fits, or NULL. */
static const entry_layout *layout_of(const pt_omp_library *library) {
    static const entry_layout layouts[] = {
        {sizeof(pt_omp_long_entry), read_long_entry},
        {sizeof(pt_omp_short_entry), read_short_entry},
    };
    size_t size = (uintptr_t)library->entries_end - (uintptr_t)library->entries;
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        bool fits = size % layouts[i].size == 0;
        pt_omp_long_entry entry;
        for (size_t at = 0; fits && at < size; at += layouts[i].size)
            fits = layouts[i].read(library->entries + at, &entry);
        if (fits)
            return &layouts[i];
    }
    return NULL;
}

static void add_global(const pt_omp_library *library, const pt_omp_long_entry *entry) {
    if (global_count == global_capacity) {
        size_t capacity = global_capacity ? 2 * global_capacity : 16;
        global *larger = pt_needed(pt_resize(globals, capacity * sizeof *globals));
        if (!larger)
            return;
        globals = larger;
        global_capacity = capacity;
    }
    const pt_variable *variable = pt_named_variable(PT_VARIABLE_ITEM, entry->name);
    if (variable)
        globals[global_count++] =
            (global){library, variable, (uintptr_t)entry->address, entry->size};
}

void pt_globals_register(const pt_omp_library *library) {
    if (!pt_lock())
        return;
    const entry_layout *layout = layout_of(library);
    if (!layout)
        pt_record->flags |= PT_MAPS_UNKNOWN_ENTRIES;
    for (const char *at = library->entries; layout && at < library->entries_end;
         at += layout->size) {
        pt_omp_long_entry entry;
        if (!layout->read(at, &entry) || entry.language != PT_ENTRY_LANGUAGE_OPENMP)
            continue;
        if (entry.flags & PT_ENTRY_REQUIREMENTS)
            all_requirements |= entry.data;
        else if (entry.size)
            add_global(library, &entry);
    }
    generation++;
    pt_unlock();
}

static pt_mapping *mapping_of(const pt_device *device, const global *variable) {
    pt_mapping *mapping = pt_table_find(device, variable->host, variable->size, false);
    return mapping && mapping->stay.row.kind == PT_ROW_GLOBAL ? mapping : NULL;
}

static void unload_global(const global *variable) {
    for (uint32_t number = 0; number < PT_DEVICE_LIMIT; number++) {
        const pt_device *device = pt_table_known_device(number);
        pt_mapping *mapping = device ? mapping_of(device, variable) : NULL;
        if (mapping) {
            pt_waste_settle_transfers(mapping);
            pt_table_remove(mapping);
            pt_table_retire(mapping);
        }
    }
}

void pt_globals_unregister(const pt_omp_library *library) {
    if (!pt_lock())
        return;
    size_t kept = 0;
    for (size_t i = 0; i < global_count; i++) {
        if (globals[i].library == library)
            unload_global(&globals[i]);
        else
            globals[kept++] = globals[i];
    }
    global_count = kept;
    generation++;
    pt_catalog_forget_addresses();
    pt_unlock();
}

void pt_globals_require(uint64_t requirements) {
    if (pt_lock()) {
        all_requirements |= requirements;
        pt_unlock();
    }
}

bool pt_globals_share_memory(void) { return all_requirements & PT_REQUIRES_SHARED_MEMORY; }

void pt_globals_load(pt_device *device) {
    if (device->globals_generation == generation)
        return;
    device->globals_generation = generation;
    for (const global *variable = globals; variable != globals + global_count; variable++) {
        if (pt_table_find(device, variable->host, variable->size, true))
            continue;
        pt_stay stay = {.row = {.host = variable->host,
                                .size = variable->size,
                                .dynamic_count = PT_MAPS_INFINITE,
                                .site = PT_MAPS_NONE,
                                .kind = PT_ROW_GLOBAL},
                        .base = variable->host,
                        .bytes = variable->size,
                        .reachable = true};
        pt_table_add(device, variable->variable, &stay, 0);
        device->has_unplaced_globals = true;
    }
}

PT_COLD void pt_globals_place(pt_device *device, bool after_construct) {
    __typeof__(&omp_get_mapped_ptr) device_address = PT_REAL(omp_get_mapped_ptr);
    if (!device_address || !pt_lock())
        return;
    device->has_unplaced_globals = false;
    for (size_t i = 0; i < global_count; i++) {
        global variable = globals[i];
        pt_mapping *mapping = mapping_of(device, &variable);
        if (!mapping || mapping->stay.row.address)
            continue;
        pt_unlock();
        void *address = device_address((void *)variable.host, (int)device->number);
        if (!pt_lock())
            return;
        if (!address && !after_construct) {
            device->has_unplaced_globals = true;
            break;
        }
        if (address && (mapping = mapping_of(device, &variable)) && !mapping->stay.row.address)
            pt_table_place(mapping, (uintptr_t)address);
    }
    pt_unlock();
}
