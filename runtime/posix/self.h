/* What this copy of the runtime knows about its own module. Constant once it is prepared. */
#ifndef PT_POSIX_SELF_H
#define PT_POSIX_SELF_H

#include "posix/counts.h"
#include "posix/image.h"

typedef struct {
    pt_image image;
    pt_counts sections;    /* the module with its own sections, and slotted values beside them */
    pt_module with_sites;  /* just the records that have value sites, which are few */
    pt_range empty_values; /* packed */
    unsigned slot_count;   /* per site of calls */
    uint8_t site_array_at; /* in a record. The array holds each site's offset in slotted values */

    /* The whole sections. Those in `sections` leave out the link's padding. */
    pt_range counter_section;
    pt_range bitmap_section;
    bool sections_are_mappable;
} pt_self_description;

extern pt_self_description pt_self;

/* Fills in pt_self on the first call. False if there is nothing to count, or no way to. */
bool pt_prepare_self(void);

#define PT_DEFAULT_PATTERN "default.profraw"

/* LLVM_PROFILE_FILE, or else the pattern that the compiler was given, or else the default. */
const char *pt_usual_pattern(void);

/*
 * Defined by the header that `proftally flags --compile` forces on each source file: the calling
 * thread's copy of what instrumented code adds to the address of each counter, or of each bitmap.
 */
extern intptr_t *pt_thread_bias(int of_bitmaps) __attribute__((weak, visibility("hidden")));

static inline bool pt_threads_count_privately(void) {
    return pt_is_defined(&pt_self.image, (uintptr_t)pt_thread_bias);
}

#endif
