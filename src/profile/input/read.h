/* Reads one profile of any kind and version, keeping its functions apart and in file order. */
#ifndef PT_PROFILE_INPUT_READ_H
#define PT_PROFILE_INPUT_READ_H

#include "profile/raw/raw.h"
#include "profile/shortcut.h"

typedef enum {
    PT_FILE_EMPTY,
    PT_FILE_RAW,
    PT_FILE_INDEXED,
    PT_FILE_OTHER, /* text, a console log, or no instrumentation profile at all */
} pt_file_kind;

/* Judges by the magic number. `start` is the first 8 or more bytes, or the whole file. */
pt_file_kind pt_profile_file_kind(pt_bytes start);

/*
 * Fills an empty `profile`, which needs pt_profile_free even after a failure. `correlator` may be
 * NULL. A file of no bytes is an error.
 */
pt_error *pt_profile_read(const char *path, const pt_correlator *correlator, pt_profile *profile);

/*
 * Loads the file at `path` into `arena`, or takes `memory` for it if that has data. A console log
 * is replaced by the raw profiles that it holds.
 */
pt_error *pt_load_profile_bytes(const char *path, pt_bytes memory, unsigned threads,
                                pt_arena *arena, pt_bytes *bytes);

/* Decodes what pt_load_profile_bytes gave, whatever its kind. */
pt_error *pt_decode_profile(pt_bytes bytes, const pt_correlator *correlator, pt_shortcut *shortcut,
                            pt_profile *profile);

#endif
