/*
 * A profile file is a sequence of segments. Each is a complete raw profile, which every reader
 * adds to the others, and has a tag in the padding before its counters. A mappable one is:
 *
 *     header, build id, records, tag | counters | bitmaps | room | names, vtables | values
 *
 * with a page boundary at each bar. The names and values are its tail.
 *
 * A file is valid at every instant. Whatever is being written lies in the padding of a profile:
 * of the segment itself, or of an empty one called a cover. One small write to a header, which a
 * kill cannot split, then makes it count.
 */
#ifndef PT_POSIX_SEGMENT_H
#define PT_POSIX_SEGMENT_H

#include "posix/counts.h"

typedef struct {
    uint64_t offset; /* in the segment */
    uint64_t values_size;
    uint64_t slot_count; /* 0 for packed values */
} pt_tail;

typedef struct {
    uint64_t magic;
    uint64_t identity; /* of the binary */
    uint64_t owner;    /* the last process to count here; 0 in a pool */
    pt_tail tails[2];  /* the one that the header points to is in force */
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
    bool mappable;
    unsigned slot_count;
    pt_tag tag;
    struct { /* by the header of a segment that was read */
        uint64_t version;
        size_t records_size;
        size_t counters_size;
        size_t bitmaps_size;
        uintptr_t counters_delta;
    } stated;
} pt_segment;

typedef enum { PT_FOUND_SEGMENT, PT_FOUND_END, PT_FOUND_OTHER_DATA } pt_found;

/* Finds the next segment at or after `offset`, past zeros and covers. */
pt_found pt_read_segment(int descriptor, size_t file_size, size_t offset, pt_segment *segment);

typedef struct {
    bool mappable;
    unsigned slot_count; /* 0 keeps the values packed */
    bool blank;          /* write blank counters and bitmaps, whatever the counts are */
    uint64_t owner;
} pt_segment_style;

/* Appends to a file of `file_size` bytes. After a failure the caller cuts it back to that size. */
int pt_append_segment(int descriptor, size_t file_size, const pt_counts *counts,
                      pt_segment_style style, pt_segment *segment);

/*
 * Whether the segment is undamaged: its header, records and names are exactly the module's. Of a
 * large module each call compares a part, which depends on `seed`.
 */
bool pt_segment_matches(int descriptor, const pt_segment *segment, const pt_module *module,
                        size_t seed);

/* Reads the values, and checks them against the module's records. ENODATA if they do not fit. */
int pt_read_values(int descriptor, const pt_segment *segment, const pt_module *module,
                   pt_range *values);

/*
 * These two change the form of the values of a file's last segment, which is mappable, without
 * rewriting the rest. `with_sites` needs only the module's records that have value sites. Packing
 * gives ENOSPC if the result does not fit in the room.
 */
int pt_unpack_segment(int descriptor, pt_segment *segment, const pt_module *module,
                      const pt_module *with_sites, unsigned slot_count);
int pt_pack_segment(int descriptor, pt_segment *segment, const pt_module *module,
                    const pt_module *with_sites);

int pt_write_tag(int descriptor, const pt_segment *segment);

#endif
