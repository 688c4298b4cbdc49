/* What is on each device. Everything here needs the session's lock. */
#ifndef PT_OMP_PROFILER_TABLE_H
#define PT_OMP_PROFILER_TABLE_H

#include "catalog.h"
#include "tree.h"

#include <stddef.h>

enum { PT_DEVICE_LIMIT = 1024, PT_REMEMBERED_IDENTITIES = 4 };

typedef struct pt_row pt_row;

typedef struct {
    uint32_t number;
    pt_maps_device *record;
    pt_maps_timeline *timeline;
    pt_node *by_host, *by_address, *retired;
    pt_row *spare_rows;
    uint64_t bytes;
    uint64_t kernel_clock; /* advances when a kernel starts and when one ends */
    uint64_t fetch_clock;  /* advances with each copy from the device */
    size_t block_count;
    uint64_t globals_generation; /* see globals.c */
    bool has_unplaced_globals;
} pt_device;

/* What is known of one stay on the device. */
typedef struct {
    pt_maps_row_state row;
    uintptr_t base;   /* a pointer from here up to the host address also finds the mapping */
    uint64_t bytes;   /* allocated, padding included */
    uint32_t entered; /* the references that the program has taken and not dropped */
    uint64_t creator; /* the call that made it */
    pt_variable_usage *owner; /* NULL if nothing was allocated */
    uint64_t ticks;           /* spent allocating */
    uint64_t kernel_clock;    /* when it was allocated */
    uint64_t fetch_clock;
    bool counted;   /* the reference of its creator, which it starts with, has been met */
    bool reachable; /* kernels have been given a way to it */
    bool escaped;   /* the host has its device address, so any library may use it */
    bool inherited; /* from the parent process */
    bool repeated;  /* its allocation counts as waste */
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

/* Adds the device if it is new. NULL on failure. */
pt_device *pt_table_device(uint32_t number);

/* NULL if the device has not been used. */
pt_device *pt_table_known_device(uint32_t number);

/* Notes the type that OMPT gives a device. Needs no lock. */
void pt_table_name_device(uint32_t number, const char *type);

/*
 * Adds a mapping, which may be a retired one come back. `allocation` is where it starts on the
 * device, or zero. NULL on failure.
 */
pt_mapping *pt_table_add(pt_device *device, const pt_variable *variable, const pt_stay *stay,
                         uintptr_t allocation);

/* Gives a mapping the device address that it lacked. */
void pt_table_place(pt_mapping *mapping, uintptr_t address);

/* Takes the mapping out of the table, since other threads may now reuse its addresses. */
void pt_table_remove(pt_mapping *mapping);

/* Ends the life of a removed mapping. */
void pt_table_retire(pt_mapping *mapping);

/* Call it after changing a mapping's reference counts. */
void pt_table_publish(const pt_mapping *mapping);

/* If `site` has raised the device's peak and nothing was freed since, takes the table anew. */
void pt_table_retake_peak(pt_device *device, const pt_site *site);

/* The mapping that libomptarget finds for a host range. `partly` accepts a mere overlap. */
pt_mapping *pt_table_find(const pt_device *device, uintptr_t host, uint64_t size, bool partly);

pt_mapping *pt_table_find_address(const pt_device *device, uintptr_t address);

/* For a forked child, and for the end of the process. */
void pt_table_inherit(void);
void pt_table_exit(void);

#endif
