/* Reads an INI file with inih, and keeps the line of each entry. */
#ifndef PT_CLI_FRAME_INI_H
#define PT_CLI_FRAME_INI_H

#include "base/arena.h"
#include "base/error.h"

/* A section's heading is an entry without a key. A value over several lines is several entries. */
typedef struct {
    const char *section, *key, *value;
    size_t line;
} pt_ini_entry;

typedef PT_VECTOR(pt_ini_entry) pt_ini_entries;

/* Appends the entries, whose texts are in `arena`. */
pt_error *pt_parse_ini(pt_bytes text, pt_arena *arena, pt_ini_entries *entries);

#endif
