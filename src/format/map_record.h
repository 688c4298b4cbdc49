/*
 * The record that each process keeps for `proftally offload`: a header, then entries. The process
 * updates it in place through a shared mapping, so it is current whenever the process dies. It
 * never leaves the machine, so it has the machine's byte order and no older versions.
 *
 * An entry refers to a site, variable or usage by its position among the entries of that type.
 */
#ifndef PT_FORMAT_MAP_RECORD_H
#define PT_FORMAT_MAP_RECORD_H

#include <stdint.h>

#define PT_MAPS_MAGIC UINT64_C(0x317370616d7470ff)
#define PT_MAPS_NONE UINT32_MAX
#define PT_MAPS_INFINITE UINT32_MAX

/* The environment variables that hold the records' folder and, in decimal, the options below. */
#define PT_MAPS_FOLDER_VARIABLE "PROFTALLY_OFFLOAD_FOLDER"
#define PT_MAPS_OPTIONS_VARIABLE "PROFTALLY_OFFLOAD_OPTIONS"

enum {
    PT_MAPS_WITH_EVENTS = 1,
    PT_MAPS_WITH_TIMELINE = 2,
    PT_MAPS_WITH_CYCLES = 4, /* ticks come from the x86 time-stamp counter, not CLOCK_MONOTONIC */
};

enum {
    PT_MAPS_EXITED = 1,            /* the process ran its destructors */
    PT_MAPS_INCOMPLETE = 2,        /* recording stopped for want of memory or disk */
    PT_MAPS_UNKNOWN_ENTRIES = 4,   /* a table of offload entries had an unknown layout */
    PT_MAPS_UNKNOWN_ARGUMENTS = 8, /* so had a kernel's arguments */
    PT_MAPS_FOREIGN_LAUNCH = 16,   /* a kernel ran outside any construct that was understood */
    PT_MAPS_RAN_ON_HOST = 32,      /* a construct found no device */
};

typedef struct {
    uint64_t magic;
    uint64_t size; /* of the header and all finished entries */
    uint64_t start_ticks;
    uint32_t pid;
    uint32_t flags;
    uint32_t unknown_argument_version;
    char program[60];
} pt_maps_header;

typedef enum {
    PT_MAPS_PADDING,
    PT_MAPS_SITE,
    PT_MAPS_VARIABLE,
    PT_MAPS_USAGE,
    PT_MAPS_DEVICE,
    PT_MAPS_ROW,
    PT_MAPS_TIMELINE,
    PT_MAPS_EVENT,
    PT_MAPS_WASTE_TIMELINE,
} pt_maps_entry_type;

/* Precedes each of the structs below. Text that follows a struct ends with NUL. */
typedef struct {
    uint32_t type;
    uint32_t size; /* of what follows; a multiple of 8 */
} pt_maps_entry;

typedef enum {
    PT_SITE_TARGET,
    PT_SITE_ENTER_DATA,
    PT_SITE_EXIT_DATA,
    PT_SITE_UPDATE,
    PT_SITE_ALLOC, /* this and the later kinds are calls, known by their return address */
    PT_SITE_FREE,
    PT_SITE_MEMCPY,
    PT_SITE_ASSOCIATE,
    PT_SITE_OTHER_CALL,
    PT_SITE_KINDS,
} pt_site_kind;

typedef struct {
    uint64_t count;
    uint64_t bytes;
    uint64_t ticks;
} pt_maps_amount;

/* The operations whose times came from OMPT's tracing. Its ticks are nanoseconds. */
typedef pt_maps_amount pt_maps_traced;

typedef struct {
    uint64_t calls;
    uint64_t returns;
    uint64_t ticks;
    uint64_t launches;
    uint64_t kernel_ticks;
    pt_maps_traced traced_kernels;
} pt_maps_site_counts;

/* A construct or call, on one device. Its text is the location string, or the caller's file. */
typedef struct {
    uint32_t kind;
    uint32_t device;
    uint64_t code_address; /* of a call, as its file numbers it */
    pt_maps_site_counts counts;
} pt_maps_site;

typedef enum {
    PT_VARIABLE_ITEM,
    PT_VARIABLE_STRUCT,   /* the unnamed span of a struct's mapped members; the text names one */
    PT_VARIABLE_BLOCK,    /* what a call allocated */
    PT_VARIABLE_POINTERS, /* pointers that the runtime sets on the device */
    PT_VARIABLE_PACKED,   /* small firstprivate items, which the runtime sends as one */
    PT_VARIABLE_OTHER,    /* device memory that nothing is known about */
    PT_VARIABLE_KINDS,
} pt_variable_kind;

/* Its text is the item's name string. */
typedef struct {
    uint32_t kind;
    uint32_t site;      /* that allocated a block */
    uint32_t alias;     /* the item as which kernels receive a block */
    uint32_t ambiguous; /* blocks from this site go by several names */
} pt_maps_variable;

typedef enum {
    PT_ACTIVITY_TO_DEVICE,
    PT_ACTIVITY_FROM_DEVICE,
    PT_ACTIVITY_ALLOCATION,
    PT_ACTIVITY_KERNEL,
    PT_EVENT_FREE, /* only in traces; elsewhere its time counts as allocation */
    PT_EVENT_CONSTRUCT,
    PT_EVENT_KINDS,
} pt_activity;

enum { PT_DIRECTIONS = PT_ACTIVITY_FROM_DEVICE + 1, PT_ACTIVITY_KINDS = PT_ACTIVITY_KERNEL + 1 };

typedef enum {
    PT_WASTE_SENT_AGAIN,
    PT_WASTE_FETCHED_AGAIN,
    PT_WASTE_SENT_BACK,
    PT_WASTE_FETCHED_BACK,
    PT_WASTE_ALLOCATED_AGAIN,
    PT_WASTE_UNREAD_TRANSFER,
    PT_WASTE_UNUSED_ALLOCATION,
    PT_WASTE_KINDS,
} pt_waste_kind;

/* Scalars and the like. Their waste is reported only if it adds up to a noticeable time. */
enum { PT_SCALAR_SIZE = 64 };

/* Of the copies that repeated the last one's content: whether their destination still had it. */
typedef struct {
    uint64_t presumed;  /* not examined; counted as waste */
    uint64_t confirmed; /* examined and found unchanged; counted as waste */
    uint64_t refuted;   /* examined and found changed, so the copy was needed */
} pt_maps_evidence;

typedef struct {
    pt_maps_amount activity[PT_ACTIVITY_KINDS]; /* a kernel's time is only in its site */
    pt_maps_amount waste[PT_WASTE_KINDS];
    pt_maps_evidence evidence[PT_DIRECTIONS];
    pt_maps_traced traced[PT_DIRECTIONS];
} pt_maps_usage_counts;

/* What one site did with one variable. */
typedef struct {
    uint32_t site;
    uint32_t variable;
    pt_maps_usage_counts counts;
} pt_maps_usage;

/* A copy takes `latency` ticks, and `ticks` more for every PT_RATE_BYTES. Zero if unknown. */
enum { PT_RATE_BYTES = 2 << 20 };
typedef struct {
    uint64_t latency;
    uint64_t ticks;
} pt_maps_rate;

/* Its text is the device's type. */
typedef struct {
    uint32_t number;
    uint32_t inferred; /* OMPT was silent, so allocations and copies follow from the map clauses */
    uint64_t peak_bytes;
    uint64_t peak_epoch; /* see pt_maps_row */
    uint32_t peak_site;
    uint32_t estimated; /* the times of its copies and kernels follow from `rates` */
    pt_maps_rate rates[PT_DIRECTIONS];
} pt_maps_device;

typedef enum {
    PT_ROW_EMPTY,
    PT_ROW_MAPPED,
    PT_ROW_GLOBAL,
    PT_ROW_ASSOCIATED,
    PT_ROW_BLOCK,   /* this and the next are not in libomptarget's table */
    PT_ROW_PRIVATE, /* a kernel's private copy, or memory from a call that is not followed */
    PT_ROW_KINDS,
} pt_row_kind;

typedef struct {
    uint64_t host;
    uint64_t address; /* on the device; zero if unknown */
    uint64_t size;
    uint64_t since; /* when it was allocated, if there is a timeline */
    uint32_t dynamic_count;
    uint32_t hold_count;
    uint32_t variable;
    uint32_t site;
    uint32_t kind;
    uint32_t owed; /* this process has yet to release it */
} pt_maps_row_state;

/*
 * A slot in a device's mapping table. Copying the table at every new peak would take quadratic
 * time. Instead a peak only advances the device's epoch, and a row saves its state on its first
 * change after that. So the state at the peak is `saved` if the epochs are equal, and `now`
 * otherwise.
 */
typedef struct {
    uint64_t device;
    uint64_t saved_epoch;
    pt_maps_row_state now;
    pt_maps_row_state saved;
} pt_maps_row;

enum { PT_TIMELINE_SLICES = 512 };

typedef struct {
    uint64_t ticks;
    uint64_t longest; /* the most ticks that one operation added */
    uint32_t site;    /* of that operation */
    uint32_t variable;
} pt_maps_slice_activity;

typedef struct {
    pt_maps_slice_activity activity[PT_ACTIVITY_KINDS];
    uint64_t most_bytes; /* this and the next are set only if something happened */
    uint64_t last_bytes;
    uint64_t used;
} pt_maps_slice;

/* Equal slices of time from the header's start. When they run out, neighbours are joined. */
typedef struct {
    uint32_t device;
    uint32_t shift; /* a slice is 2^shift ticks long */
    pt_maps_slice slices[PT_TIMELINE_SLICES];
} pt_maps_timeline;

/*
 * When one kind of waste happened in one usage, in slices like a timeline's but of its own length.
 */
typedef struct {
    uint32_t usage;
    uint16_t kind;
    uint16_t shift;
    uint64_t ticks[PT_TIMELINE_SLICES];
} pt_maps_waste_timeline;

typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t bytes;
    uint64_t device_bytes; /* in use afterwards */
    uint32_t activity;
    uint32_t thread;
    uint32_t site;
    uint32_t variable;
} pt_maps_event;

#endif
