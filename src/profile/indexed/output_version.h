/*
 * Chooses the version that an indexed profile states.
 *
 * A compiler refuses any version above its own, so the version must not be newer than the compiler
 * that made the inputs. For front-end profiles the version also selects how clang hashes functions,
 * and a function whose hash differs is silently left unoptimised. Up to version 12 a large
 * function's hash is 64 bits of MD5 ("long"); from 13 on its top four bits are cleared ("short").
 * A small function's hash is a list of statement codes, the same in both.
 *
 * Clang 19 to 22 all write raw version 10, so only the hashes tell 21 from 22, and one long hash
 * in sixteen looks short. Where that leaves doubt, or the inputs have both forms, the version is 12
 * and the doubtful functions get aliases: look-ups find them under each long hash that they could
 * have. Aliases are kept out of the file's list of functions, so no tool shows or merges them.
 */
#ifndef PT_PROFILE_INDEXED_OUTPUT_VERSION_H
#define PT_PROFILE_INDEXED_OUTPUT_VERSION_H

#include "profile/profile.h"

/* At most one field is set. With neither, the version suits the compiler that made the inputs. */
typedef struct {
    unsigned version;
    unsigned llvm;
} pt_version_request;

enum { PT_LOSS_KIND_COUNT = 6 };

typedef struct {
    unsigned version;
    /* Sentences that say what the file will not hold. */
    const char *losses[PT_LOSS_KIND_COUNT];
    size_t loss_count;
} pt_output_version;

/*
 * Refuses a request under which the compiler would not find the functions. Adds aliases to
 * `profile`, and adds up functions that differ only in the form of their hash.
 */
pt_error *pt_choose_output_version(pt_profile *profile, pt_version_request request,
                                   pt_output_version *chosen);

#endif
