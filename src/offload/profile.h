/* What one run of `proftally offload` recorded, over all of its processes. */
#ifndef PT_OFFLOAD_PROFILE_H
#define PT_OFFLOAD_PROFILE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "base/vector.h"
#include "format/map_record.h"

/* A text that is not known reads "unknown", and a number is zero. */
typedef struct {
    const char *name; /* of a variable, or of the function around a construct */
    const char *file;
    uint32_t line;
    uint32_t column;
} pt_offload_place;

/* One declaration, whichever of its sections are mapped. Times are in ticks throughout. */
typedef struct {
    pt_offload_place place;
    const char *stem; /* the name without subscripts */
    pt_maps_amount activity[PT_ACTIVITY_KINDS];
} pt_offload_variable;

/* A variable as one clause writes it. */
typedef struct {
    const char *expression;
    pt_offload_variable *variable;
} pt_offload_item;

typedef struct {
    pt_offload_place place;
    pt_site_kind kind;
    bool is_data_region; /* one directive both enters and exits */
    uint64_t calls;
    uint64_t exits;   /* how many of the calls left data */
    uint64_t running; /* calls that never returned */
    uint64_t ticks;
    pt_maps_amount activity[PT_ACTIVITY_KINDS];
} pt_offload_construct;

/* The kinds of pt_waste_kind, and one that only the final table shows. */
enum { PT_WASTE_LEAKED = PT_WASTE_KINDS };

typedef struct {
    unsigned cause;
    pt_offload_item item;
    const pt_offload_construct *construct;
    pt_maps_amount wasted;
    uint64_t presumed; /* how many of these copies were not checked at their destination */
    /* Over all processes and devices, since they share the source that a remedy changes. */
    uint64_t operations; /* of the wasted kind, whether wasted or not */
    bool refuted;
    bool allocates;     /* the construct also gives the variable its device memory */
    bool is_never_used; /* no kernel could use that memory, so removing it is the whole remedy */
} pt_offload_finding;

typedef struct {
    pt_maps_row_state row;
    pt_offload_item item;
    const pt_offload_construct *construct; /* that made it; NULL for a global */
} pt_offload_mapping;

/* libomptarget's table by host address, then the device's other memory. */
typedef PT_VECTOR(pt_offload_mapping) pt_offload_table;

/* When one finding's waste happened on one device. */
typedef struct {
    pt_offload_finding finding; /* a key for pt_offload_rank_of */
    const pt_maps_waste_timeline *timeline;
} pt_offload_waste_timeline;

/* Where the times of a device's copies and kernels come from. */
typedef enum { PT_TIMES_HOST, PT_TIMES_ESTIMATED, PT_TIMES_TRACED } pt_offload_times;

typedef struct {
    uint32_t number;
    const char *type;
    bool inferred;
    pt_offload_times times;
    pt_maps_rate rates[PT_DIRECTIONS];
    uint64_t peak_bytes;
    uint64_t peak_epoch;                        /* see pt_maps_row */
    const pt_offload_construct *peak_construct; /* may be NULL */
    pt_offload_table at_peak, at_end;
    const pt_maps_timeline *timeline; /* may be NULL */
    PT_VECTOR(pt_offload_waste_timeline) waste_timelines;
} pt_offload_device;

typedef struct {
    pt_offload_construct *construct;
    uint32_t device;
    double ticks_per_kernel;
    bool traced;
} pt_offload_site;

typedef struct {
    pt_maps_header header;
    PT_VECTOR(pt_offload_device) devices; /* by number */
    PT_VECTOR(const pt_maps_event *) events;

    /* What the numbers in events and timelines stand for. */
    PT_VECTOR(pt_offload_site) sites;
    PT_VECTOR(pt_offload_item) items;
} pt_offload_process;

/* Zero-initialise, set the first two, add the records, then finish. */
typedef struct {
    double nanoseconds_per_tick;
    double seconds; /* that the command took */
    PT_VECTOR(pt_offload_process) processes;
    PT_VECTOR(pt_offload_variable *) variables;   /* when finished, the costliest first */
    PT_VECTOR(pt_offload_construct *) constructs; /* likewise */
    PT_VECTOR(pt_offload_finding) findings;       /* likewise */
    pt_maps_amount activity[PT_ACTIVITY_KINDS];
    uint64_t wasted_ticks;         /* of all findings, two of which may name the same operation */
    PT_VECTOR(const char *) notes; /* sentences on what the profile lacks, and why */

    bool lacks_debug_info;
    pt_map variable_index, construct_index, finding_index;
    pt_arena arena;
} pt_offload_profile;

/* `record` must outlive the profile and be aligned to 8 bytes. */
pt_error *pt_offload_add_record(pt_offload_profile *profile, pt_bytes record);

/* Adds every record in the folder. One that cannot be read becomes a note. */
pt_error *pt_offload_add_folder(pt_offload_profile *profile, const char *folder);

pt_error *pt_offload_finish(pt_offload_profile *profile);
void pt_offload_free(pt_offload_profile *profile);

/* Adds a note, unless the profile has it already. */
PT_PRINTF(2) pt_error *pt_offload_note(pt_offload_profile *profile, const char *format, ...);

/* "target update", "omp_target_alloc" and so on. */
const char *pt_offload_construct_kind(const pt_offload_construct *construct);

/* How often the construct was reached. */
uint64_t pt_offload_executions(const pt_offload_construct *construct);

static inline void pt_offload_add_amount(pt_maps_amount *sum, pt_maps_amount part) {
    sum->count = pt_saturating_add(sum->count, part.count);
    sum->bytes = pt_saturating_add(sum->bytes, part.bytes);
    sum->ticks = pt_saturating_add(sum->ticks, part.ticks);
}

/* A count of ticks that was worked out, and may be out of range in a damaged record. */
static inline uint64_t pt_offload_ticks(double ticks) {
    return ticks < 0x1p63 ? (uint64_t)(ticks + 0.5) : INT64_MAX;
}

static inline double pt_offload_seconds(const pt_offload_profile *profile, uint64_t ticks) {
    return (double)ticks * profile->nanoseconds_per_tick / 1e9;
}

#endif
