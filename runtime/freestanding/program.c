#include "freestanding/program.h"

#include "core/write.h"
#include "proftally/firmware.h"

extern uint8_t __build_id_start[] PT_MAY_BE_ABSENT, __build_id_end[] PT_MAY_BE_ABSENT;
extern uint8_t __start___llvm_prf_vnds[] PT_MAY_BE_ABSENT,
    __stop___llvm_prf_vnds[] PT_MAY_BE_ABSENT;

/* Instrumented objects refer to this to draw a runtime into the link. */
int __llvm_profile_runtime;

static pt_range between(uint8_t *start, const uint8_t *stop) {
    return (pt_range){start, (uintptr_t)stop - (uintptr_t)start};
}

pt_module *pt_firmware_first_part(void) {
    pt_module *part = pt_firmware_format();
    if ((uint8_t)part->version != part->format->version) /* PROFTALLY_LLVM_VERSION is wrong */
        return NULL;
    part->build_id = pt_find_build_id(between(__build_id_start, __build_id_end), 4);
    pt_module_find_sections(part);
    /* Where u64 needs only 4-byte alignment, the last record lacks its padding. */
    part->records.size = pt_round_up(part->records.size, 8);
    pt_module_set_deltas(part);

    /* A build for correlation has counters alone. */
    bool complete = part->counters.size && !part->records.size == !part->names.size;
    pt_firmware.registered = pt_firmware.next_registered && !(complete && part->records.size);
    if (!pt_firmware.registered)
        return complete ? part : NULL;
    part->records.begin = NULL;
    return pt_firmware_next_part();
}

pt_module *pt_firmware_next_part(void) {
    pt_module *part = &pt_firmware.part;
    return pt_firmware.registered && pt_firmware.next_registered(part) ? part : NULL;
}

bool pt_firmware_write(pt_sink *sink) {
    pt_module *part = pt_firmware_first_part();
    if (!part)
        return false;
    /* A block's size precedes its values, and the sink may itself be instrumented. */
    pt_firmware.values_busy = true;
    if (pt_firmware.registered)
        pt_firmware.write_registered(part, sink);
    else
        pt_write_profile(part, sink);
    pt_firmware.values_busy = false;
    return true;
}

pt_range pt_firmware_reserved_nodes(void) {
    return between(__start___llvm_prf_vnds, __stop___llvm_prf_vnds);
}

void __llvm_profile_reset_counters(void) {
    PT_FOR_EACH_PART(part) {
        pt_module_reset(part);
        if (pt_firmware.reset_values)
            pt_firmware.reset_values(part);
    }
    pt_firmware.dumps = 0;
}

/* Temporal profiles note the order in which functions first run. */
void __llvm_profile_set_timestamp(uint64_t *probe) {
    static uint32_t now;
    if (*probe == 0 || *probe == UINT64_MAX)
        *probe = ++now;
}
