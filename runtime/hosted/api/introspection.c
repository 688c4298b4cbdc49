/* The calls with which programs look at their own sections. The sections' types are LLVM's. */
#include "proftally/runtime.h"

#include "core/write.h"
#include "hosted/api/device_api.h"
#include "hosted/api/own.h"
#include "hosted/session/session.h"

#include <stdatomic.h>

/* A module whose records make no sense still answers, in the version that most compilers write. */
static const pt_module *own_module(void) {
    static pt_module module;
    static atomic_bool known;
    if (!known) {
        PT_VISIT;
        if (pt_own_session.phase == PT_UNUSABLE)
            pt_module_set_version(&module, 10);
        else
            module = pt_own_session.module.blank.module;
        known = true;
    }
    return &module;
}

/* For the bounds of counters and bitmaps, through which the program is about to read them. */
static const pt_module *exposed_module(void) {
    static atomic_bool is_exposed;
    if (!is_exposed) {
        PT_VISIT;
        if (pt_session_counts(&pt_own_session))
            pt_session_expose(&pt_own_session);
        is_exposed = true;
    }
    return own_module();
}

uint64_t __llvm_profile_get_magic(void) { return PT_RAW_MAGIC_NATIVE; }
uint64_t __llvm_profile_get_version(void) { return own_module()->version; }

// NOLINTBEGIN(bugprone-macro-parentheses): this defines functions
#define DEFINE_BOUNDS(name, range, module)                                                         \
    uint8_t *__llvm_profile_begin_##name(void) { return module()->range.begin; }                   \
    uint8_t *__llvm_profile_end_##name(void) {                                                     \
        return module()->range.begin + module()->range.size;                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
DEFINE_BOUNDS(data, records, own_module)
DEFINE_BOUNDS(counters, counters, exposed_module)
DEFINE_BOUNDS(bitmap, bitmaps, exposed_module)
DEFINE_BOUNDS(names, names, own_module)
DEFINE_BOUNDS(vtables, vtables, own_module)
DEFINE_BOUNDS(vtabnames, vtable_names, own_module)

/* Values are kept in slots here, so no nodes are in use. */
void *__llvm_profile_begin_vnodes(void) { return NULL; }
void *__llvm_profile_end_vnodes(void) { return NULL; }

void *__llvm_profile_begin_covinit(void) { return pt_os_gcov_section().begin; }
void *__llvm_profile_end_covinit(void) {
    return (void *)((uintptr_t)pt_os_gcov_section().begin + pt_os_gcov_section().size);
}

static size_t distance(const uint8_t *begin, const uint8_t *end) { return (size_t)(end - begin); }

size_t __llvm_profile_counter_entry_size(void) { return pt_counter_size(own_module()); }

uint64_t __llvm_profile_get_num_data(const uint8_t *begin, const uint8_t *end) {
    return distance(begin, end) / own_module()->layout.size;
}

/* Up to LLVM 13 this gave the number of records. */
uint64_t __llvm_profile_get_data_size(const uint8_t *begin, const uint8_t *end) {
    return own_module()->format->relative ? distance(begin, end)
                                          : __llvm_profile_get_num_data(begin, end);
}

uint64_t __llvm_profile_get_num_counters(const uint8_t *begin, const uint8_t *end) {
    return distance(begin, end) / pt_counter_size(own_module());
}

uint64_t __llvm_profile_get_num_vtable(const uint8_t *begin, const uint8_t *end) {
    return distance(begin, end) / pt_vtable_record_size(sizeof(void *));
}

#define DEFINE_SIZE(name)                                                                          \
    uint64_t __llvm_profile_get_##name(const uint8_t *begin, const uint8_t *end) {                 \
        return distance(begin, end);                                                               \
    }
DEFINE_SIZE(counters_size)
DEFINE_SIZE(num_bitmap_bytes)
DEFINE_SIZE(name_size)
DEFINE_SIZE(vtable_section_size)

uint8_t __llvm_profile_get_num_padding_bytes(uint64_t size) {
    return (uint8_t)pt_padding((size_t)size, 8);
}

/* As in LLVM 19 to 22, for a buffer. Other releases had other arguments, and get -1. */
int __llvm_profile_get_padding_sizes_for_counters(uint64_t records, uint64_t counters,
                                                  uint64_t bitmaps, uint64_t names,
                                                  uint64_t vtables, uint64_t vtable_names,
                                                  uint64_t *after_records, uint64_t *after_counters,
                                                  uint64_t *after_bitmaps, uint64_t *after_names,
                                                  uint64_t *after_vtables,
                                                  uint64_t *after_vtable_names) {
    if (own_module()->format->version != 10)
        return -1;
    const uint64_t sizes[] = {records, counters, bitmaps, names, vtables, vtable_names};
    uint64_t *paddings[] = {after_records, after_counters, after_bitmaps,
                            after_names,   after_vtables,  after_vtable_names};
    for (size_t i = 0; i < sizeof sizes / sizeof sizes[0]; i++)
        if (paddings[i])
            *paddings[i] = __llvm_profile_get_num_padding_bytes(sizes[i]);
    return 0;
}

/* A file's layout is fixed at start-up, so the hook that LLVM's own tests use can only refuse. */
void __llvm_profile_set_num_value_sites(void *record, uint32_t kind, uint16_t count) {
    (void)record;
    pt_runtime_warn("cannot give a function %u value sites of kind %u at run time", count, kind);
}

const uint8_t *__llvm_profile_iterate_data(const uint8_t *record) {
    return record + own_module()->layout.size;
}

void *__llvm_get_function_addr(const uint8_t *record) {
    return (void *)*pt_address_at(record, own_module()->layout.function_address);
}

/* The runtime asks the system for the page size, which no other value could replace. */
void __llvm_profile_set_page_size(unsigned size) { (void)size; }

/* Sections that the caller names. Before LLVM 18 the names came where the bitmaps now do. */
static pt_module module_of(uint8_t *const bounds[8]) {
    pt_module module = {.build_id = own_module()->build_id};
    pt_module_set_version(&module, own_module()->version);
    bool has_bitmaps = pt_raw_has(module.format, PT_RAW_BITMAPS_SIZE);
    uint8_t *const *names = bounds + (has_bitmaps ? 6 : 4);
    module.records = (pt_range){bounds[0], distance(bounds[0], bounds[1])};
    module.counters = (pt_range){bounds[2], distance(bounds[2], bounds[3])};
    module.bitmaps = (pt_range){bounds[4], has_bitmaps ? distance(bounds[4], bounds[5]) : 0};
    module.names = (pt_range){names[0], distance(names[0], names[1])};
    pt_module_set_deltas(&module);
    if (module.records.begin == own_module()->records.begin) { /* which may be a converted copy */
        module.counters_delta = own_module()->counters_delta;
        module.bitmaps_delta = own_module()->bitmaps_delta;
    }
    return module;
}

#define BOUNDS                                                                                     \
    uint8_t *a, uint8_t *a_end, uint8_t *b, uint8_t *b_end, uint8_t *c, uint8_t *c_end,            \
        uint8_t *d, uint8_t *d_end

uint64_t __llvm_profile_get_size_for_buffer_internal(BOUNDS) {
    pt_module module = module_of((uint8_t *[]){a, a_end, b, b_end, c, c_end, d, d_end});
    pt_sink measure = {0};
    pt_write_profile(&module, &measure);
    return measure.size;
}

int __llvm_profile_write_buffer_internal(char *buffer, BOUNDS) {
    pt_module module = module_of((uint8_t *[]){a, a_end, b, b_end, c, c_end, d, d_end});
    pt_range room = {(uint8_t *)buffer, SIZE_MAX};
    return pt_write_profile(&module, &(pt_sink){.put = pt_put_in_range, .context = &room});
}
