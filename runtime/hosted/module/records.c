#include "hosted/module/records.h"

#include "hosted/support/text.h"

#include <string.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))

/*
 * In the order of trial: a record can pass for a shorter one more easily than for a longer one.
 * Version 9 is version 10 with the bitmap's size where that has its count of vtable sites.
 */
static const uint8_t versions[] = {11, 10, 9, 8, 7};
enum { VERSION_COUNT = sizeof versions, MIXED_VERSION = 10 };

/* Steps through records of any mix of layouts. */
typedef struct {
    pt_module as[VERSION_COUNT]; /* the module, read in each version */
    const pt_binary *binary;
    uint8_t *next;
    uint8_t *end;
    uint8_t *record;
    const pt_module *reading; /* the one in which `record` makes sense */
    bool failed;
} record_walk;

static uint32_t u32_at(const uint8_t *record, unsigned offset) {
    return offset ? *(const pt_any_u32 *)(record + offset) : 0;
}

static size_t bitmap_offset(const pt_module *module, const uint8_t *record) {
    return *pt_address_at(record, module->layout.bitmap) +
           (uintptr_t)(record - module->records.begin) - module->bitmaps_delta;
}

static size_t counters_size(const pt_module *module, const uint8_t *record) {
    return u32_at(record, module->layout.counter_count) * pt_counter_size(module);
}

static bool lies_in(size_t offset, size_t size, pt_range section) {
    return offset < section.size && size <= section.size - offset;
}

/* On i386 a record starts at a multiple of 8, but the last one is not padded to that. */
static unsigned least_size(const pt_module *module) {
    const pt_record_layout *layout = &module->layout;
    if (_Alignof(uint64_t) == 8)
        return layout->size;
    return layout->bitmap_size ? layout->bitmap_size + 4U
                               : layout->site_counts + 2U * module->format->value_kinds;
}

static ALWAYS_INLINE bool fits(const pt_module *module, const pt_binary *binary,
                               const uint8_t *record) {
    const pt_record_layout *layout = &module->layout;
    if (module->records.begin + module->records.size - record < (ptrdiff_t)least_size(module))
        return false;
    size_t size = counters_size(module, record);
    uintptr_t sites = *pt_address_at(record, layout->values);
    if (!size || !lies_in(pt_counters_offset(module, record), size, module->counters) ||
        (sites && sites - binary->base >= binary->span))
        return false;
    if (!layout->bitmap)
        return true;
    size = u32_at(record, layout->bitmap_size);
    if (size)
        return lies_in(bitmap_offset(module, record), size, module->bitmaps);
    /* Only the front end emits bitmaps, even empty ones, and it profiles no vtables. */
    return !*pt_address_at(record, layout->bitmap) ||
           module->format->value_kinds <= PT_VALUE_VTABLE ||
           !pt_site_count(module, record, PT_VALUE_VTABLE);
}

static void start_walk(record_walk *walk, const pt_module *module, const pt_binary *binary,
                       pt_range records) {
    *walk = (record_walk){.binary = binary, .next = records.begin};
    walk->end = records.begin + records.size;
    for (size_t i = 0; i < VERSION_COUNT; i++) {
        walk->as[i] = *module;
        walk->as[i].records = records;
        pt_module_set_version(&walk->as[i], (module->version & ~PT_VERSION_MASK) | versions[i]);
        pt_module_set_deltas(&walk->as[i]);
    }
}

static bool next_record(record_walk *walk) {
    while (walk->end - walk->next >= 8 && *(const pt_any_u64 *)walk->next == 0)
        walk->next += 8; /* padding between the records of two objects */
    if (walk->next >= walk->end)
        return false;
    walk->record = walk->next;
    walk->reading = walk->as;
    while (walk->reading < walk->as + VERSION_COUNT &&
           !fits(walk->reading, walk->binary, walk->record))
        walk->reading++;
    walk->failed = walk->reading == walk->as + VERSION_COUNT;
    if (!walk->failed)
        walk->next += walk->reading->layout.size;
    return !walk->failed;
}

static void raise_to(size_t *most, size_t value) { *most = value > *most ? value : *most; }

typedef struct {
    uint32_t versions; /* one bit each. Most records of version 9 count as 10 here */
    bool surely_10;
    size_t count;
} layouts_seen;

static ALWAYS_INLINE void note_record(const pt_module *module, uint8_t *record,
                                      pt_record_survey *survey, layouts_seen *seen) {
    const pt_record_layout *layout = &module->layout;
    raise_to(&survey->counters_used,
             pt_counters_offset(module, record) + counters_size(module, record));
    seen->count++;
    size_t bitmap_size = u32_at(record, layout->bitmap_size);
    if (bitmap_size) {
        raise_to(&survey->bitmaps_used, bitmap_offset(module, record) + bitmap_size);
        seen->surely_10 |= module->format->version == 10;
    }
    survey->has_addresses |= *pt_address_at(record, layout->function_address) != 0;
    if (!pt_sites_in(module, record))
        return;
    survey->has_sites = survey->has_addresses = true;
    seen->surely_10 |=
        module->format->version == 10 && pt_site_count(module, record, PT_VALUE_VTABLE);
}

/* The usual case, and a cost of every start: all the records have the layout of the first. */
static bool survey_alike(const pt_module *reading, const pt_binary *shared_binary,
                         pt_record_survey *result, layouts_seen *result_seen) {
    const pt_module module = *reading; /* copies, which the compiler can keep in registers */
    const pt_binary binary = *shared_binary;
    pt_record_survey survey = *result;
    layouts_seen seen = {.versions = 1U << module.format->version};
    PT_FOR_EACH_RECORD(record, &module) {
        if (!fits(&module, &binary, record))
            return false;
        note_record(&module, record, &survey, &seen);
    }
    *result = survey;
    *result_seen = seen;
    return true;
}

static bool survey_any(const pt_module *module, const pt_binary *binary, pt_record_survey *survey,
                       layouts_seen *seen) {
    record_walk walk;
    start_walk(&walk, module, binary, module->records);
    /* A record of version 10 can pass for 9, so that one gets no short cut. */
    if (next_record(&walk) && walk.reading->format->version != 9 &&
        survey_alike(walk.reading, binary, survey, seen))
        return true;
    for (start_walk(&walk, module, binary, module->records); next_record(&walk);) {
        seen->versions |= 1U << walk.reading->format->version;
        note_record(walk.reading, walk.record, survey, seen);
    }
    return !walk.failed;
}

static unsigned number_after(const char *text, const char *label) {
    for (; *text; text++)
        if (strncmp(text, label, strlen(label)) == 0) {
            text += strlen(label);
            return (unsigned)pt_take_number(&text);
        }
    return 0;
}

static unsigned llvm_release_in(const char *comment) {
    unsigned rust = number_after(comment, "rustc version 1.");
    if (rust) /* any one release stands for all that share its raw format */
        return rust < 78 ? 17 : rust < 82 ? 18 : 19;
    return number_after(comment, "clang version ");
}

/* The newest version among `candidates` that one of the binary's compilers writes, or 0. */
static unsigned version_from_comment(const pt_binary *binary, uint32_t candidates) {
    pt_range comments;
    if (pt_os_read_comments(binary, &comments))
        return 0;
    unsigned newest = 0;
    for (size_t at = 0; at < comments.size; at += strlen((char *)comments.begin + at) + 1) {
        const pt_raw_format *format =
            pt_raw_format_of_llvm(llvm_release_in((char *)comments.begin + at));
        if (format && candidates >> format->version & 1 && format->version > newest)
            newest = format->version;
    }
    pt_os_release(&comments);
    return newest;
}

/* The one version that all the records have, or 0 for a mix. */
static unsigned common_version(const pt_binary *binary, layouts_seen seen, unsigned stated) {
    const uint32_t nine_or_ten = 1U << 9 | 1U << 10;
    uint32_t candidates = seen.count ? seen.versions : UINT32_MAX;
    if (seen.count && !(seen.versions & ~nine_or_ten) && !seen.surely_10)
        candidates = seen.versions & 1U << 9 ? 1U << 9 : nine_or_ten;
    else if (seen.count && seen.versions & (seen.versions - 1))
        return 0;
    if (!(candidates & (candidates - 1)))
        return (unsigned)__builtin_ctz(candidates);
    if (stated < 32 && candidates >> stated & 1 && pt_raw_format_of(stated))
        return stated;
    unsigned commented = version_from_comment(binary, candidates);
    return commented ? commented : 10;
}

/* Writes a record for a module whose two deltas are the same. */
static void convert_record(const pt_module *to, uint8_t *copy, const pt_module *from,
                           const uint8_t *record) {
    uintptr_t origin = to->format->relative ? (uintptr_t)(copy - to->records.begin) : 0;
    origin -= to->counters_delta;
    uint32_t bitmap_size = u32_at(record, from->layout.bitmap_size);
    memcpy(copy, record, PT_RECORD_HASH + 8);
    *pt_address_at(copy, to->layout.counters) = pt_counters_offset(from, record) - origin;
    *pt_address_at(copy, to->layout.function_address) =
        *pt_address_at(record, from->layout.function_address);
    *pt_address_at(copy, to->layout.values) = *pt_address_at(record, from->layout.values);
    memcpy(copy + to->layout.counter_count, record + from->layout.counter_count, 4);
    for (unsigned kind = 0; kind < from->format->value_kinds && kind < to->format->value_kinds;
         kind++)
        ((pt_any_u16 *)(copy + to->layout.site_counts))[kind] =
            (uint16_t)pt_site_count(from, record, kind);
    if (bitmap_size) {
        *pt_address_at(copy, to->layout.bitmap) = bitmap_offset(from, record) - origin;
        memcpy(copy + to->layout.bitmap_size, &bitmap_size, 4);
    }
}

static pt_status convert_records(pt_module *module, const pt_binary *binary, size_t count,
                                 pt_record_survey *survey) {
    record_walk walk;
    survey->originals = module->records;
    start_walk(&walk, module, binary, survey->originals);
    PT_CHECK(pt_os_allocate(&module->records, count * module->layout.size));
    /* Older readers widen 32-bit distances without their sign, so none may be negative. */
    module->counters_delta = module->bitmaps_delta = sizeof(void *) == 4 ? module->records.size : 0;
    for (uint8_t *copy = module->records.begin; next_record(&walk); copy += module->layout.size)
        convert_record(module, copy, walk.reading, walk.record);
    return PT_OK;
}

pt_status pt_survey_records(pt_module *module, const pt_binary *binary, unsigned stated_version,
                            pt_record_survey *survey) {
    *survey = (pt_record_survey){0};
    layouts_seen seen = {0};
    if (!survey_any(module, binary, survey, &seen))
        return ENOTSUP;

    unsigned version = common_version(binary, seen, stated_version);
    pt_module_set_version(module, (module->version & ~PT_VERSION_MASK) |
                                      (version ? version : MIXED_VERSION));
    pt_module_set_deltas(module);
    bool usable_as_is = version && module->format->relative &&
                        module->records.size == seen.count * module->layout.size;
    return usable_as_is ? PT_OK : convert_records(module, binary, seen.count, survey);
}

/* Steps to the next record with sites, which are few, and looks at the others on the way. */
static const uint8_t *skip_to_sites(const pt_module *shared_module, const pt_binary *binary,
                                    const uint8_t *record, bool *has_outsiders) {
    const pt_module module = *shared_module; /* which the compiler can keep in registers */
    bool found = false;
    for (; record < module.records.begin + module.records.size; record += module.layout.size) {
        uintptr_t function = *pt_address_at(record, module.layout.function_address);
        found |= (function != 0) & (function - binary->base >= binary->span);
        if (pt_sites_in(&module, record))
            break;
    }
    *has_outsiders |= found;
    return record;
}

pt_status pt_number_sites(const pt_module *module, const pt_binary *binary, pt_range originals,
                          pt_site_list *sites) {
    /* Every layout has room for a number where the oldest has its pointer. */
    *sites = (pt_site_list){
        .has_arrays = true,
        .number_at = originals.size
                         ? pt_record_layout_of(pt_raw_format_of(7), sizeof(void *)).values
                         : module->layout.values};
    const size_t size = module->layout.size;
    record_walk walk;
    start_walk(&walk, module, binary, originals);
    size_t walked = 0;
    size_t copied = 0;
    for (const uint8_t *record = module->records.begin;; record += size) {
        record = skip_to_sites(module, binary, record, &sites->has_outsiders);
        size_t offset = (size_t)(record - module->records.begin);
        if (offset >= module->records.size)
            break;
        while (walked <= offset && next_record(&walk))
            walked += size;
        if (!copied)
            PT_CHECK(pt_os_allocate(&sites->records, module->records.size - offset));
        memcpy(sites->records.begin + copied, record, size);
        copied += size;
        sites->has_arrays &= *pt_address_at(record, module->layout.values) != 0;
        *pt_address_at(originals.size ? walk.record : record, sites->number_at) = sites->count;
        sites->count += pt_sites_in(module, record);
    }
    pt_os_shrink(&sites->records, copied);
    return PT_OK;
}
