/* The device code that is compiled into the program; see format/offload.h. */
#include "device/hip/collect.h"
#include "device/hip/executables.h"
#include "device/hip/registry.h"
#include "device/hip/symbols.h"
#include "hosted/api/device_api.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct unit {
    struct unit *next;
    const void *table; /* a shadow */
    const void **shadows;
    size_t shadow_count;
    size_t shadow_capacity;
    bool shadows_lost; /* for want of memory: there is nothing to check, but all can be read */
    bool misplaced;    /* shadows arrived ahead of the table */
    pt_saved_counts *saved;
} unit;

static unit *units, **units_end = &units;

static void gather_units(pt_collection *collection);

static bool is_own_table(const char *name) {
    for (const unit *each = pt_is_table_name(name) ? units : NULL; each; each = each->next) {
        const char *table = pt_registered_name(each->table);
        if (table && strcmp(table, name) == 0)
            return true;
    }
    return false;
}

static bool are_units_loaded(void) { return pt_is_symbol_loaded(is_own_table); }

/* Constructors may run on several threads, and a unit's calls all come from one. */
static _Thread_local unit *current_unit;
static _Thread_local bool current_unit_lost, shadows_came_first;

void __llvm_profile_offload_register_shadow_variable(void *shadow) {
    int error_number = errno;
    pt_claim_devices();
    current_unit = calloc(1, sizeof *current_unit);
    current_unit_lost = !current_unit;
    if (current_unit) {
        current_unit->table = shadow;
        current_unit->misplaced = shadows_came_first;
        pthread_mutex_lock(&pt_hip_lock);
        pt_sources.gather_units = gather_units;
        pt_sources.are_units_loaded = are_units_loaded;
        *units_end = current_unit;
        units_end = &current_unit->next;
        pthread_mutex_unlock(&pt_hip_lock);
    } else {
        pt_runtime_warn("a HIP translation unit will have no device profile: out of memory");
    }
    shadows_came_first = false;
    errno = error_number;
}

void __llvm_profile_offload_register_section_shadow_variable(void *shadow) {
    unit *owner = current_unit;
    if (!owner) {
        shadows_came_first = !current_unit_lost;
        return;
    }
    int error_number = errno;
    pthread_mutex_lock(&pt_hip_lock);
    if (pt_make_room((void *)&owner->shadows, owner->shadow_count, &owner->shadow_capacity,
                     sizeof *owner->shadows))
        owner->shadows[owner->shadow_count++] = shadow;
    else
        owner->shadows_lost = true;
    pthread_mutex_unlock(&pt_hip_lock);
    errno = error_number;
}

/* What follows `prefix` in the name of a shadow's variable, or NULL. */
static const char *name_after(const char *prefix, const void *shadow) {
    const char *name = pt_registered_name(shadow);
    return name && strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

static bool is_in_order(const pt_offload_kernel *shadows) {
    const char *record = name_after("__profd_", shadows->record);
    const char *counters = name_after("__profc_", shadows->counters);
    const char *uniform_counters = name_after("__llvm_prf_unifcnt_", shadows->uniform_counters);
    return record && counters && uniform_counters && strcmp(record, counters) == 0 &&
           strcmp(record, uniform_counters) == 0 && name_after("__llvm_prf_nm_", shadows->names);
}

/* A compiler that registers other variables also has another layout of the table. */
static const char *check_unit(const unit *checked) {
    if (checked->misplaced)
        return "a kernel's variables were registered ahead of their section table";
    if (checked->shadows_lost || pt_registry_is_incomplete())
        return NULL;
    if (checked->shadow_count % PT_OFFLOAD_SHADOWS_PER_KERNEL)
        return "it did not register four variables for each kernel";
    for (size_t i = 0; i < checked->shadow_count; i += PT_OFFLOAD_SHADOWS_PER_KERNEL) {
        pt_offload_kernel kernel;
        memcpy((void *)&kernel, (const void *)&checked->shadows[i], sizeof kernel);
        if (!is_in_order(&kernel))
            return "a kernel's variables were not registered as record, counters, uniform counters "
                   "and names";
    }
    return NULL;
}

/* One code object: a unit, or with -fgpu-rdc all the units that were linked together. */
typedef struct {
    pt_offload_table table;
    pt_module copy;
    unit *first_unit;
    const char *failure;
} code_object;

typedef struct {
    code_object *items;
    size_t count;
    size_t capacity;
} code_objects;

/* Returns a failure that concerns this unit alone. */
static const char *read_unit(pt_device_memory *memory, unit *source, code_objects *objects) {
    void *address;
    pt_offload_table table;
    const char *failure = pt_find_table(memory, source->table, &address);
    if (failure || !address || (failure = pt_read_table(memory, address, &table)))
        return failure;

    const char *refusal = check_unit(source);
    size_t index = objects->count;
    while (index && objects->items[index - 1].table.records.start != table.records.start)
        index--;
    if (!index) {
        if (!pt_make_room((void *)&objects->items, objects->count, &objects->capacity,
                          sizeof *objects->items))
            return "out of memory";
        code_object *added = &objects->items[objects->count];
        *added = (code_object){.table = table, .first_unit = source, .failure = refusal};
        if (!refusal)
            added->failure = pt_take_snapshot(memory, &table, &added->copy);
        index = ++objects->count;
    }
    code_object *object = &objects->items[index - 1];
    if (!object->failure)
        object->failure = refusal;
    return NULL;
}

static void gather_units(pt_collection *collection) {
    collection->memory.list_variables = pt_list_registered_variables;
    code_objects objects = {0};
    for (unit *source = units; source; source = source->next) {
        const char *failure = read_unit(&collection->memory, source, &objects);
        if (failure)
            pt_collection_add(collection, failure, &(pt_module){0}, NULL);
    }
    for (size_t i = 0; i < objects.count; i++) {
        code_object *object = &objects.items[i];
        pt_collection_add(collection, object->failure, &object->copy, &object->first_unit->saved);
    }
    free(objects.items);
    pt_end_reading(&collection->memory);
}
