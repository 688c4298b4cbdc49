/* LLVM's buffer calls. */
#include "core/merge.h"
#include "core/pool.h"
#include "core/write.h"
#include "freestanding/program.h"
#include "proftally/firmware.h"

uint64_t __llvm_profile_get_magic(void) { return PT_RAW_MAGIC_NATIVE; }
uint64_t __llvm_profile_get_version(void) { return pt_firmware_format()->version; }

static bool has_value_sites(void) {
    PT_FOR_EACH_PART(part) {
        PT_FOR_EACH_RECORD(record, part) {
            if (pt_kinds_with_sites(part, record))
                return true;
        }
    }
    return false;
}

/*
 * New values may arrive between asking for the size and writing, so the size allows for a full
 * pool. Readers skip the zeros that make up the difference.
 */
uint64_t __llvm_profile_get_size_for_buffer(void) {
    pt_module *part = pt_firmware_format();
    pt_sink sink;
    sink.put = NULL;
    sink.size = 0;
    sink.status = 0;

    pt_firmware.values_busy = true; /* no hook may set `write_values` meanwhile */
    void (*write_values)(const pt_module *, pt_sink *) = part->write_values;
    part->write_values = NULL;
    pt_firmware_write(&sink);
    if (write_values)
        part->write_values = write_values;
    pt_firmware.values_busy = false;

    /* A node is larger than its tally, so the reserved nodes' own size is enough for theirs. */
    if (has_value_sites())
        sink.size += PROFTALLY_VALUE_NODES * sizeof(pt_value_count) +
                     pt_round_up(pt_firmware_reserved_nodes().size, 8);
    return sink.size;
}

int __llvm_profile_write_buffer(char *buffer) {
    pt_range room = {(uint8_t *)buffer, (size_t)__llvm_profile_get_size_for_buffer()};
    pt_sink sink = {pt_put_in_range, &room, 0, 0};
    if (!pt_firmware_write(&sink))
        return PROFTALLY_NO_SECTIONS;
    pt_sink_put_zeros(&sink, room.size);
    return sink.status;
}

/* Takes `size` bytes from the front of `range`. NULL if it has fewer. */
static const uint8_t *take_front(pt_range *range, size_t size) {
    if (size > range->size)
        return NULL;
    range->begin += size;
    range->size -= size;
    return range->begin - size;
}

static bool same_function(const pt_module *part, const uint8_t *a, const uint8_t *b) {
    const pt_any_u64 *ours = (const pt_any_u64 *)a, *theirs = (const pt_any_u64 *)b;
    if (ours[PT_RECORD_NAME_MD5 / 8] != theirs[PT_RECORD_NAME_MD5 / 8] ||
        ours[PT_RECORD_HASH / 8] != theirs[PT_RECORD_HASH / 8])
        return false;
    for (unsigned kind = 0; kind < part->format->value_kinds; kind++)
        if (pt_site_count(part, a, kind) != pt_site_count(part, b, kind))
            return false;
    return true;
}

/*
 * A profile of this program holds its parts one after another. Checks that, adding the counts on
 * the way if `add` is set, and finds the value data.
 */
static bool walk_profile(const char *bytes, uint64_t size, bool add, pt_range *values) {
    static pt_module profile;
    if (size > SIZE_MAX ||
        !pt_read_profile((pt_range){(uint8_t *)bytes, (size_t)size}, &profile, values) ||
        profile.version != __llvm_profile_get_version())
        return false;
    PT_FOR_EACH_PART(part) {
        if (!pt_firmware.registered && !pt_same_functions(part, &profile))
            return false;
        PT_FOR_EACH_RECORD(record, part) {
            const uint8_t *theirs = take_front(&profile.records, part->layout.size);
            if (!theirs || !same_function(part, record, theirs))
                return false;
        }
        const uint8_t *counters = take_front(&profile.counters, part->counters.size);
        const uint8_t *bitmaps = take_front(&profile.bitmaps, part->bitmaps.size);
        if (!counters || !bitmaps)
            return false;
        if (add) {
            pt_add_counters(part, part->counters.begin, counters, part->counters.size);
            pt_add_bitmaps(part->bitmaps.begin, bitmaps, part->bitmaps.size);
        }
    }
    return !profile.records.size && !profile.counters.size && !profile.bitmaps.size;
}

int __llvm_profile_check_compatibility(const char *profile, uint64_t size) {
    pt_range values;
    return !walk_profile(profile, size, false, &values);
}

int __llvm_profile_merge_from_buffer(const char *profile, uint64_t size) {
    pt_range values;
    if (__llvm_profile_get_version() & PT_VARIANT_TEMPORAL || /* times do not add up */
        !walk_profile(profile, size, false, &values))
        return 1;
    walk_profile(profile, size, true, &values);
    pt_firmware_merge_values(values);
    return 0;
}
