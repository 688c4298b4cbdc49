/* Finding a segment that nobody else counts in. */
#ifndef PT_POSIX_CLAIM_H
#define PT_POSIX_CLAIM_H

#include "posix/store.h"

typedef struct {
    int descriptor; /* has the segment's lock, which passes to any mapping made from it */
    pt_segment segment;
    bool is_blank;
    bool is_aside;
    dev_t device;
    ino_t inode;
} pt_claim;

/*
 * Takes over an idle segment of this module, with the counts that it has, or appends a new one. So
 * a file has as many segments as it ever had users at one time.
 */
int pt_claim_segment(pt_destination *destination, bool must_be_blank, pt_claim *claim);

#endif
