#include "profile/decode.h"

#include "profile/raw_counts.h"

static pt_error *read_part(pt_cursor *file, const pt_correlator *correlator, pt_profile *profile,
                           pt_timestamps *timestamps) {
    pt_raw_part part;
    PT_TRY(pt_read_raw_part(file, &part));
    PT_SCOPED(pt_tally_free) pt_tally tally;
    PT_TRY(pt_tally_start(&tally, &part, correlator, 0, profile));

    PT_SCOPED(pt_arena_free) pt_arena scratch = {0};
    pt_raw_counts counts;
    PT_TRY(pt_decode_counts(&tally, &part, file, &scratch, &counts, timestamps));
    PT_TRY(pt_tally_add(&tally, &counts, 1));
    return pt_tally_finish(&tally);
}

pt_error *pt_decode_raw(pt_bytes bytes, const pt_correlator *correlator, pt_profile *profile) {
    PT_SCOPED(pt_vector_release) pt_timestamps timestamps = {0};
    for (pt_cursor file = pt_cursor_on(bytes, false); pt_find_raw_part(&file);)
        PT_TRY(read_part(&file, correlator, profile, &timestamps));
    return pt_add_timestamp_trace(&timestamps, 1, profile);
}
