/* A host copy of one code object's profile on one device. */
#ifndef PT_HIP_SNAPSHOT_H
#define PT_HIP_SNAPSHOT_H

#include "core/module.h"
#include "device/hip/memory.h"

/* The functions that return text give NULL on success, and otherwise the cause of the failure. */

const char *pt_read_table(pt_device_memory *memory, const void *address, pt_offload_table *table);

/* Fills a zeroed `copy`, which needs pt_free_snapshot either way. */
const char *pt_take_snapshot(pt_device_memory *memory, const pt_offload_table *table,
                             pt_module *copy);
void pt_free_snapshot(pt_module *copy);

/* The counts of a code object that have been saved already, as a list with one item per device. */
typedef struct pt_saved_counts pt_saved_counts;

/* Takes the saved counts out of `copy`, and remembers its full counts as saved. */
const char *pt_keep_new_counts(pt_saved_counts **saved, int device, const pt_module *copy);
void pt_free_saved_counts(pt_saved_counts *saved);

#endif
