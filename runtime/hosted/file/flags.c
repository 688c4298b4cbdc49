#include "hosted/file/flags.h"

/* The part of a segment that has flags. */
typedef struct {
    pt_range bytes;
    size_t offset;
    pt_module module;
} flag_copy;

static pt_status read_flags(flag_copy *copy, pt_os_file file, const pt_segment *segment,
                            const pt_module *own) {
    copy->offset = pt_counters_have_flags(own) ? segment->counters_at : segment->bitmaps_at;
    if (segment->stated.counters_size != own->counters.size ||
        segment->stated.bitmaps_size != own->bitmaps.size)
        return PT_DAMAGED;
    PT_CHECK(pt_os_allocate(&copy->bytes, segment->bitmaps_at + own->bitmaps.size - copy->offset));
    copy->module = *own;
    copy->module.counters.begin = pt_counters_have_flags(own) ? copy->bytes.begin : NULL;
    copy->module.bitmaps.begin = copy->bytes.begin + (segment->bitmaps_at - copy->offset);
    return pt_os_read(file, copy->bytes.begin, copy->bytes.size, copy->offset);
}

/* The keeper is written first, so a kill leaves a flag in both at worst. */
static pt_status hand_over(pt_os_file file, const flag_copy *from, flag_copy *to,
                           const pt_segment *keeper, const pt_module *own) {
    PT_CHECK(read_flags(to, file, keeper, own));
    pt_move_flags(&to->module, &from->module);
    PT_CHECK(pt_os_write(file, to->bytes.begin, to->bytes.size, to->offset));
    return pt_os_write(file, from->bytes.begin, from->bytes.size, from->offset);
}

pt_status pt_hand_over_flags(pt_os_file file, const pt_segment *segment, const pt_segment *keeper,
                             const pt_module *own) {
    if (!pt_has_flags(own))
        return PT_OK;
    flag_copy from = {0};
    flag_copy to = {0};
    pt_status status = read_flags(&from, file, segment, own);
    if (!status && !pt_flags_are_blank(&from.module))
        status = keeper ? hand_over(file, &from, &to, keeper, own) : EEXIST;
    pt_os_release(&from.bytes);
    pt_os_release(&to.bytes);
    return status;
}
