/* Adding one in-memory profile to another. */
#ifndef PT_PROFILE_COMBINE_H
#define PT_PROFILE_COMBINE_H

#include "profile/profile.h"

typedef enum {
    PT_CONFLICT_OVERFLOW,      /* a sum stopped at PT_COUNT_MAX */
    PT_CONFLICT_COUNTER_COUNT, /* one name and hash came with different numbers of counters */
    PT_CONFLICT_BITMAP_SIZE,
    PT_CONFLICT_SITE_COUNT,
    PT_CONFLICT_KIND_COUNT,
} pt_conflict_kind;

/* How many functions had one kind of trouble, and the first of them by name. */
typedef struct {
    size_t count;
    char *function;
    uint32_t input; /* from 1, where it overflowed or had data that was dropped; 0 if unknown */
} pt_conflict;

/* Zero it before use. */
typedef struct {
    pt_conflict of[PT_CONFLICT_KIND_COUNT];
} pt_conflicts;

void pt_conflicts_free(pt_conflicts *conflicts);

/*
 * Adds `addend`, times `weight`, to `sum`, copying what it needs. Fails without changing `sum` if
 * their kinds of instrumentation do not mix. Call pt_profile_settle after the last addition.
 */
pt_error *pt_profile_add(pt_profile *sum, const pt_profile *addend, uint64_t weight);

/* The same with weight 1, but frees `addend`, and takes over its memory if that saves work. */
pt_error *pt_profile_absorb(pt_profile *sum, pt_profile *addend);

/*
 * The same without copying. `sum` keeps all of the memory, even of functions that it had already.
 */
pt_error *pt_profile_adopt(pt_profile *sum, pt_profile *addend);

/* Adds one function to the one of `sum` that is called `name` and has the same hash. */
pt_error *pt_profile_add_as(pt_profile *sum, pt_string name, uint64_t name_md5,
                            const pt_function *addend, uint64_t weight);

/* Adds `addend` to `function`, which belongs to `profile`. False if out of memory. */
bool pt_function_add(pt_profile *profile, pt_function *function, const pt_function *addend,
                     uint64_t weight);

/* Adds as many little-endian counters as `function` has. Neither side is marked hot or warm. */
void pt_function_add_stored(pt_function *function, const uint8_t *counters, uint64_t weight,
                            uint32_t input);

/* Adds all but the functions: flags, binary ids, vtable names and traces. */
pt_error *pt_profile_add_metadata(pt_profile *sum, const pt_profile *addend);

/* Puts a sum in its one canonical form, and notes its conflicts in `conflicts`. */
pt_error *pt_profile_settle(pt_profile *sum, pt_conflicts *conflicts);

/* These flags change what a function's counters mean, yet one file has one setting of each. */
#define PT_KIND_FLAGS                                                                              \
    (PT_VARIANT_IR | PT_VARIANT_ENTRY_ONLY | PT_VARIANT_ONE_BYTE | PT_VARIANT_ENTRY_FIRST |        \
     PT_VARIANT_LOOP_ENTRIES)

/* NULL if the variants mix. `other_name` is how the error refers to the profile with `other`. */
pt_error *pt_check_kinds_mix(uint64_t variant, uint64_t other, const char *other_name);

/* A raw or text file may list one function many times: once for each module or run in it. */

/*
 * If `*profile` repeats a name and hash, fills the empty `storage` with a copy in which the repeats
 * are added up, and points `*profile` at that.
 */
pt_error *pt_without_repeats(const pt_profile **profile, pt_profile *storage);

#endif
