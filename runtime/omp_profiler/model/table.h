/* What is on each device. Everything here needs the session's lock. */
#ifndef PT_OMP_PROFILER_TABLE_H
#define PT_OMP_PROFILER_TABLE_H

#include "model/mapping.h"

/* Adds the device if it is new. NULL on failure. */
pt_device *pt_table_device(uint32_t number);

/* NULL if the device has not been used. */
pt_device *pt_table_known_device(uint32_t number);

/* What is known of a device before its first use, and goes into its record then. */
typedef struct {
    char type[48]; /* as OMPT gives it */
    bool estimated;
    pt_maps_rate rates[PT_DIRECTIONS];
} pt_device_traits;

/* `number` must be below PT_DEVICE_LIMIT. Needs no lock while the device is not ready. */
pt_device_traits *pt_table_traits(uint32_t number);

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

/* Puts a row in the record, without a mapping behind it, and takes it out. NULL on failure. */
pt_row *pt_table_show_row(pt_device *device, const pt_maps_row_state *state);
void pt_table_hide_row(pt_device *device, pt_row *slot);

/* Call it after changing a mapping's reference counts. */
void pt_table_publish(const pt_mapping *mapping);

/* If `site` has raised the device's peak and nothing was freed since, takes the table anew. */
void pt_table_retake_peak(pt_device *device, const pt_site *site);

/* The mapping that libomptarget finds for a host range. `partly` accepts a mere overlap. */
pt_mapping *pt_table_find(const pt_device *device, uintptr_t host, uint64_t size, bool partly);

/* The retired mapping that would come back for this host range, or NULL. */
pt_mapping *pt_table_find_retired(const pt_device *device, uintptr_t host, uint64_t size);

pt_mapping *pt_table_find_address(const pt_device *device, uintptr_t address);

/* For a forked child, and for the end of the process. */
void pt_table_inherit(void);
void pt_table_exit(void);

#endif
