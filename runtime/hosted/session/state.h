/*
 * The state of the hosted runtime: one pt_process, and a pt_session for each module in it. The lock
 * guards all of it. A module whose program has the runtime uses the program's pt_process, so a
 * change here needs a new PT_NOTE_TYPE in os/unix/host_state.h, and a new STATE_VERSION in
 * os/windows/windows.h.
 */
#ifndef PT_HOSTED_SESSION_STATE_H
#define PT_HOSTED_SESSION_STATE_H

#include "hosted/session/counter_set.h"
#include "os/host.h"

typedef enum {
    PT_UNPREPARED,
    PT_UNUSABLE,    /* the module's records make no sense, or memory ran out */
    PT_STANDING_BY, /* counts stay in memory, and are written only on request */
    PT_RUNNING,     /* counts are in the file where they can be, and written at exit where not */
    PT_FINISHED,
} pt_phase;

typedef enum {
    PT_ATOMIC_FOR_NOW,
    PT_PRIVATE,
    PT_ATOMIC_FOR_GOOD,
} pt_update_mode;

/* All that the value hooks read. They take no lock. */
typedef struct {
    _Alignas(64) size_t site_count; /* 0 while they are off */
    const uint32_t *site_offsets;
    uint8_t *values;
    uintptr_t first_address; /* the one whose key is 1 */
    uintptr_t address_count;
    unsigned site_number_at;
    unsigned slot_count;
    bool is_private;
    pt_aligned_u64 last_timestamp;
    pt_incrementer *incrementer; /* this module's own; NULL while they are off */
} pt_hook_state;

/* Where a session's counts are to go. */
typedef struct {
    pt_destination *destination; /* one of the two below; NULL until a name is needed */
    bool is_stream;              /* the name is a device's or a pipe's */
    bool cannot_map;
    bool is_written;   /* the program has asked for this output */
    bool is_dumped;    /* it is left alone until the next reset */
    bool is_chosen;    /* by the program, which outranks the environment */
    void *file_object; /* a FILE that stands in for the destination */
    bool merges_file_object;
} pt_output_state;

typedef struct pt_session pt_session;
struct pt_session {
    pt_hook_state hooks;
    pt_phase phase;
    pt_process *process;
    pt_session *next;
    const char *compiled_pattern; /* that the compiler was given, or NULL */
    pt_description module;

    pt_counter_set own;
    pt_counter_set leaving; /* the one before it, during a move */
    bool has_lost_file;     /* these three are said only once */
    bool has_kept_counts;   /* in spite of a reset */
    bool has_shared_plain_updates;
    bool own_is_borrowed; /* it is the parent's, as this child could not get one */
    bool is_exposed;      /* the program reads the counters itself */
    pt_counts written;    /* this process's counts since the last reset that are in a baseline */

    pt_update_mode update_mode;
    bool has_been_private;
    bool has_updates; /* they have been searched for */
    bool has_no_atomic_updates;
    pt_updates updates;
    pt_range thread_sets; /* PT_MOST_THREADS of pt_counter_set, once there is one */

    pt_held_file held; /* the own set's, from a chroot on */
    pt_output_state output;
    pt_destination destinations[2]; /* two, so that the old one stays valid during a change */
};

struct pt_process {
    pt_host *host;
    pt_session *sessions;
    pt_process_id id;
    pt_file_id root; /* to notice a chroot */
    bool is_programs;
    bool has_loaded; /* the program has, and so have the libraries that it starts with */
    bool is_exiting;
    bool has_bare_child; /* in which no fork handler ran; it may be this process */
    bool is_unguarded;   /* a truncated file could kill it, so its counts stay in memory */

    /* Private counters. */
    bool is_watched;
    bool is_switch_planned;
    bool lends_own_sets;    /* children count in them, until their fork handler has run */
    uint64_t switch_delay;  /* in nanoseconds; 0 until the first plan */
    uint64_t resuming_time; /* spent on switching back after pauses */
    size_t thread_set_bytes;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `session` is declared here
#define PT_FOR_EACH_SESSION(session, process)                                                      \
    for (pt_session *session = (process)->sessions; session; session = session->next)

#define PT_FOR_EACH_THREAD_SET(set, session)                                                       \
    for (pt_counter_set *set = (pt_counter_set *)(session)->thread_sets.begin;                     \
         set && set < (pt_counter_set *)(session)->thread_sets.begin +                             \
                          pt_os_thread_limit((session)->process->host);                            \
         set++)
// NOLINTEND(bugprone-macro-parentheses)

/* Whether the module has counters, and the runtime still looks after them. */
static inline bool pt_session_counts(const pt_session *session) {
    return (session->phase == PT_STANDING_BY || session->phase == PT_RUNNING) &&
           session->module.live.of[PT_COUNTERS].size;
}

static inline bool pt_has_same_root(const pt_process *process) {
    pt_file_info root;
    return pt_os_describe_path("/", &root) || !process->root.inode ||
           pt_is_same_file(root.id, process->root);
}

/* Whether the destination's name still means what it did, and may be opened without risk. */
static inline bool pt_can_open_files(const pt_process *process) {
    return !pt_os_is_sandboxed(process->host) && pt_has_same_root(process);
}

#endif
