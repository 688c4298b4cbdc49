#include "profile/raw/raw.h"

#include "profile/raw/accumulator.h"

static pt_error *read_part(pt_cursor *file, const pt_correlator *correlator, pt_profile *profile,
                           pt_timestamps *timestamps) {
    pt_raw_part part;
    PT_TRY(pt_read_raw_part(file, &part));
    PT_SCOPED(pt_accumulator_free) pt_raw_accumulator accumulator;
    PT_TRY(pt_accumulator_start(&accumulator, &part, correlator, 0, profile));

    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_raw_counts counts;
    PT_TRY(pt_decode_counts(&accumulator, &part, file, &scratch, &counts, timestamps));
    PT_TRY(pt_accumulator_add(&accumulator, &counts, 1));
    return pt_accumulator_finish(&accumulator);
}

pt_error *pt_decode_raw(pt_bytes bytes, const pt_correlator *correlator, pt_profile *profile) {
    PT_SCOPED(pt_vector_release) pt_timestamps timestamps = {0};
    for (pt_cursor file = pt_cursor_on(bytes, false); pt_find_raw_part(&file);)
        PT_TRY(read_part(&file, correlator, profile, &timestamps));
    return pt_add_timestamp_trace(&timestamps, 1, profile);
}
