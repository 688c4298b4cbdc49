/* The two steps of pt_pair_profiles that read the binaries' functions. */
#ifndef PT_COVERAGE_PAIRING_BY_HASHES_H
#define PT_COVERAGE_PAIRING_BY_HASHES_H

#include "coverage/pairing/pairing.h"

pt_error *pt_pair_by_hashes(pt_pairing *pairing, const pt_profile_groups *groups, unsigned threads);

pt_error *pt_find_lookalikes(pt_pairing *pairing);

#endif
