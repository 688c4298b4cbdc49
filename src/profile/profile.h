/*
 * The one in-memory model of a profile. A zeroed pt_profile is an empty one. Everything that it
 * points to lives in its arena. Any number of threads may read a profile that none is changing.
 */
#ifndef PT_PROFILE_PROFILE_H
#define PT_PROFILE_PROFILE_H

#include "base/arena.h"
#include "base/error.h"
#include "base/map.h"
#include "base/sort.h"
#include "base/vector.h"
#include "format/variant.h"

#include <stdbool.h>
#include <stdint.h>

/* Sums stop here. The two values above it, as a first counter, mark a function as hot or warm. */
#define PT_COUNT_MAX (UINT64_MAX - 2)
#define PT_COUNT_PSEUDO_WARM (UINT64_MAX - 1)
#define PT_COUNT_PSEUDO_HOT UINT64_MAX

typedef struct {
    uint64_t value; /* a size, or the name MD5 of a function or vtable; 0 for an unknown target */
    uint64_t count;
} pt_value;

typedef struct {
    pt_value *values;
    uint32_t count;
    uint32_t capacity;
} pt_value_site;

typedef struct {
    uint64_t name_md5;
    uint64_t hash; /* of the function's structure */
    pt_string name;
    uint64_t *counters;   /* one-byte counters are widened to 0 or 1; timestamps are taken out */
    uint8_t *bitmap;      /* MC/DC test vectors */
    pt_value_site *sites; /* all kinds, one after another: see pt_function_sites */
    struct pt_uniformity *uniformity; /* GPU code only */
    uint32_t counter_count;
    uint32_t bitmap_size;
    uint32_t site_counts[PT_VALUE_KIND_COUNT];
    uint32_t next_of_name; /* see pt_profile_next_named */
    uint32_t input; /* while merging, from 1: the first that has it, or else that of a conflict */
    uint16_t hash_aliases; /* bit N: also findable with N in the hash's top bits; see
                              indexed/output_version.h */
    uint8_t conflicts;     /* while summing: one bit per pt_conflict_kind */
    bool sites_by_value;   /* while summing: each site is sorted by value, not by count */
} pt_function;

typedef struct {
    uint64_t md5;
    pt_string name;
    uint32_t first_function; /* see pt_profile_first_named */
    bool is_vtable;
} pt_symbol;

/* The order in which one run first called its functions. */
typedef struct {
    uint64_t weight;
    uint64_t *name_md5s;
    size_t length;
} pt_trace;

typedef enum { PT_FORM_MERGED, PT_FORM_RAW, PT_FORM_INDEXED, PT_FORM_TEXT } pt_profile_form;

typedef struct pt_profile {
    uint64_t variant;   /* PT_VARIANT_ flags; front-end instrumentation is the lack of _IR */
    bool kind_is_known; /* false until something says whether it is front-end or IR */
    pt_profile_form form;
    uint32_t version;   /* of the raw or indexed file that it was read from */
    uint32_t producers; /* which compilers may have made it: see indexed/output_version.h */

    PT_VECTOR(pt_function) functions; /* in file order when read; in no set order when merged */
    PT_VECTOR(pt_symbol) symbols;
    PT_VECTOR(pt_bytes) binary_ids;
    PT_VECTOR(pt_trace) traces;
    uint64_t traces_seen; /* of which `traces` is a sample */
    /* Set by a merge, so that another can go on with its sample: see trace_sample.h. */
    uint64_t *traces_stand_for;
    size_t trace_source_count;

    pt_map symbol_index;
    pt_map function_index;
    pt_arena arena;
} pt_profile;

/* The error for a profile of a kind that only LLVM reads: "sample", "memprof" or "contextual". */
pt_error *pt_foreign_profile_error(const char *kind);
bool pt_is_foreign_profile_error(const pt_error *error);

/* Leaves the profile empty and usable. */
void pt_profile_free(pt_profile *profile);

/* Empties the profile but keeps its memory, for reading another into it. */
void pt_profile_reset(pt_profile *profile);

/* About how many bytes the profile holds. */
size_t pt_profile_memory(const pt_profile *profile);

/* The first function with exactly this name and hash, or NULL. */
pt_function *pt_profile_find(const pt_profile *profile, uint64_t name_md5, uint64_t hash);

/*
 * The same for a hash taken from a binary. It also finds a front-end function that clang 21 and
 * clang 22 hash differently, whichever of the two hashes the profile holds.
 */
const pt_function *pt_profile_match(const pt_profile *profile, uint64_t name_md5, uint64_t hash);

/* All functions of one name, whatever their hashes, latest first. Each ends with NULL. */
pt_function *pt_profile_first_named(const pt_profile *profile, uint64_t name_md5);
pt_function *pt_profile_next_named(const pt_profile *profile, const pt_function *function);

/* The same from the name's symbol. */
static inline pt_function *pt_symbol_function(const pt_profile *profile, const pt_symbol *symbol) {
    return symbol->first_function ? &profile->functions.items[symbol->first_function - 1] : NULL;
}

/* NULL if no function or vtable has this MD5. */
const pt_symbol *pt_profile_symbol(const pt_profile *profile, uint64_t md5);

/* A loop over many names calls this for the one that it will look up PT_LOOK_AHEAD steps later. */
static inline void pt_profile_prefetch(const pt_profile *profile, uint64_t md5) {
    pt_map_prefetch(&profile->symbol_index, md5);
}

/* The name of a function or vtable; empty if unknown. */
pt_string pt_profile_name(const pt_profile *profile, uint64_t md5);

/* Makes room for this many functions and symbols in all. False if out of memory. */
bool pt_profile_reserve(pt_profile *profile, size_t function_count, size_t symbol_count);

/*
 * Finds or adds a symbol; NULL if out of memory. A new one keeps `name` without copying it, so the
 * text must be in the profile's arena, or outlive the profile.
 */
pt_symbol *pt_profile_add_symbol(pt_profile *profile, uint64_t md5, pt_string name);

/*
 * Appends a function without counters, even if its name and hash are there already. NULL if out of
 * memory. Earlier function pointers become invalid.
 */
pt_function *pt_profile_add_function(pt_profile *profile, pt_symbol *symbol, uint64_t hash);

/* The same for a finished function, whose name and counts are in the profile's arena. */
bool pt_profile_append(pt_profile *profile, const pt_function *function);

/* Removes the functions that `keep` rejects. False if out of memory. */
typedef bool pt_function_test(const void *context, const pt_function *function);
bool pt_profile_keep(pt_profile *profile, pt_function_test *keep, const void *context);

/* Copies `id` in. False if out of memory. */
bool pt_profile_add_binary_id(pt_profile *profile, pt_bytes id);

/* The first of the function's `site_counts[kind]` sites of one kind. */
static inline pt_value_site *pt_function_sites(const pt_function *function, pt_value_kind kind) {
    pt_value_site *sites = function->sites;
    for (unsigned earlier = 0; sites && earlier < (unsigned)kind; earlier++)
        sites += function->site_counts[earlier];
    return sites;
}

static inline size_t pt_function_site_total(const pt_function *function) {
    size_t total = 0;
    for (unsigned kind = 0; kind < PT_VALUE_KIND_COUNT; kind++)
        total += function->site_counts[kind];
    return total;
}

/* Whether the first counter is a hot or warm mark rather than a count. */
static inline bool pt_function_is_pseudo(const pt_function *function) {
    return function->counter_count && function->counters[0] > PT_COUNT_MAX;
}

static inline bool pt_function_is_context_sensitive(const pt_profile *profile,
                                                    const pt_function *function) {
    return (profile->variant & PT_VARIANT_IR) && (function->hash & PT_HASH_CONTEXT_SENSITIVE);
}

/* Adds `count` times `weight` to `*sum`. Returns true if that had to stop at `ceiling`. */
static inline bool pt_add_weighted(uint64_t *sum, uint64_t count, uint64_t weight,
                                   uint64_t ceiling) {
    uint64_t result;
    bool overflow = __builtin_mul_overflow(count, weight, &result) ||
                    __builtin_add_overflow(result, *sum, &result) || result > ceiling;
    *sum = overflow ? ceiling : result;
    return overflow;
}

/* The functions by name, then by hash. Each `value` is a position in the profile's functions. */
typedef PT_VECTOR(pt_keyed) pt_name_order;

pt_error *pt_order_by_name(const pt_profile *profile, pt_name_order *order);

/* A profile's `producers` has one bit for each format version among its inputs. */
static inline uint32_t pt_raw_producer(unsigned version) { return UINT32_C(1) << version; }

static inline uint32_t pt_indexed_producer(unsigned version) {
    return UINT32_C(1) << (16 + version);
}

#endif
