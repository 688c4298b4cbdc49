/* Devices, and the mappings that are on them. */
#ifndef PT_OMP_PROFILER_MAPPING_H
#define PT_OMP_PROFILER_MAPPING_H

#include "model/catalog.h"
#include "support/tree.h"

#include <stddef.h>

enum { PT_DEVICE_LIMIT = 1024, PT_REMEMBERED_IDENTITIES = 4 };

/* A slot in the record. */
typedef struct pt_row {
    pt_maps_row *record;
    struct pt_row *next_spare;
} pt_row;

typedef struct {
    uint32_t number;
    pt_maps_device *record;
    pt_maps_timeline *timeline;
    pt_node *by_host, *by_address, *retired;
    pt_row *spare_rows;
    uint64_t bytes;
    uint64_t kernel_clock;     /* advances when a kernel starts and when one ends */
    uint64_t fetch_clock;      /* advances with each copy from the device */
    uint64_t new_kernel_clock; /* when a kernel last started for its first or second time */
    bool has_large_repeats;    /* a large copy has been wasted; see waste.h */
    size_t block_count;
    uint64_t globals_generation; /* see globals.c */
    bool has_unplaced_globals;
} pt_device;

/* What is known of one stay on the device. */
typedef struct {
    pt_maps_row_state row;
    uintptr_t base;     /* a pointer from here up to the host address also finds the mapping */
    uint64_t bytes;     /* allocated, padding included */
    uint32_t entered;   /* the references that the program has taken and not dropped */
    uint64_t creator;   /* the call that made it */
    const void *thread; /* an address that is peculiar to the thread of that call */
    pt_variable_usage *owner; /* NULL if nothing was allocated */
    uint64_t ticks;           /* spent allocating */
    uint64_t kernel_clock;    /* when it was allocated */
    uint64_t fetch_clock;
    bool counted;   /* the reference of its creator, which it starts with, has been met */
    bool reachable; /* kernels have been given a way to it */
    bool escaped;   /* the host has its device address, so any library may use it */
    bool inherited; /* from the parent process */
    bool repeated;  /* its allocation counts as waste */
    bool resent;    /* a copy to it was wasted */
    bool named;     /* a block that a kernel has received */
} pt_stay;

/* A mapping or block. After it is freed it is kept for a while, retired, in case it returns. */
typedef struct pt_mapping {
    pt_node by_host; /* also its node among the retired */
    pt_node by_address;
    struct pt_mapping *older, *newer; /* in the list of the live or of the retired */
    pt_device *device;
    const pt_variable *variable;
    pt_row *slot;
    uint64_t serial; /* changes when the struct begins another stay */
    pt_stay stay;

    /* These outlast a stay. */
    bool holds_pointers;                           /* the runtime has set pointers in it */
    struct pt_copied_range *ranges;                /* see waste.c */
    uint64_t identities[PT_REMEMBERED_IDENTITIES]; /* under which it was last allocated */
} pt_mapping;

#endif
