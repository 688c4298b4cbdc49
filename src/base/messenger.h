/* How a job tells its caller of things that do not stop it. The caller decides where they go. */
#ifndef PT_BASE_MESSENGER_H
#define PT_BASE_MESSENGER_H

#include "base/output.h"

typedef enum {
    PT_MESSAGE_NOTE,          /* no fault, but worth knowing */
    PT_MESSAGE_SKIPPED_INPUT, /* this and the rest are warnings */
    PT_MESSAGE_EMPTY_INPUTS,
    PT_MESSAGE_CONFLICT,
    PT_MESSAGE_LEFT_OUT,
    PT_MESSAGE_WARNING, /* any other */
} pt_message_kind;

/* Either callback may be NULL. */
typedef struct {
    /*
     * `text` is one sentence, and lasts until the call returns. Several threads may call at once.
     */
    void (*say)(void *context, pt_message_kind kind, const char *text);
    /* At the start of a merge and after each input, on one thread at a time. */
    void (*progress)(void *context, size_t done, size_t total);
    void *context;
} pt_messenger;

/* These fail only if memory runs out. `messenger` may be NULL. */
PT_PRINTF(3) pt_error *pt_say(const pt_messenger *messenger, pt_message_kind kind,
                              const char *format, ...);
pt_error *pt_say_error(const pt_messenger *messenger, pt_message_kind kind,
                       const pt_error *problem);

#define PT_SAY_WARNING(messenger, ...) pt_say(messenger, PT_MESSAGE_WARNING, __VA_ARGS__)
#define PT_SAY_NOTE(messenger, ...) pt_say(messenger, PT_MESSAGE_NOTE, __VA_ARGS__)

/*
 * Turns `problem`, which may be NULL, into a warning and frees it. A lack of memory stays an error.
 */
pt_error *pt_demote_to_warning(const pt_messenger *messenger, pt_error *problem);

/* "FILE: CAUSE (at byte N)", with the parts that the error has. */
void pt_put_error(pt_output *output, const pt_error *error);

/* "" for one and "s" for other counts. */
static inline const char *pt_plural(uint64_t count) { return count == 1 ? "" : "s"; }

#endif
