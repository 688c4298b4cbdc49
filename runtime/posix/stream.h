/* Destinations that cannot be mapped or renamed: devices, pipes, the program's FILE and buffers. */
#ifndef PT_POSIX_STREAM_H
#define PT_POSIX_STREAM_H

#include "posix/counts.h"

#include <stdio.h>

/* An ordinary profile, without a tag or alignment. */
int pt_write_counts(const pt_counts *counts, pt_sink *sink);

bool pt_is_special_file(const char *path);
int pt_write_to_special_file(const char *path, const pt_counts *counts);

/* With `merge`, adds to a profile of the same functions that the file has. May change `counts`. */
int pt_write_to_file_object(FILE *file, bool merge, pt_counts *counts);

/* Steps to the next profile in `rest` that has the functions of `module`. */
bool pt_next_matching_profile(pt_range *rest, const pt_module *module, pt_counts *profile);

#endif
