/* The words of LLVM's text format that its reader and writer share. */
#ifndef PT_PROFILE_TEXT_DIRECTIVES_H
#define PT_PROFILE_TEXT_DIRECTIVES_H

#include "format/variant.h"

#define PT_UNKNOWN_TARGET "** External Symbol **"
#define PT_TRACES_DIRECTIVE "temporal_prof_traces"

/* A header line, ":name". */
typedef struct {
    const char *name;
    uint64_t sets;
    uint64_t clears;
    const char *comment; /* NULL for lines that are only read */
} pt_directive;

/* In the order in which they are written. */
static const pt_directive pt_directives[] = {
    {"csir", PT_VARIANT_IR | PT_VARIANT_CONTEXT_SENSITIVE, 0, "CSIR level Instrumentation Flag"},
    {"ir", PT_VARIANT_IR, 0, "IR level Instrumentation Flag"},
    {"entry_first", PT_VARIANT_ENTRY_FIRST, 0, "Always instrument the function entry block"},
    {"instrument_loop_entries", PT_VARIANT_LOOP_ENTRIES, 0,
     "Always instrument the loop entry blocks"},
    {"single_byte_coverage", PT_VARIANT_ONE_BYTE, 0, "Instrument block coverage"},
    {"not_entry_first", 0, PT_VARIANT_ENTRY_FIRST, 0},
    {"fe", 0, 0, 0},
};

#endif
