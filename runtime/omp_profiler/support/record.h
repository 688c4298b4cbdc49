/* This process's record file; see format/map_record.h. Everything here needs the session's lock. */
#ifndef PT_OMP_PROFILER_RECORD_H
#define PT_OMP_PROFILER_RECORD_H

#include "format/map_record.h"

#include <stdbool.h>
#include <stddef.h>

/* NULL until the record is open. */
extern pt_maps_header *pt_record;

bool pt_record_open(const char *folder, uint64_t now);

/*
 * After a fork, gives the child a file of its own at the same addresses. It has the parent's
 * entries with their counts at zero. The rows are left for the table to rewrite.
 */
bool pt_record_separate(const char *folder, uint64_t now);

/* Appends `size` bytes of `contents`, or of zeros, and then `text` if any. NULL on failure. */
void *pt_record_add(pt_maps_entry_type type, const void *contents, size_t size, const char *text);

#endif
