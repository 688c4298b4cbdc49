/*
 * The host is the process that the runtime is a guest in. This is how the runtime hears of what
 * the host does, and how it gives the host's threads counters of their own where the system can.
 */
#ifndef PT_OS_HOST_H
#define PT_OS_HOST_H

#include "os/os.h"

/* The system's own state. Any copy of the runtime in the process may be handed any pt_host. */
typedef struct pt_host pt_host;

/* ---- The life of a module. The hosted runtime defines these, and the system calls them. ---- */

/* Before the module's constructors. */
PT_INTERNAL void pt_on_load(void);

/* Why a module's destructors have run. At exit, other threads may still be in its code. */
typedef enum {
    PT_EXITING,
    PT_EXITING_BUT_MAY_GO, /* it was loaded at run time, so a later destructor could unload it */
    PT_UNLOADING,
} pt_ending;

/* After the module's destructors. True for the program, whose pt_on_exit is then called. */
PT_INTERNAL bool pt_on_unload(pt_ending ending);

/* After the destructors of all libraries. */
PT_INTERNAL void pt_on_exit(void);

/* On a system whose C library ends before that: the last moment at which a FILE can be written. */
PT_INTERNAL void pt_on_end_of_stdio(void);

/* What the modules of a process share. The first call sets it up. */
typedef struct pt_process pt_process;
PT_INTERNAL pt_process *pt_own_process(void);

/* Calls the program's pt_own_process. NULL if the program does not have this runtime. */
PT_INTERNAL pt_process *pt_os_process_of_program(void);

/* ---- The lock ---- */

/*
 * All of the runtime but the value hooks runs between these two: one thread at a time, with
 * signals held off. Nothing there may wait for the host, as the host may be waiting for the lock.
 */
typedef struct {
    pt_host *host;
    bool holds_signals; /* not in a sandbox, which may forbid that */
    uint64_t signal_mask;
} pt_visit;

PT_INTERNAL pt_visit pt_os_enter(pt_host *host);
PT_INTERNAL void pt_os_leave(const pt_visit *visit);

/* For writing without the lock, which may block. Restoring takes back what the writing raised. */
PT_INTERNAL uint64_t pt_os_hold_write_signals(void);
PT_INTERNAL void pt_os_restore_signals(uint64_t mask, pt_status result_of_writing);

/* ---- Events ---- */

/* Each is called with the lock held. */
typedef struct {
    /* A mapped file has no data at this address any more. True if that is dealt with. */
    bool (*fault)(pt_process *process, uintptr_t address);

    /* From now on a fault might kill the host instead, so the code must not touch a file. */
    void (*unguarded)(pt_process *process, const char *reason);

    /* Something that `fault` cannot help is about to read all of the host's data. */
    void (*before_scan)(pt_process *process);

    void (*before_fork)(pt_process *process);

    /* With `interrupted`, the fork came while another thread was changing the runtime's state. */
    void (*in_child)(pt_process *process, bool interrupted);

    /* The host is about to make a child in which in_child will not be called. */
    void (*before_bare_fork)(pt_process *process);

    /* The host is about to forbid itself system calls that the runtime needs. */
    void (*before_sandbox)(pt_process *process);

    /* The host is about to change its root folder. */
    void (*before_chroot)(pt_process *process);

    /* The host is about to do something that private counters would not survive. */
    void (*hazard)(pt_process *process, const pt_binary *culprit_or_null, const char *reason);

    /*
     * The same for a while: it loads code that has not been looked at yet, or forks a child that
     * may count before in_child is called. `resume` follows when no such thing is under way.
     */
    void (*pause)(pt_process *process, bool for_fork);
    void (*resume)(pt_process *process);

    /* A thread with this number is about to start. Numbers of ended threads are used again. */
    void (*new_thread)(pt_process *process, unsigned thread);

    /* The time that pt_os_request_tick asked for has passed. */
    void (*tick)(pt_process *process);
} pt_host_events;

/* Starts to report faults and forks, through this module's code. */
PT_INTERNAL pt_host *pt_os_attach(const pt_host_events *events, pt_process *process,
                                  bool is_program);

/* Leaves nothing in the process that leads to this module's code. */
PT_INTERNAL void pt_os_detach(pt_host *host);

/* Whether the host may have forbidden itself system calls since the start, on pain of death. */
PT_INTERNAL bool pt_os_is_sandboxed(pt_host *host);

/* Whether pt_os_describe_path and pt_os_print_error are sure to be allowed, in a sandbox too. */
PT_INTERNAL bool pt_os_may_report(pt_host *host);

/* The second is false if the host has put its standard error to another use since the first. */
PT_INTERNAL void pt_os_note_standard_error(pt_host *host);
PT_INTERNAL bool pt_os_has_standard_error(pt_host *host);

/* ---- Private counters ---- */

/*
 * Each watched thread has a displacement. A private update adds it to the counter's address, and so
 * needs no atomic instruction. Where a function returns text, that is a reason why updates must
 * stay atomic, or else NULL.
 */
enum { PT_MOST_THREADS = 256 };

/*
 * Starts to report the other events. Even where that fails, it does what it can to keep the host
 * from getting in the way of `fault`.
 */
PT_INTERNAL const char *pt_os_watch(pt_host *host);

/* Between the events `pause` and `resume`. */
PT_INTERNAL bool pt_os_is_paused(const pt_host *host);

/* The numbers of threads that have been used so far are below this. */
PT_INTERNAL unsigned pt_os_thread_limit(const pt_host *host);

/* From now on no thread is watched and no tick comes. */
PT_INTERNAL void pt_os_stop_watching(pt_host *host);

/* Asks for one tick, at the first chance after this time. 0 asks for none. */
PT_INTERNAL void pt_os_request_tick(pt_host *host, uint64_t nanoseconds);

/* About how many nanoseconds pt_os_find_hazard will take; and finding and rewriting updates. */
PT_INTERNAL uint64_t pt_os_hazard_search_time(const pt_host *host);
PT_INTERNAL uint64_t pt_os_rewriting_time(const pt_binary *binary);

PT_INTERNAL bool pt_os_thread_is_live(pt_host *host, unsigned thread);
PT_INTERNAL uintptr_t pt_os_displacement(const pt_host *host, unsigned thread);

/* Looks through the code that the process started with. The reason follows the culprit's name. */
PT_INTERNAL const char *pt_os_find_hazard(pt_host *host, const pt_binary **culprit);

/* The atomic counter updates in a binary's code. */
typedef struct {
    pt_range offsets; /* u32 each, from the binary's base, segment by segment */
    size_t count;
} pt_updates;

/* pt_os_increment: an atomic update that is rewritten with the binary's own, and then adds the
 * displacement. */
typedef void pt_incrementer(void *word);

/* `incrementer` is that binary's pt_os_increment, or NULL if it does not use it. */
PT_INTERNAL const char *pt_os_find_updates(const pt_binary *binary, pt_range counters,
                                           pt_incrementer *incrementer, pt_updates *updates);

/* Gives the calling thread its displacement, unless the host has put that to another use. */
PT_INTERNAL const char *pt_os_displace_thread(pt_host *host);

/* Other threads may be running them. Every live thread needs its counters before they go private.
 */
PT_INTERNAL pt_status pt_os_rewrite_updates(const pt_binary *binary, const pt_updates *updates,
                                            bool private);

/* For the value hooks, while updates are private. */
#if defined(__x86_64__) && defined(__linux__) && !defined(PT_PLAIN_POSIX)
__attribute__((visibility("hidden"))) pt_incrementer pt_os_increment;

static inline uintptr_t pt_os_own_displacement(void) {
    uintptr_t base;
    __asm__ volatile("rdgsbase %0" : "=r"(base));
    return base;
}

/* Compares and exchanges in one instruction, which other processors need not see as one. */
// NOLINTNEXTLINE(readability-non-const-parameter): the instruction writes there
static inline bool pt_os_exchange_privately(uint64_t *word, uint64_t expected, uint64_t wanted) {
    bool exchanged;
    __asm__ volatile("cmpxchgq %3, %1"
                     : "=@ccz"(exchanged), "+m"(*word), "+a"(expected)
                     : "r"(wanted));
    return exchanged;
}
#else
static inline void pt_os_increment(void *word) {
    __atomic_add_fetch((pt_aligned_u64 *)word, 1, __ATOMIC_RELAXED);
}

static inline uintptr_t pt_os_own_displacement(void) { return 0; }

static inline bool pt_os_exchange_privately(uint64_t *word, uint64_t expected, uint64_t wanted) {
    return __atomic_compare_exchange_n((pt_aligned_u64 *)word, &expected, wanted, false,
                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
#endif

#endif
