/* The calls that instrumented code makes. They take no lock and never call libc. */
#ifndef PT_POSIX_HOOKS_H
#define PT_POSIX_HOOKS_H

#include <stdint.h>

/* Call once pt_self is prepared. */
void pt_enable_hooks(void);

/* Has the calling thread count values in these slots; with NULL, in the module's own. */
void pt_set_thread_values(uint8_t *slotted);

void pt_continue_clock_after(uint64_t timestamp);

#endif
