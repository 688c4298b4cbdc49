/* The call through which libomptarget's GPU plug-ins hand over a device image's profile. */
#include "core/module.h"
#include "hosted/api/device_api.h"

#include <errno.h>
#include <stdarg.h>

extern uint64_t __llvm_profile_get_version(void);

/*
 * LLVM 22 passes eight arguments: the target; the start and stop of records, counters and names;
 * and a pointer to the version, or NULL. LLVM 23 puts the uniform counters ahead of the names. The
 * library that calls need not be the compiler's, so the eighth argument is what tells them apart:
 * a version starts with a small number and two zeros, which no table of names does.
 */
static bool is_version(const uint8_t *eighth) {
    return !eighth || (eighth[0] < 0x80 && eighth[1] == 0 && eighth[2] == 0);
}

static pt_range between(uint8_t *start, const uint8_t *stop) {
    return (pt_range){start, (uintptr_t)stop - (uintptr_t)start};
}

/*
 * Finds the header's delta for the section that `field` of each record points into. Some callers
 * rewrite those pointers for their copy and some leave the device's, but either way the records
 * share out the section. False if they do not fit it.
 */
static bool find_delta(const pt_module *module, uint8_t field, pt_range section, size_t width,
                       uintptr_t *delta) {
    intptr_t lowest = INTPTR_MAX, highest = INTPTR_MIN;
    PT_FOR_EACH_RECORD(record, module) {
        uintptr_t start =
            *(const pt_any_address *)(record + field) + (uintptr_t)(record - module->records.begin);
        uintptr_t stop =
            start + *(const pt_any_u32 *)(record + module->layout.counter_count) * width;
        lowest = (intptr_t)start < lowest ? (intptr_t)start : lowest;
        highest = (intptr_t)stop > highest ? (intptr_t)stop : highest;
    }
    size_t span = (uintptr_t)highest - (uintptr_t)lowest;
    uintptr_t in_copy = (uintptr_t)section.begin - (uintptr_t)module->records.begin;
    bool rewritten = span <= section.size && (uintptr_t)lowest - in_copy <= section.size - span;
    *delta = rewritten ? in_copy : (uintptr_t)lowest;
    return rewritten || span == section.size;
}

static const char *complete(pt_module *module, uint64_t version) {
    if (!pt_module_set_version(module, version) || !module->format->relative)
        return "its format is unknown";
    const pt_record_layout *layout = &module->layout;
    if (module->records.size % layout->size || !module->names.size ||
        !find_delta(module, layout->counters, module->counters, pt_counter_size(module),
                    &module->counters_delta) ||
        (module->uniform_counters.size &&
         (!layout->uniform_counters ||
          !find_delta(module, layout->uniform_counters, module->uniform_counters, sizeof(uint64_t),
                      &module->uniform_delta))))
        return "its records do not agree with its sections";
    return NULL;
}

/* The call carries no bitmaps, and a reader refuses a record whose bitmap is missing. */
static void drop_bitmaps(const pt_module *module) {
    PT_FOR_EACH_RECORD(record, module) {
        pt_any_u32 *size = (pt_any_u32 *)(record + module->layout.bitmap_size);
        if (module->layout.bitmap_size && *size) {
            pt_runtime_warn(
                "libomptarget passes on no MC/DC bitmaps, so the device profile has none");
            *size = 0;
        }
    }
}

/* Weak, as a link that is given the flags twice takes this file twice. */
__attribute__((weak, visibility("default"))) int
__llvm_write_custom_profile(const char *target, uint8_t *records, uint8_t *records_end,
                            uint8_t *counters, uint8_t *counters_end, uint8_t *sixth,
                            uint8_t *seventh, uint8_t *eighth, ...) {
    pt_module module = {.records = between(records, records_end),
                        .counters = between(counters, counters_end),
                        .names = between(sixth, seventh)};
    const pt_any_u64 *version = (const pt_any_u64 *)eighth;
    if (!is_version(eighth)) {
        va_list rest;
        va_start(rest, eighth);
        module.uniform_counters = module.names;
        module.names = between(eighth, va_arg(rest, const uint8_t *));
        version = va_arg(rest, const uint64_t *);
        va_end(rest);
    }
    if (!module.records.size)
        return 0;

    int error_number = errno, status = -1;
    const char *failure = complete(&module, version ? *version : __llvm_profile_get_version());
    if (failure) {
        pt_runtime_warn("the profile of device %s was not written: %s", target, failure);
    } else {
        drop_bitmaps(&module);
        status = pt_save_device_profiles(&module, 1, target);
    }
    errno = error_number;
    return status;
}
