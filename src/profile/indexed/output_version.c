#include "profile/indexed/output_version.h"

#include "format/indexed.h"
#include "format/raw.h"
#include "profile/combine.h"
#include "profile/values.h"

enum {
    CODE_BITS = 6,
    LAST_STATEMENT_CODE = 33,
    /* This many hashes all look short by chance once in 65,536 programs. */
    CONVINCING_SHORT_HASHES = 4,
    /* Text says nothing of its compiler, and every clang since 12 reads this version. */
    VERSION_FOR_TEXT = 7,
    LAST_LONG_HASH_VERSION = PT_INDEXED_SHORT_HASH - 1,
};

typedef struct {
    size_t long_hashes;
    size_t short_hashes;
    bool bitmaps;
    bool vtables;
    bool uniformity;
} contents;

/* Whether a hash below 2^60 is an MD5, rather than statement codes or a number that was typed. */
static bool is_short_hash(uint64_t hash) {
    if (hash > PT_SHORT_HASH_MASK || hash >> 40 == 0)
        return false;
    for (; hash; hash >>= CODE_BITS) {
        uint64_t code = hash & ((1U << CODE_BITS) - 1);
        if (code == 0 || code > LAST_STATEMENT_CODE)
            return true;
    }
    return false;
}

static contents survey(const pt_profile *profile) {
    contents found = {0};
    bool front_end = !(profile->variant & PT_VARIANT_IR);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const pt_function *function = &profile->functions.items[i];
        found.long_hashes += front_end && function->hash > PT_SHORT_HASH_MASK;
        found.short_hashes += front_end && is_short_hash(function->hash);
        found.bitmaps |= function->bitmap_size > 0;
        found.vtables |= function->site_counts[PT_VALUE_VTABLE] > 0;
        found.uniformity |= function->uniformity != NULL;
    }
    return found;
}

/* The producer bits of all versions up to these. */
static uint32_t producers_up_to(unsigned raw, unsigned indexed) {
    return (pt_raw_producer(raw + 1) - 1) |
           (pt_indexed_producer(indexed + 1) - pt_indexed_producer(0));
}

/* Text has no producer bit, and so could come from anything. */
static bool all_inputs_among(const pt_profile *profile, uint32_t producers) {
    return profile->producers && !(profile->producers & ~producers);
}

static bool needs_short_hashes(const pt_profile *profile, contents found) {
    if (found.long_hashes || !found.short_hashes ||
        all_inputs_among(profile, producers_up_to(9, LAST_LONG_HASH_VERSION)))
        return false;
    return found.short_hashes >= CONVINCING_SHORT_HASHES ||
           all_inputs_among(profile, ~producers_up_to(10, LAST_LONG_HASH_VERSION));
}

/* The newest version that the compilers of all inputs surely read. */
static unsigned newest_readable(const pt_profile *profile, contents found) {
    bool short_hashes = needs_short_hashes(profile, found);
    if (!profile->producers)
        return short_hashes ? PT_INDEXED_SHORT_HASH : VERSION_FOR_TEXT;
    unsigned newest = PT_INDEXED_NEWEST;
    for (unsigned version = 1; version <= PT_INDEXED_NEWEST; version++) {
        if (profile->producers & pt_indexed_producer(version))
            newest = PT_MIN(newest, PT_MAX(version, (unsigned)PT_INDEXED_OLDEST_WRITTEN));
        const pt_raw_format *raw = pt_raw_format_of(version);
        if (raw && profile->producers & pt_raw_producer(version))
            newest = PT_MIN(newest, pt_indexed_version_of_llvm(short_hashes && version == 10
                                                                   ? raw->last_llvm
                                                                   : raw->first_llvm));
    }
    return newest;
}

static unsigned oldest_holding_everything(const pt_profile *profile, contents found) {
    if (found.uniformity)
        return PT_INDEXED_UNIFORMITY;
    if (found.vtables)
        return PT_INDEXED_VTABLES;
    if (found.bitmaps)
        return PT_INDEXED_BITMAPS;
    return profile->variant & PT_VARIANT_TEMPORAL ? PT_INDEXED_TRACES : PT_INDEXED_OLDEST_WRITTEN;
}

typedef struct {
    unsigned oldest;
    unsigned newest;
} version_range;

/* The versions under which clang computes the hashes that the profile has. */
static version_range versions_matching_hashes(const pt_profile *profile, contents found) {
    version_range range = {PT_INDEXED_OLDEST_WRITTEN, PT_INDEXED_NEWEST};
    if (found.long_hashes + found.short_hashes == 0)
        return range;
    if (all_inputs_among(profile, producers_up_to(4, PT_INDEXED_OLDEST_WRITTEN)))
        return (version_range){PT_INDEXED_OLDEST_WRITTEN, PT_INDEXED_OLDEST_WRITTEN};
    range.oldest =
        needs_short_hashes(profile, found) ? PT_INDEXED_SHORT_HASH : PT_INDEXED_THIRD_HASH;
    range.newest = found.long_hashes ? LAST_LONG_HASH_VERSION : PT_INDEXED_NEWEST;
    return range;
}

static pt_error *choose_version(const pt_profile *profile, contents found,
                                pt_version_request request, unsigned *version) {
    version_range range = versions_matching_hashes(profile, found);
    if (!request.version && !request.llvm) {
        *version =
            PT_MAX(newest_readable(profile, found), oldest_holding_everything(profile, found));
        /*
         * An older compiler among the inputs keeps the version low; aliases then serve the newer.
         */
        *version = PT_MAX(*version, PT_MIN(range.oldest, (unsigned)PT_INDEXED_THIRD_HASH));
        *version = PT_MIN(*version, range.newest);
        return NULL;
    }
    *version = request.llvm ? PT_MIN(pt_indexed_version_of_llvm(request.llvm), range.newest)
                            : request.version;
    if (*version < PT_INDEXED_OLDEST_WRITTEN || *version > PT_INDEXED_NEWEST)
        return pt_error_new(PT_ERROR_USAGE, "cannot write format version %u; choose %d to %d",
                            *version, PT_INDEXED_OLDEST_WRITTEN, PT_INDEXED_NEWEST);
    /* Raw version 5 spans the hash change of clang 11, so there the user knows best. */
    if (all_inputs_among(profile, producers_up_to(5, PT_INDEXED_OLDEST_WRITTEN)))
        range.oldest = PT_INDEXED_OLDEST_WRITTEN;
    if (*version < range.oldest || *version > range.newest)
        return pt_error_new(PT_ERROR_INCOMPATIBLE,
                            "format version %u would lose %zu of %zu functions, because it makes "
                            "clang compute other front-end hashes than these profiles have; "
                            "versions %u to %u keep them",
                            *version,
                            *version > LAST_LONG_HASH_VERSION &&
                                    range.newest == LAST_LONG_HASH_VERSION
                                ? found.long_hashes
                                : found.long_hashes + found.short_hashes,
                            profile->functions.count, range.oldest, range.newest);
    if (request.llvm && *version < PT_INDEXED_ENTRY_FIRST &&
        (profile->variant & PT_VARIANT_ENTRY_FIRST))
        return pt_error_new(PT_ERROR_INCOMPATIBLE,
                            "clang %u would misplace the counts of an entry-first profile",
                            request.llvm);
    return NULL;
}

static void list_losses(const pt_profile *profile, contents found, bool requested,
                        pt_output_version *chosen) {
    const struct {
        bool present;
        unsigned first_version;
        const char *sentence;
    } features[PT_LOSS_KIND_COUNT] = {
        {requested && profile->binary_ids.count, PT_INDEXED_BINARY_IDS,
         "cannot hold binary ids where LLVM's tools find them"},
        {profile->traces.count, PT_INDEXED_TRACES,
         "cannot hold temporal traces; they are left out"},
        {found.bitmaps, PT_INDEXED_BITMAPS, "cannot hold MC/DC bitmaps; they are left out"},
        {found.vtables, PT_INDEXED_VTABLES, "cannot hold vtable profiles; they are left out"},
        {found.uniformity, PT_INDEXED_UNIFORMITY,
         "cannot hold GPU uniformity data; it is left out"},
        {!(profile->variant & PT_VARIANT_IR) &&
             profile->producers & producers_up_to(0, PT_INDEXED_OLDEST_WRITTEN - 1),
         PT_INDEXED_NEWEST + 1,
         "makes clang compute other hashes than front-end profiles before version 5 have"},
    };
    for (size_t i = 0; i < PT_COUNT_OF(features); i++)
        if (features[i].present && chosen->version < features[i].first_version)
            chosen->losses[chosen->loss_count++] = features[i].sentence;
}

static bool has_counters(const void *unused, const pt_function *function) {
    (void)unused;
    return function->counters != NULL;
}

/* Adds a function with a short hash to the same with the long one, which gets an alias. */
static pt_error *fold_hash_forms(pt_profile *profile) {
    bool folded = false;
    for (size_t i = 0; profile->function_index.count && i < profile->functions.count; i++) {
        pt_function *function = &profile->functions.items[i];
        pt_function *shorter =
            function->hash > PT_SHORT_HASH_MASK
                ? pt_profile_find(profile, function->name_md5, function->hash & PT_SHORT_HASH_MASK)
                : NULL;
        if (!shorter || !shorter->counters || shorter->counter_count != function->counter_count)
            continue;
        PT_TRY_ALLOC(pt_function_add(profile, function, shorter, 1) &&
                     pt_sort_sites_by_count(function));
        function->hash_aliases = 1;
        shorter->counters = NULL;
        folded = true;
    }
    PT_TRY_ALLOC(!folded || pt_profile_keep(profile, has_counters, NULL));
    return NULL;
}

static pt_error *add_aliases(pt_profile *profile, contents found) {
    if (!found.short_hashes || all_inputs_among(profile, producers_up_to(9, 0)))
        return NULL;
    PT_TRY(fold_hash_forms(profile));
    /* A sixteenth of long hashes look short; far more than that means that some really are. */
    if (found.short_hashes * 4 <= found.long_hashes)
        return NULL;
    for (size_t i = 0; i < profile->functions.count; i++)
        if (is_short_hash(profile->functions.items[i].hash))
            profile->functions.items[i].hash_aliases = UINT16_MAX - 1;
    return NULL;
}

pt_error *pt_choose_output_version(pt_profile *profile, pt_version_request request,
                                   pt_output_version *chosen) {
    *chosen = (pt_output_version){0};
    contents found = survey(profile);
    PT_TRY(choose_version(profile, found, request, &chosen->version));
    list_losses(profile, found, request.version || request.llvm, chosen);
    bool uses_long_hashes =
        chosen->version >= PT_INDEXED_THIRD_HASH && chosen->version <= LAST_LONG_HASH_VERSION;
    return uses_long_hashes ? add_aliases(profile, found) : NULL;
}
