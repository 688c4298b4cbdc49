/* Folding adds up the segments of each binary, in a new file that is renamed over the old. */
#ifndef PT_HOSTED_FILE_FOLD_H
#define PT_HOSTED_FILE_FOLD_H

#include "hosted/file/destination.h"
#include "hosted/module/description.h"

/* Adds counts from memory: by folding where the file is free, and otherwise as new segments. */
PT_INTERNAL pt_status pt_add_to_file(pt_destination *destination, const pt_process_id *self,
                                     const pt_counts *sets, size_t set_count);

/*
 * If nobody counts in the file, leaves one segment with packed values for each binary. With
 * `drop_if_blank` the module's own goes if nothing has run in it, and so does a file without any.
 */
PT_INTERNAL void pt_tidy_file(pt_destination *destination, const pt_process_id *self,
                              const pt_description *module, bool drop_if_blank);

/* Makes sure that there is a profile, for a program that has nothing to count. */
PT_INTERNAL pt_status pt_touch_file(pt_destination *destination, const pt_process_id *self,
                                    const pt_module *module);

/* For the holder of a file's only segment, which counts no more but still has it mapped. */
PT_INTERNAL pt_status pt_park_own_slots(pt_destination *destination, const pt_process_id *self,
                                        const pt_description *module, pt_file_id file);

#endif
