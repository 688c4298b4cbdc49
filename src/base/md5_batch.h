/* MD5 of many short texts at once. One digest is a serial chain, but sixteen fit in vector lanes.
 */
#ifndef PT_BASE_MD5_BATCH_H
#define PT_BASE_MD5_BATCH_H

#include "base/bytes.h"

/* Sets `digests[i]` to pt_md5(texts[i]), about five times faster than calling that. */
void pt_md5_batch(const pt_string *texts, size_t count, uint64_t *digests);

#endif
