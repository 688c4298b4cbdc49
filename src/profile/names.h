/* Names sections and lists of binary ids, which raw files, indexed files and binaries share. */
#ifndef PT_PROFILE_NAMES_H
#define PT_PROFILE_NAMES_H

#include "base/output.h"
#include "profile/profile.h"

typedef enum {
    PT_NAMES_OF_FUNCTIONS,
    PT_NAMES_OF_VTABLES,
    PT_NAMES_OF_SYMBOLS, /* only names the symbols that are there; most names have no record */
} pt_name_use;

/* Copies the names of a names section into the profile's symbol table. */
pt_error *pt_decode_names(pt_bytes bytes, pt_name_use use, unsigned threads, pt_profile *profile);

/*
 * Appends one uncompressed block of a names section. `joined` has PT_NAME_SEPARATOR between names.
 */
void pt_put_name_block(pt_output *output, pt_string joined);

/* Adds a list of binary ids to the profile. */
pt_error *pt_decode_binary_ids(pt_bytes section, bool big_endian, pt_profile *profile);

#endif
