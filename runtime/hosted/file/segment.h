/*
 * A profile file is a sequence of segments. Each is a complete raw profile, which every reader
 * adds to the others, and has a tag in the padding before its counters. A mappable one is:
 *
 *     header, build id, records, tag | counters | bitmaps | room | names, vtables | values
 *
 * with a page boundary at each bar. The names and values are its tail. While it is counted in, the
 * values are slotted. A clean exit puts a packed tail in the room, and either cuts the slotted one
 * off or parks it: the last packed block is stretched over it, so that readers step past it.
 *
 * A file is valid at every instant. Whatever is being written lies in the padding of a profile:
 * of the segment itself, or of a placeholder. One small write to a header, which a kill cannot
 * split, then makes it count. docs/runtime-design.md has each step.
 */
#ifndef PT_HOSTED_FILE_SEGMENT_H
#define PT_HOSTED_FILE_SEGMENT_H

#include "hosted/module/counts.h"

/* What a function here gives for contents that make no sense, as opposed to a failure to read. */
enum { PT_DAMAGED = EILSEQ };

enum {
    PT_LEASE_HELD = 1,
    PT_LEASE_SHARED = 2,     /* with children of the holder, whose ids are not known */
    PT_LEASE_MARK_LASTS = 4, /* as long as anybody has the segment mapped */
    PT_LEASE_REMOTE = 8,     /* the holder reaches the file over a network */
};

/* Who counts in a segment, or was the last to count in it or write it. */
typedef struct {
    pt_aligned_u64 flags;
    pt_process_id holder;
    uint64_t start_time; /* the holder's; 0 in a pool */
    uint64_t run_time;   /* the processor time that it had used at its end; 0 if unknown */
} pt_lease;

typedef struct {
    uint64_t offset; /* in the segment */
    uint64_t values_size;
    uint32_t slot_count; /* 0 for packed values */
    uint32_t stretch;    /* bytes after them that their last block covers, if slots are parked */
} pt_tail;

typedef struct {
    uint64_t magic;
    uint64_t identity; /* of the binary */
    pt_tail tails[2];  /* the one that the header points to is in force */
    pt_lease lease;
} pt_tag;

/* Offsets are in the file. */
typedef struct {
    size_t start;
    size_t counters_at;
    size_t bitmaps_at;
    size_t room_at; /* the end of the bitmaps' last page */
    size_t tail_at;
    size_t values_at;
    size_t end;
    bool is_mappable;
    unsigned slot_count;
    unsigned parked_slot_count;
    pt_tag tag;
    struct { /* by the header of a segment that was read */
        uint64_t version;
        size_t records_size;
        size_t counters_size;
        size_t bitmaps_size;
        uintptr_t counters_delta;
    } stated;
} pt_segment;

/* Whether the module could count in it. */
static inline bool pt_is_segment_for(const pt_segment *segment, const pt_counts *own) {
    return segment->tag.identity == own->identity && segment->is_mappable;
}

typedef enum {
    PT_FOUND_END,
    PT_FOUND_SEGMENT,
    PT_FOUND_FOREIGN_PROFILE, /* such as one that LLVM's runtime appended */
    PT_FOUND_JUNK,
} pt_found;

/* Finds what comes at or after `offset`, past zeros and placeholders. */
PT_INTERNAL pt_status pt_read_segment(pt_os_file file, size_t file_size, size_t offset,
                                      pt_segment *segment, pt_found *found);

typedef struct {
    bool is_mappable;
    unsigned slot_count; /* 0 keeps the values packed */
    bool is_blank;       /* write blank counters and bitmaps, whatever the counts are */
    pt_lease lease;
} pt_segment_style;

/* Appends to a file of `file_size` bytes. After a failure the caller cuts it back to that size. */
PT_INTERNAL pt_status pt_append_segment(pt_os_file file, size_t file_size, const pt_counts *counts,
                                        pt_segment_style style, pt_segment *segment);

/* Makes an empty file a valid profile of nothing, in the module's version. */
PT_INTERNAL pt_status pt_write_empty_profile(pt_os_file file, const pt_module *module);

/* Makes an empty file a profile of nothing, which holds these bytes of another in its padding. */
PT_INTERNAL pt_status pt_write_hidden_copy(pt_os_file file, uint64_t version, pt_os_file original,
                                           size_t size);

/*
 * Gives a file the segments of another, for a system that cannot rename that over it. At every
 * instant it holds either the old counts or the new.
 */
PT_INTERNAL pt_status pt_replace_contents(pt_os_file file, size_t file_size, uint64_t version,
                                          pt_os_file other, size_t size);

/*
 * PT_DAMAGED unless the segment's header, records and names are exactly the module's. Of a large
 * module each call compares a part, which depends on `seed`.
 */
PT_INTERNAL pt_status pt_check_segment(pt_os_file file, const pt_segment *segment,
                                       const pt_counts *own, size_t seed);

/*
 * Allocates the values, in packed form, and checks them against the module's records, which must
 * all have sites. Of a segment with parked slots it reads those.
 */
PT_INTERNAL pt_status pt_read_values(pt_os_file file, const pt_segment *segment,
                                     const pt_module *module, pt_range *packed);

/*
 * These two change the form of the values of a file's last segment, which is mappable, without
 * rewriting the rest. Packing gives ENOSPC if the result does not fit in the room.
 */
PT_INTERNAL pt_status pt_unpack_segment(pt_os_file file, pt_segment *segment,
                                        const pt_module *module, pt_range packed,
                                        unsigned slot_count);
PT_INTERNAL pt_status pt_pack_segment(pt_os_file file, pt_segment *segment, const pt_module *module,
                                      pt_range packed);

/*
 * The same without changing the file's size, which costs a short run more than all the rest.
 */
PT_INTERNAL pt_status pt_park_slots(pt_os_file file, pt_segment *segment, const pt_module *module,
                                    pt_range packed);
PT_INTERNAL pt_status pt_unpark_slots(pt_os_file file, pt_segment *segment,
                                      const pt_module *module);

PT_INTERNAL pt_status pt_write_tag(pt_os_file file, const pt_segment *segment);

#endif
