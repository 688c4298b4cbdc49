/*
 * The running program, as a series of modules called parts. With section bounds it is one part.
 * Without them, other data may lie between any two functions' records or counters, so each
 * function is a part of its own.
 */
#ifndef PT_FREESTANDING_PROGRAM_H
#define PT_FREESTANDING_PROGRAM_H

#include "core/module.h"

#define PT_MAY_BE_ABSENT __attribute__((weak, visibility("hidden")))

/* The static pool: nodes for all value sites together, and the most that one site keeps. */
#ifndef PROFTALLY_VALUE_NODES
#define PROFTALLY_VALUE_NODES 128
#endif
#ifndef PROFTALLY_VALUES_PER_SITE
#define PROFTALLY_VALUES_PER_SITE 24
#endif

/*
 * Registration and value profiling are reached through pointers, which the compiler's calls set.
 * A program without such calls thus links none of that code.
 */
typedef struct {
    pt_module part;
    bool registered; /* whether `part` comes from registration */
    bool (*next_registered)(pt_module *part);
    void (*write_registered)(pt_module *part, pt_sink *sink);
    void (*reset_values)(const pt_module *part);
    volatile bool values_busy; /* makes the hooks leave the pool alone */
    uint16_t dumps;            /* printed since the counters were last zero */
} pt_firmware_state;

extern pt_firmware_state pt_firmware;

/* `pt_firmware.part`, of which only the version and layout need be valid. */
pt_module *pt_firmware_format(void);

/* Each sets `pt_firmware.part` and returns it. NULL if there is no such part. */
pt_module *pt_firmware_first_part(void);
pt_module *pt_firmware_next_part(void);

// NOLINTBEGIN(bugprone-macro-parentheses)
#define PT_FOR_EACH_PART(part)                                                                     \
    for (pt_module *part = pt_firmware_first_part(); part; part = pt_firmware_next_part())
// NOLINTEND(bugprone-macro-parentheses)

/* Writes the whole profile. False, with nothing written, if the program has no parts. */
bool pt_firmware_write(pt_sink *sink);

/* The value nodes that the compiler reserved, if any. */
pt_range pt_firmware_reserved_nodes(void);

/* In values.c. Adds the value data of a profile of this program. */
void pt_firmware_merge_values(pt_range values);

/* Volatile, or the compiler would turn the loop into a call to memcpy. */
static inline void pt_firmware_copy(volatile uint8_t *to, const uint8_t *from, size_t size) {
    for (size_t i = 0; i < size; i++)
        to[i] = from[i];
}

#endif
